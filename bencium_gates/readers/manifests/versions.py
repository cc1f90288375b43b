"""Whether an edit changes nothing but versions, as update bots' edits do.

A yes lets a commit through with no plan. So each side is reduced to its shape, in which only what is known to be a
version is masked, and the shapes must be equal.
"""

from bencium_gates.readers.manifests.pins import SHAPES
from bencium_gates.readers.manifests.reading import read_manifest
from bencium_gates.readers.paths.manifests import pin_format
from bencium_gates.readers.text import decode


def is_version_only(path: str, old: bytes, new: bytes) -> bool:
    if form := pin_format(path):
        return SHAPES[form](decode(old)) == SHAPES[form](decode(new))
    before, after = read_manifest(path, old), read_manifest(path, new)
    if before is None or after is None or not (before.parses and after.parses):
        return False
    return before.shape == after.shape and before.dependencies == after.dependencies
