"""Cargo.toml."""

from __future__ import annotations

from . import mask, mask_entry, table, toml_syntax

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..manifest import Manifest

_GROUPS = ("dependencies", "dev-dependencies", "build-dependencies", "dev_dependencies", "build_dependencies")


def read(text: str, manifest: Manifest) -> object:
    document = toml_syntax.load(text, manifest)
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
