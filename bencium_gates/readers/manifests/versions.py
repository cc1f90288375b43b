"""Whether an edit changes nothing but versions, as the edits of update bots and release tools do.

A yes lets a commit through with no plan. So each side is reduced to its shape, in which only what is known to be a
version is masked, and the shapes must be equal. Any Python file may be asked about, so each reader loads on demand.
"""

from bencium_gates.readers.paths.manifests import is_manifest, is_own_python, pin_format
from bencium_gates.readers.text import decode


def is_version_only(path: str, old: bytes, new: bytes) -> bool:
    if is_own_python(path) and _is_module_bump(path, old, new):
        return True
    if form := pin_format(path):
        from bencium_gates.readers.manifests.pins import SHAPES

        return SHAPES[form](decode(old)) == SHAPES[form](decode(new))
    return is_manifest(path) and _is_manifest_bump(path, old, new)


def _is_module_bump(path: str, old: bytes, new: bytes) -> bool:
    if b"version" not in old and b"VERSION" not in old:
        return False
    from bencium_gates.readers.manifests.python_version import is_version_bump

    return is_version_bump(path, old, new)


def _is_manifest_bump(path: str, old: bytes, new: bytes) -> bool:
    from bencium_gates.readers.manifests.reading import read_manifest

    before, after = read_manifest(path, old), read_manifest(path, new)
    if before is None or after is None or not (before.parses and after.parses):
        return False
    return before.shape == after.shape and before.dependencies == after.dependencies
