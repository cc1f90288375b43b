"""Reads a settings file with its runner's module, which is imported when a file first needs it."""

from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache

from bencium_gates.core.errors import BadFile
from bencium_gates.core.registry import Registry
from bencium_gates.core.tree import Tree
from bencium_gates.readers.paths.settings import SETTINGS_READERS, settings_reader
from bencium_gates.readers.settings.selection import Selection
from bencium_gates.readers.text import decode, folder_of

_READERS = Registry[Callable[[str, str, Selection], None]]("bencium_gates.readers.settings", "read", SETTINGS_READERS)


@lru_cache(maxsize=256)  # in an audit, one step's new side is a later one's old side
def read_settings(path: str, data: bytes | None) -> Selection:
    """The result is shared between callers: do not change it."""
    selection = Selection(folder_of(path).removesuffix(".cargo").rstrip("/"))
    if data is not None and (reader := settings_reader(path)):
        _READERS[reader](path.rpartition("/")[2], decode(data), selection)
    return selection


def content(tree: Tree, path: str) -> bytes | None:
    """None if it is too large, too. The change that made it so is the one to answer for that."""
    with suppress(BadFile):
        return tree.read(path)
    return None
