"""Gradle version catalogs."""

from __future__ import annotations

from ..text import masked
from . import mask, mask_entry, table, toml_syntax

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..manifest import Manifest


def read(text: str, manifest: Manifest) -> object:
    document = toml_syntax.load(text, manifest)
    versions, libraries, plugins = (table(document, key) for key in ("versions", "libraries", "plugins"))
    for spec in libraries.values():
        fields = table(spec)
        module = spec if isinstance(spec, str) else fields.get("module")
        if isinstance(module, str):
            manifest.add(":".join(module.split(":")[:2]))
        elif "group" in fields and "name" in fields:
            manifest.add(f"{fields['group']}:{fields['name']}")
    for entries, name_parts in ((libraries, 2), (plugins, 1)):
        for key, spec in entries.items():
            if isinstance(spec, str):
                parts = spec.split(":", name_parts)
                entries[key] = [*parts[:name_parts], *map(masked, parts[name_parts:])]
            mask_entry(entries, key)
    for key in versions:
        mask(versions, key)
        for bound in ("strictly", "require", "prefer"):
            mask(table(versions, key), bound)
    return document, toml_syntax.comments(text)
