"""Dependencies among the lines that a tool keeps: compiled requirements, and go.mod's indirect modules.

A tool adds such a line because something else has changed. One that comes alone was typed, whatever its comment says.
"""

import re
from collections.abc import Mapping

from bencium_gates.core.change import Sides
from bencium_gates.core.tree import Tree
from bencium_gates.readers.manifests.dependencies import DependencyChange, addition, restated
from bencium_gates.readers.manifests.go_mod import module_of
from bencium_gates.readers.manifests.manifest import Manifest
from bencium_gates.readers.manifests.reading import read_manifest
from bencium_gates.readers.paths.manifests import is_compiled, manifest_format
from bencium_gates.readers.settings.reading import content
from bencium_gates.readers.text import folder_of


def typed_in(files: Mapping[str, Sides], tree: Tree, importing: Mapping[str, set[str]]) -> list[DependencyChange]:
    """`files` are a change's manifests, `tree` its new side, and `importing` what its Go files newly import."""
    read = {path: (_read(path, old), _read(path, new)) for path, (old, new) in files.items()}
    imported, uses_more = _imported_modules(tree, importing)
    found = {name: addition(path, "go", name) for name, path in imported.items()}
    for path, (old, new) in read.items():
        has_cause = _has_cause(path, read, tree) or (new.ecosystem == "go" and uses_more)
        names = _unexplained(path, old, new, has_cause, tree) | (imported.keys() & new.pins.keys() - old.pins.keys())
        found |= {name: addition(path, new.ecosystem, name) for name in names}
    for old, _ in read.values():
        for name in old.dependencies & imported.keys():  # it was direct until now, and has had its decision
            found.pop(name, None)
    return sorted(found.values())


def _read(path: str, data: bytes | None) -> Manifest:
    return read_manifest(path, data or b"") or Manifest("")


def _has_cause(path: str, read: Mapping[str, tuple[Manifest, Manifest]], tree: Tree) -> bool:
    """Whether a requirement that could bring others has changed, here or where they are declared."""
    old, new = read[path]
    if any(new.pins.get(name) != old.pins.get(name) for name in ("", *old.pins)):
        return True
    if new.is_annotated and new.pins.keys() - old.pins.keys() - new.brought:
        return True  # one that is declared, or else one that is refused itself
    return any(
        other != path or was.dependencies != now.dependencies
        for other, (was, now) in read.items()
        if now.ecosystem == new.ecosystem and not is_compiled(other, tree.has)
    )


def _unexplained(path: str, old: Manifest, new: Manifest, has_cause: bool, tree: Tree) -> set[str]:
    added = new.pins.keys() - old.pins.keys() - restated(path, new) - {""}
    if not is_compiled(path, tree.has):
        return set() if has_cause else added - new.dependencies
    if has_cause:  # where no line says why it is there, any may have been brought
        added -= new.brought if new.is_annotated else added
    return added and added - _declared_near(path, tree)


def _declared_near(path: str, tree: Tree) -> set[str]:
    """By the files from which this one may be compiled."""
    names: set[str] = set()
    for folder in {folder_of(path), folder_of(folder_of(path)), ""}:
        for other in {f"{folder}/{name}".lstrip("/") for name in tree.names(folder)} - {path}:
            if (form := manifest_format(other)) and form.ecosystem == "python":
                manifest = _read(other, content(tree, other))
                names |= (
                    manifest.brought
                    if is_compiled(other, tree.has)
                    else manifest.dependencies - restated(other, manifest)
                )
    return names


def _imported_modules(tree: Tree, importing: Mapping[str, set[str]]) -> tuple[dict[str, str], bool]:
    """The "indirect" modules that are newly imported, each with a file that does it; and whether a direct one is."""
    indirect, uses_more = {}, False
    for path, packages in importing.items():
        manifest = _go_mod_of(path, tree)
        for name in (_module_holding(package.lower(), manifest) for package in packages):
            if name in manifest.brought:
                indirect[name] = path
            uses_more |= name in manifest.dependencies
    return indirect, uses_more


def _go_mod_of(path: str, tree: Tree) -> Manifest:
    folder = folder_of(path)
    while folder and not tree.has(f"{folder}/go.mod"):
        folder = folder_of(folder)
    return _read("go.mod", content(tree, f"{folder}/go.mod".lstrip("/")))


def _module_holding(package: str, manifest: Manifest) -> str:
    prefixes = (module_of(package[: slash.start()]) for slash in re.finditer("/|$", package))
    return max((one for one in prefixes if one in manifest.pins or one == manifest.key), default="")
