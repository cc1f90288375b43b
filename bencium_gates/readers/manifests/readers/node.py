"""package.json."""

from __future__ import annotations

from ..text import VERSION, is_version, masked
from . import json_syntax, mask, table

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..manifest import Manifest

_GROUPS = ("dependencies", "devDependencies", "peerDependencies", "optionalDependencies")


def read(text: str, manifest: Manifest) -> object:
    document = json_syntax.load(text, manifest, _GROUPS)
    manifest.describe(document.get("name"), document.get("description"))
    for group in _GROUPS:
        if entries := table(document, group):
            # Sorted, because npm sorts a group when it updates one entry.
            document[group] = [(name, _dependency(name, entries[name], manifest)) for name in sorted(entries)]
    for pins in (table(document, "overrides"), table(document, "resolutions"), table(document, "pnpm", "overrides")):
        for name in pins:
            mask(pins, name)
    mask(document, "version")
    if isinstance(tool := document.get("packageManager"), str):
        name, _, version = tool.partition("@")
        document["packageManager"] = (name, masked(version))
    return document


def _dependency(name: str, spec: object, manifest: Manifest) -> object:
    protocol, _, target = spec.partition(":") if isinstance(spec, str) else ("", "", "")
    if protocol == "npm" and not is_version(target):  # an alias: what gets installed is the target
        real, _, version = target[1:].partition("@")
        manifest.add(target[:1] + real)
        return (protocol, target[:1] + real, masked(version))
    if protocol == "workspace":
        manifest.add(name, folder=".")
        return (protocol, VERSION) if is_version(target) else spec
    folder = target if protocol in ("file", "link", "portal") else protocol if protocol.startswith(".") else None
    manifest.add(name, None if folder is None or folder.endswith((".tgz", ".gz", ".tar")) else folder)
    return masked(spec)
