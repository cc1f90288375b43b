"""Pipfile. Any table but Pipenv's own is a group of packages."""

from bencium_gates.readers.manifests import toml_syntax
from bencium_gates.readers.manifests.manifest import Manifest
from bencium_gates.readers.manifests.masks import mask_entry
from bencium_gates.readers.manifests.requirement import normalise
from bencium_gates.readers.manifests.tables import folder_of_source, table

_NOT_GROUPS = ("source", "requires", "scripts", "pipenv", "pipfile")


def read(text: str, manifest: Manifest) -> object:
    document, parses = toml_syntax.load(text)
    manifest.parses &= parses
    for group in (table(document, name) for name in document if name not in _NOT_GROUPS):
        for name, spec in group.items():
            manifest.add(normalise(name), folder_of_source(spec))
            mask_entry(group, name)
    return document, toml_syntax.comments(text)
