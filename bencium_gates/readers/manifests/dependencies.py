"""Which direct dependencies a change adds or removes."""

from collections.abc import Mapping
from typing import NamedTuple

from bencium_gates.readers.manifests.manifest import Manifest
from bencium_gates.readers.manifests.reading import read_manifest
from bencium_gates.readers.paths.manifests import REQUIREMENTS, manifest_format
from bencium_gates.readers.paths.names import name_words
from bencium_gates.readers.text import folder_of, resolve

_PINNING_WORDS = {"constraints", "min", "minimum", "lowest", "oldest"}  # not "minimal": that is a real subset
# Too common as the last part of a name to identify one dependency.
_VAGUE_WORDS = {
    *("api", "cli", "client", "common", "core", "go", "lib"),
    *("node", "sdk", "server", "test", "types", "utils"),
}


class DependencyChange(NamedTuple):
    path: str
    name: str
    added: bool
    aliases: tuple[str, ...] = ()  # short names by which a decision record may name it


def names(path: str, data: bytes) -> set[str] | None:
    """The direct dependencies of every group, normalised; None if the file does not parse."""
    manifest = read_manifest(path, data)
    return _external(path, manifest) if manifest and manifest.parses else None


def dependency_changes(
    files: Mapping[str, tuple[bytes | None, bytes | None]],
) -> tuple[list[DependencyChange], list[str]]:
    """Compare the (old, new) contents of one change's manifests. Returns the changes, and notes on broken files.

    A broken file counts for what can be made out in its text, on either side. So a dependency that comes in
    with the breakage is reported then, or else with the repair, and the others are reported at neither.
    Unchanged manifests may be given too, as (same, same): what they declare is then neither new nor gone.
    """
    old = _read_all({path: sides[0] for path, sides in files.items()})
    new = _read_all({path: sides[1] for path, sides in files.items()})
    # A file in which nothing can be made out is no evidence that its dependencies went.
    illegible = {path for path, manifest in new.items() if not (manifest.parses or manifest.dependencies)}
    removed = [change for change in _only_in(old, new, added=False) if change.path not in illegible]
    return sorted(_only_in(new, old, added=True) + removed), _notes(old, new)


def addition(path: str, ecosystem: str, name: str) -> DependencyChange:
    return DependencyChange(path, name, True, _aliases(ecosystem, name))


def _read_all(files: Mapping[str, bytes | None]) -> dict[str, Manifest]:
    return {path: found for path, data in files.items() if data is not None and (found := read_manifest(path, data))}


def _notes(old: dict[str, Manifest], new: dict[str, Manifest]) -> list[str]:
    faults = {path: "did not parse before this change" for path, manifest in old.items() if not manifest.parses}
    faults |= {path: "does not parse" for path, manifest in new.items() if not manifest.parses}
    return [f"{path} {fault}, so it was compared as text" for path, fault in sorted(faults.items())]


def _only_in(side: dict[str, Manifest], other: dict[str, Manifest], added: bool) -> list[DependencyChange]:
    known = {(manifest.ecosystem, name) for path, manifest in other.items() for name in _external(path, manifest)}
    known |= {(manifest.ecosystem, manifest.key) for manifest in side.values() if manifest.key}
    return [
        addition(path, manifest.ecosystem, name)._replace(added=added)
        for path, manifest in side.items()
        for name in _external(path, manifest) - restated(path, manifest)
        if (manifest.ecosystem, name) not in known
    ]


def _external(path: str, manifest: Manifest) -> set[str]:
    members = {name for name, folder in manifest.local.items() if resolve(folder_of(path), folder) is not None}
    return manifest.dependencies - members - {manifest.key}


def restated(path: str, manifest: Manifest) -> set[str]:
    """Dependencies that are declared elsewhere, and listed here to inherit them, pin them or test another version."""
    words = name_words(path) if manifest_format(path) == REQUIREMENTS else []
    if not _PINNING_WORDS.isdisjoint(words):
        return manifest.dependencies | manifest.brought
    return manifest.tips if "test" in words or "tests" in words else manifest.inherited


def _aliases(ecosystem: str, name: str) -> tuple[str, ...]:
    if ecosystem in ("python", "rust"):
        found = [name.replace("-", "_")]
    else:
        parts = name.replace(":", "/").lstrip("@").split("/")
        found = [parts[-1], "/".join(parts[-2:])] if ecosystem == "go" else [parts[-1]]
    return tuple(alias for alias in dict.fromkeys(found) if alias and alias != name and alias not in _VAGUE_WORDS)
