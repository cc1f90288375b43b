"""composer.json."""

from __future__ import annotations

from . import json_syntax, mask, table

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..manifest import Manifest

_GROUPS = ("require", "require-dev")


def read(text: str, manifest: Manifest) -> object:
    document = json_syntax.load(text, manifest, _GROUPS)
    manifest.describe(document.get("name"), document.get("description"))
    for group in _GROUPS:
        entries = table(document, group)
        for name, spec in entries.items():
            if "/" in name:  # "php" and "ext-json" describe the platform
                manifest.add(name, folder="." if spec == "self.version" else None)
                mask(entries, name)
    mask(document, "version")
    return document
