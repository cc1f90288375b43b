"""Reads a manifest with its format's module, which is imported when a file first needs it."""

from collections.abc import Callable
from functools import lru_cache

from bencium_gates.core.registry import Registry
from bencium_gates.readers.manifests.manifest import Manifest
from bencium_gates.readers.paths.manifests import MANIFEST_READERS, ManifestFormat, manifest_format
from bencium_gates.readers.text import decode

_CONFLICT_MARKERS = ("<<<<<<<", "|||||||", "=======", ">>>>>>>")
_LARGEST_CACHED = 200_000
_READERS = Registry[Callable[[str, Manifest], object]]("bencium_gates.readers.manifests", "read", MANIFEST_READERS)


def read_manifest(path: str, data: bytes) -> Manifest | None:
    """None if the path is not a manifest. The result is shared between callers: do not change it."""
    form = manifest_format(path)
    if form is None:
        return None
    return _read(form, data) if len(data) <= _LARGEST_CACHED else _read.__wrapped__(form, data)


@lru_cache(maxsize=64)  # in an audit, one step's new side is the next one's old side
def _read(form: ManifestFormat, data: bytes) -> Manifest:
    manifest = Manifest(form.ecosystem)
    text = decode(data)
    manifest.parses = "\0" not in text
    if "\n<<<<<<< " in "\n" + text:  # a merge conflict: read both halves
        manifest.parses = False
        text = "\n".join(line for line in text.split("\n") if not line.startswith(_CONFLICT_MARKERS))
    try:
        manifest.shape = repr(_READERS[form.reader](text, manifest))
    except RecursionError:  # nested just shallowly enough to load, and too deeply to print
        manifest.parses = False
    return manifest
