"""Reads trees, blobs and diffs through two long-lived git processes, however many there are to read."""

import os
import re
from collections.abc import Callable
from functools import cached_property
from io import BufferedIOBase, BytesIO
from typing import Any, TypeVar

from bencium_gates.core.errors import MAX_FILE_BYTES, GateError, check_size
from bencium_gates.core.tree import FOLDER, Deltas, Entry, Tree
from bencium_gates.git.cache import Cache
from bencium_gates.git.diffs import Differ
from bencium_gates.git.process import GitProcess

T = TypeVar("T")

_EMPTY_TREES = {
    "sha1": "4b825dc642cb6eb9a060e54bf8d69288fbee4904",
    "sha256": "6ef19b41225c5369f1c104d45d8d85efa9b057b53b14b4b9b939dd74decc5321",
}
_MEMORY_BYTES = 8_000_000


class Objects:
    def __init__(self, reader: GitProcess, object_format: str, cache: Cache | None) -> None:
        self.empty_tree = _EMPTY_TREES[object_format]
        self._reader, self._format, self._cache = reader, object_format, cache
        self._differ: Differ | None = None
        id_bytes = len(self.empty_tree) // 2
        self._entry = re.compile(rb"(?s)([0-7]+) ([^\0]+)\0(.{%d})" % id_bytes)
        self._entries = re.compile(rb"(?s)(?:[^\0]++\0.{%d})*+" % id_bytes)
        self._memory: dict[str, Any] = {}
        self._bytes_read = 0

    def reopen(self) -> None:
        """A signal to our whole process group, as from `timeout`, ends the git processes too."""
        self._reader, self._differ = GitProcess("cat-file", "--batch-command"), None

    def _request(self, verb: str, name: str) -> tuple[str, int] | None:
        self._reader.send(os.fsencode(f"{verb} {name}\n"))
        header = self._reader.stdout.readline().split()
        if not header:
            raise self._reader.failure()
        return (header[0].decode(), int(header[2])) if header[-1].isdigit() else None

    def resolve(self, name: str) -> str | None:
        found = None if "\n" in name else self._request("info", name)
        return found[0] if found else None

    def content(self, object_id: str, path: str = "", limit: int | None = None) -> bytes:
        found = self._request("contents", object_id)
        if found is None:
            raise GateError(f"git cannot read object {object_id}", "git fetch, or git fsck", path=path)
        size, stream = found[1], self._reader.stdout
        if limit and size > limit:
            for offset in range(0, size + 1, MAX_FILE_BYTES):
                stream.read(min(MAX_FILE_BYTES, size + 1 - offset))
            check_size(size, path, limit)
        data = stream.read(size)
        if stream.read(1) != b"\n":
            raise self._reader.failure()
        self._bytes_read += size
        return data

    def blob_id(self, data: bytes) -> str:
        return self.id_of_stream(BytesIO(data), len(data))

    def id_of_stream(self, stream: BufferedIOBase, size: int) -> str:
        import hashlib  # which an ordinary commit never needs

        return hashlib.file_digest(stream, lambda: hashlib.new(self._format, b"blob %d\0" % size)).hexdigest()

    def remember(self, key: str, compute: Callable[[], T], lasting: bool = False) -> T:
        if key not in self._memory:
            cache = self._cache if lasting else None
            value = cache.get(key) if cache else None
            if value is None:
                value = compute()
                if cache:
                    cache.put(key, value)
            if self._bytes_read > _MEMORY_BYTES:
                self._memory, self._bytes_read = {}, 0
            self._memory[key] = value
        result: T = self._memory[key]
        return result

    def folder(self, tree_id: str, prefix: str) -> dict[str, Entry]:
        """The entries whose names start so. A folder of receipts holds thousands, and each step wants one or two."""

        def read() -> dict[str, Entry]:
            raw, wanted = self.remember(tree_id, lambda: self.content(tree_id)), os.fsencode(prefix)
            first, last = raw.find(b" " + wanted), raw.rfind(b" " + wanted)
            if first < 0:
                return {}
            # Those bytes may be part of a name or an id, so they only narrow where whole entries are read.
            skipped = self._entries.match(raw, 0, first)
            end = raw.find(b"\0", last) % (len(raw) + 1) + len(self.empty_tree)
            found = self._entry.findall(raw, skipped.end() if skipped else 0, end)
            return {
                os.fsdecode(name): (mode.decode(), oid.hex()) for mode, name, oid in found if name.startswith(wanted)
            }

        return self.remember(f"{tree_id}/{prefix}", read)

    def diff(self, old: str, new: str) -> Deltas:
        self._differ = self._differ or Differ()
        self._differ.ask(old, new)
        return self._differ.answer(old, new)


class GitTree(Tree):
    """A stored tree, perhaps with changes laid over it: that is how the index is read without writing a tree."""

    def __init__(self, objects: Objects, tree_id: str, overlay: Deltas | None = None) -> None:
        super().__init__()
        self.objects, self.id, self.overlay = objects, tree_id, overlay or {}

    def _stored(self, folder: str, prefix: str) -> dict[str, Entry]:
        tree_id = self.id
        for name in folder.split("/") if folder else ():
            entry = self.objects.folder(tree_id, name).get(name)
            if entry is None or entry[0] != FOLDER:
                return {}
            tree_id = entry[1]
        return self.objects.folder(tree_id, prefix)

    def entry(self, path: str) -> Entry | None:
        if path in self.overlay:
            return self.overlay[path][1]
        folder, _, name = path.rpartition("/")
        return self._stored(folder, name).get(name)

    def names(self, folder: str, prefix: str = "") -> list[str]:
        laid_over = self._overlay_by_folder.get(folder, {})
        entries = self._stored(folder, prefix) | laid_over
        return [name for name, entry in entries.items() if entry and name.startswith(prefix)]

    @cached_property
    def _overlay_by_folder(self) -> dict[str, dict[str, Entry | None]]:
        folders: dict[str, dict[str, Entry | None]] = {}
        for path, (_, new) in self.overlay.items():
            folder, _, name = path.rpartition("/")
            folders.setdefault(folder, {})[name] = new
        return folders

    def blob(self, entry: Entry, path: str, limit: int = MAX_FILE_BYTES) -> bytes:
        data = self.objects.remember(entry[1], lambda: self.objects.content(entry[1], path, limit))
        check_size(len(data), path, limit)
        return data

    def remember(self, key: str, compute: Callable[[], T], lasting: bool = False) -> T:
        return self.objects.remember(key, compute, lasting)

    def files(self) -> dict[str, Entry]:
        stored = self.objects.diff(self.objects.empty_tree, self.id)
        return {path: new for path, (_, new) in (stored | self.overlay).items() if new}
