"""package.json."""

from bencium_gates.readers.manifests import json_syntax
from bencium_gates.readers.manifests.manifest import Manifest
from bencium_gates.readers.manifests.masks import VERSION, is_version, mask, masked
from bencium_gates.readers.manifests.tables import table

_GROUPS = ("dependencies", "devDependencies", "peerDependencies", "optionalDependencies")


def read(text: str, manifest: Manifest) -> object:
    document, parses = json_syntax.load(text, _GROUPS)
    manifest.parses &= parses
    manifest.describe(document.get("name"), document.get("description"))
    for group in _GROUPS:
        if entries := table(document, group):
            # Sorted, because npm sorts a group when it updates one entry.
            document[group] = [(name, add_dependency(name, entries[name], manifest)) for name in sorted(entries)]
    for pins in (table(document, "overrides"), table(document, "resolutions"), table(document, "pnpm", "overrides")):
        mask(pins, *pins)
    mask(document, "version")
    if isinstance(tool := document.get("packageManager"), str):
        name, _, version = tool.partition("@")
        document["packageManager"] = (name, masked(version))
    return document


def add_dependency(name: str, spec: object, manifest: Manifest) -> object:
    """Returns its `spec` with the version masked."""
    protocol, _, target = str(spec).partition(":")
    if protocol == "npm" and not is_version(target):  # an alias: what gets installed is the target
        real, _, version = target[1:].partition("@")
        manifest.add(target[:1] + real)
        return (protocol, target[:1] + real, masked(version))
    if protocol == "workspace":
        manifest.add(name, folder=".")
        return (protocol, VERSION) if is_version(target) else spec
    is_linked = protocol in ("file", "link", "portal")
    path = target if is_linked else protocol
    is_folder = (is_linked or path.startswith(".")) and not path.endswith((".tgz", ".gz", ".tar"))
    manifest.add(name, path if is_folder else None)
    return masked(spec)
