"""pyproject.toml: the standard tables, and those of Poetry, PDM, uv and Hatch."""

from __future__ import annotations

from . import mask, mask_entry, table, toml_syntax
from .requirements import legible_name, normalise, requirement

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..manifest import Manifest
    from . import Table


def read(text: str, manifest: Manifest) -> object:
    document = toml_syntax.load(text, manifest)
    project, poetry, uv = table(document, "project"), table(document, "tool", "poetry"), table(document, "tool", "uv")
    for about in (poetry, project):
        name = about.get("name")
        manifest.describe(name, about.get("description"), normalise(name) if isinstance(name, str) else None)
        mask(about, "version")

    lists = [
        project.get("dependencies"),
        *table(project, "optional-dependencies").values(),
        *table(document, "dependency-groups").values(),
        uv.get("dev-dependencies"),
        *table(document, "tool", "pdm", "dev-dependencies").values(),
    ]
    for environment in table(document, "tool", "hatch", "envs").values():
        lists += [table(environment).get("dependencies"), table(environment).get("extra-dependencies")]
    folders = {normalise(name): _folder(source) for name, source in table(uv, "sources").items()}
    for entries in lists:
        for name in _mask_requirements(entries):
            manifest.add(name, folders.get(name))
    for name in _mask_requirements(table(document, "build-system").get("requires")):
        if name not in ("setuptools", "wheel"):  # what a project builds with when it says nothing
            manifest.add(name)
    for key in ("constraint-dependencies", "override-dependencies"):  # they pin, but install nothing
        _mask_requirements(uv.get(key))

    groups = [table(group, "dependencies") for group in table(poetry, "group").values()]
    for group in (table(poetry, "dependencies"), table(poetry, "dev-dependencies"), *groups):
        for name, spec in group.items():
            if name.lower() != "python":
                manifest.add(normalise(name), _folder(spec))
                mask_entry(group, name)
    return document, toml_syntax.comments(text)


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


def _folder(source: object) -> object:
    fields: Table = table(source)
    if fields.get("workspace"):
        return "."
    path = fields.get("path")
    return None if isinstance(path, str) and path.endswith((".whl", ".gz", ".zip")) else path
