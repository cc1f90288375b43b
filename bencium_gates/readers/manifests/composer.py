"""composer.json."""

from bencium_gates.readers.manifests import json_syntax
from bencium_gates.readers.manifests.manifest import Manifest
from bencium_gates.readers.manifests.masks import mask
from bencium_gates.readers.manifests.tables import table

_GROUPS = ("require", "require-dev")


def read(text: str, manifest: Manifest) -> object:
    document, parses = json_syntax.load(text, _GROUPS)
    manifest.parses &= parses
    manifest.describe(document.get("name"), document.get("description"))
    for group in _GROUPS:
        entries = table(document, group)
        for name, spec in entries.items():
            if "/" in name:  # "php" and "ext-json" describe the platform
                manifest.add(name, folder="." if spec == "self.version" else None)
                mask(entries, name)
    mask(document, "version")
    return document
