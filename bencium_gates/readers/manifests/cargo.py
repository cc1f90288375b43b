"""Cargo.toml."""

from bencium_gates.readers.manifests import toml_syntax
from bencium_gates.readers.manifests.manifest import Manifest
from bencium_gates.readers.manifests.masks import mask, mask_entry
from bencium_gates.readers.manifests.tables import table

_GROUPS = ("dependencies", "dev-dependencies", "build-dependencies", "dev_dependencies", "build_dependencies")


def read(text: str, manifest: Manifest) -> object:
    document, parses = toml_syntax.load(text)
    manifest.parses &= parses
    package = table(document, "package")
    manifest.describe(package.get("name"), package.get("description"), str(package.get("name")).replace("_", "-"))
    mask(package, "version")
    mask(table(document, "workspace", "package"), "version")
    for owner in (document, table(document, "workspace"), *table(document, "target").values()):
        for group in _GROUPS:
            entries = table(owner, group)
            for key in entries:
                spec = table(entries, key)
                name = str(spec.get("package", key)).replace("_", "-")
                manifest.add(name, spec.get("path"), inherited=bool(spec.get("workspace")))
                mask_entry(entries, key)
    return document, toml_syntax.comments(text)
