"""The work tree, read as a Tree. Files have the ids that git would give their bytes."""

import os
import stat
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from typing import TypeVar

from bencium_gates.core.errors import MAX_FILE_BYTES, BadFile, check_size
from bencium_gates.core.tree import FOLDER, LINK, Entry, Tree
from bencium_gates.git.objects import Objects

T = TypeVar("T")


def read_file(path: str, limit: int = MAX_FILE_BYTES) -> bytes:
    with open(path, "rb") as file:
        data = file.read(limit + 1)
    check_size(len(data), path, limit)
    return data


class DiskTree(Tree):
    def __init__(self, objects: Objects) -> None:
        super().__init__()
        self._objects = objects

    def has(self, path: str) -> bool:
        return os.path.lexists(path)

    def entry(self, path: str) -> Entry | None:
        if not self.has(path):
            return None
        mode = os.lstat(path).st_mode
        if stat.S_ISLNK(mode):
            return LINK, self._objects.blob_id(os.fsencode(os.readlink(path)))
        if not stat.S_ISREG(mode):
            return FOLDER, ""
        with open(path, "rb") as file:
            content_id = self._objects.id_of_stream(file, os.fstat(file.fileno()).st_size)
        return "100755" if mode & stat.S_IXUSR else "100644", content_id

    def names(self, folder: str, prefix: str = "") -> list[str]:
        names = os.listdir(folder or ".") if os.path.isdir(folder or ".") else []
        return [name for name in names if name.startswith(prefix)]

    def blob(self, entry: Entry, path: str, limit: int = MAX_FILE_BYTES) -> bytes:
        data = os.fsencode(os.readlink(path)) if entry[0] == LINK else read_file(path, limit)
        if self._objects.blob_id(data) != entry[1]:  # or its parse would be remembered for other content
            raise BadFile("changed while it was being read", "run the command again", path=path)
        return data

    def remember(self, key: str, compute: Callable[[], T], lasting: bool = False) -> T:
        return self._objects.remember(key, compute, lasting)

    def derived(self, key: object, compute: Callable[[], T], under: str = "") -> T:
        return compute()  # the disk may have changed since the last time


class Snapshot(Tree):
    """The disk as it is now: a commit, and a copy of the files that differ from it."""

    def __init__(self, base: Tree, disk: DiskTree, differing: Iterable[str]) -> None:
        super().__init__()
        self._base = base
        self._copies: dict[str, tuple[Entry | None, bytes | None]] = {}
        for path in differing:
            with suppress(BadFile):  # too large for any gate to read
                self._copies[path] = disk.entry(path), disk.read(path)

    def entry(self, path: str) -> Entry | None:
        return self._copies[path][0] if path in self._copies else self._base.entry(path)

    def names(self, folder: str, prefix: str = "") -> list[str]:
        return self._base.names(folder, prefix)

    def blob(self, entry: Entry, path: str, limit: int = MAX_FILE_BYTES) -> bytes:
        return self._copies[path][1] or b"" if path in self._copies else self._base.blob(entry, path, limit)

    def remember(self, key: str, compute: Callable[[], T], lasting: bool = False) -> T:
        return self._base.remember(key, compute, lasting)

    def files(self) -> dict[str, Entry]:
        return self._base.files() | {path: entry for path, (entry, _) in self._copies.items() if entry}


class Drafts(Tree):
    """Files that are not stored anywhere yet."""

    def __init__(self, objects: Objects, files: Mapping[str, bytes]) -> None:
        super().__init__()
        self._objects, self._files = objects, files

    def entry(self, path: str) -> Entry | None:
        return ("100644", self._objects.blob_id(self._files[path])) if path in self._files else None

    def names(self, folder: str, prefix: str = "") -> list[str]:
        raise NotImplementedError("drafts are read by name")

    def blob(self, entry: Entry, path: str, limit: int = MAX_FILE_BYTES) -> bytes:
        return self._files[path]

    def remember(self, key: str, compute: Callable[[], T], lasting: bool = False) -> T:
        return self._objects.remember(key, compute, lasting)
