"""pyproject.toml: the standard tables, and those of Poetry, PDM, uv and Hatch."""

from collections.abc import Iterator

from bencium_gates.readers.manifests import toml_syntax
from bencium_gates.readers.manifests.manifest import Manifest
from bencium_gates.readers.manifests.masks import mask, mask_entry
from bencium_gates.readers.manifests.requirement import legible_name, normalise, requirement
from bencium_gates.readers.manifests.tables import Table, folder_of_source, table


def read(text: str, manifest: Manifest) -> object:
    document, parses = toml_syntax.load(text)
    manifest.parses &= parses
    poetry, uv = table(document, "tool", "poetry"), table(document, "tool", "uv")
    for about in (poetry, table(document, "project")):
        name = about.get("name")
        manifest.describe(name, about.get("description"), normalise(str(name)))
        mask(about, "version")
    folders = {normalise(name): folder_of_source(source) for name, source in table(uv, "sources").items()}
    for entries in _requirement_lists(document):
        for name in _mask_requirements(entries):
            manifest.add(name, folders.get(name))
    for name in _mask_requirements(table(document, "build-system").get("requires")):
        if name not in ("setuptools", "wheel"):  # what a project builds with when it says nothing
            manifest.add(name)
    for key in ("constraint-dependencies", "override-dependencies"):  # they pin, but install nothing
        _mask_requirements(uv.get(key))
    _read_poetry(poetry, manifest)
    return document, toml_syntax.comments(text)


def _requirement_lists(document: Table) -> Iterator[object]:
    yield table(document, "project").get("dependencies")
    yield from table(document, "project", "optional-dependencies").values()
    yield from table(document, "dependency-groups").values()
    yield table(document, "tool", "uv").get("dev-dependencies")
    yield from table(document, "tool", "pdm", "dev-dependencies").values()
    for environment in map(table, table(document, "tool", "hatch", "envs").values()):
        yield from (environment.get("dependencies"), environment.get("extra-dependencies"))


def _read_poetry(poetry: Table, manifest: Manifest) -> None:
    groups = [table(group, "dependencies") for group in table(poetry, "group").values()]
    for group in (table(poetry, "dependencies"), table(poetry, "dev-dependencies"), *groups):
        for name, spec in group.items():
            if name.lower() != "python":
                manifest.add(normalise(name), folder_of_source(spec))
                mask_entry(group, name)


def _mask_requirements(entries: object) -> list[str]:
    """Mask a list of requirement strings in place, and return their names."""
    names = []
    if isinstance(entries, list):
        for index, entry in enumerate(entries):
            if isinstance(entry, str):
                name, shape = requirement(entry)
                names.append(legible_name(entry) if shape is None else name)
                entries[index] = entry if shape is None else shape
    return [name for name in names if name]
