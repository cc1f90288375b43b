"""Gradle version catalogs."""

from bencium_gates.readers.manifests import toml_syntax
from bencium_gates.readers.manifests.manifest import Manifest
from bencium_gates.readers.manifests.masks import mask, mask_entry, masked
from bencium_gates.readers.manifests.tables import table


def read(text: str, manifest: Manifest) -> object:
    document, parses = toml_syntax.load(text)
    manifest.parses &= parses
    versions, libraries, plugins = (table(document, key) for key in ("versions", "libraries", "plugins"))
    for spec in libraries.values():
        manifest.add(_library(spec))
    for entries, name_parts in ((libraries, 2), (plugins, 1)):
        for key, spec in entries.items():
            if isinstance(spec, str):
                parts = spec.split(":", name_parts)
                entries[key] = [*parts[:name_parts], *map(masked, parts[name_parts:])]
            mask_entry(entries, key)
    for key in versions:
        mask(versions, key)
        mask(table(versions, key), "strictly", "require", "prefer")
    return document, toml_syntax.comments(text)


def _library(spec: object) -> str:
    fields = table(spec)
    module = fields.get("module", spec)
    if isinstance(module, str):
        return ":".join(module.split(":")[:2])
    return f"{fields['group']}:{fields['name']}" if "group" in fields and "name" in fields else ""
