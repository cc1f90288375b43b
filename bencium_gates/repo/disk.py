"""The work tree, read as a Tree."""

from __future__ import annotations

import os
import stat
from collections.abc import Iterable

from bencium_gates.model import FOLDER, LINK, MAX_FILE_BYTES, BadFile, Entry, Tree, check_size


def read_file(path: str) -> bytes:
    with open(path, "rb") as file:
        data = file.read(MAX_FILE_BYTES + 1)
    check_size(len(data), path)
    return data


class DiskTree(Tree):
    def entry(self, path: str) -> Entry | None:
        try:
            mode = os.lstat(path).st_mode
        except (FileNotFoundError, NotADirectoryError):
            return None
        return (LINK if stat.S_ISLNK(mode) else "100644" if stat.S_ISREG(mode) else FOLDER), path

    def children(self, folder: str, prefix: str = "") -> dict[str, Entry]:
        if not os.path.isdir(folder or "."):
            return {}
        return {
            item.name: (LINK if item.is_symlink() else "100644" if item.is_file() else FOLDER, item.path)
            for item in os.scandir(folder or ".")
            if item.name.startswith(prefix)
        }

    def blob(self, entry: Entry, path: str) -> bytes:
        return os.fsencode(os.readlink(path)) if entry[0] == LINK else read_file(path)


class Snapshot(Tree):
    """The disk as it is now: a commit, and a copy of the files that differ from it."""

    def __init__(self, base: Tree, differing: Iterable[str]) -> None:
        super().__init__()
        self._base, self._copies, disk = base, dict[str, bytes | None](), DiskTree()
        for path in differing:
            try:
                self._copies[path] = disk.read(path)
            except BadFile:  # too large for any gate to read
                continue

    def entry(self, path: str) -> Entry | None:
        if path not in self._copies:
            return self._base.entry(path)
        return None if self._copies[path] is None else ("100644", path)

    def children(self, folder: str, prefix: str = "") -> dict[str, Entry]:
        return self._base.children(folder, prefix)

    def blob(self, entry: Entry, path: str) -> bytes:
        return self._copies[path] or b"" if path in self._copies else self._base.blob(entry, path)
