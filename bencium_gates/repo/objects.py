"""Reads trees, blobs and diffs through two long-lived git processes, however many there are to read."""

from __future__ import annotations

import os
import re

from bencium_gates.model import FOLDER, MAX_FILE_BYTES, Deltas, Entry, GateError, Tree, check_size
from bencium_gates.repo.process import Git

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Sequence
    from typing import Any, TypeVar

    from bencium_gates.repo.cache import Cache

    T = TypeVar("T")

# Without these a rename into a free folder, a submodule bump or a non-ASCII name would hide.
RAW_DIFF = ("--raw", "-z", "--no-abbrev", "--no-renames", "--ignore-submodules=none")
_EMPTY_TREES = {
    "sha1": "4b825dc642cb6eb9a060e54bf8d69288fbee4904",
    "sha256": "6ef19b41225c5369f1c104d45d8d85efa9b057b53b14b4b9b939dd74decc5321",
}
# diff-tree echoes a line that names no object. No path holds two slashes in a row, so none can forge this one.
_END_OF_DIFF = b"//\n"
_MEMORY_BYTES = 8_000_000


def parse_raw_diff(raw: str) -> Deltas:
    deltas: Deltas = {}
    fields = iter(raw.split("\0"))
    for header, path in zip(fields, fields, strict=False):
        old_mode, new_mode, old_id, new_id, status = header[1:].split(" ")
        if status != "U":
            deltas[path] = (
                None if status == "A" else (old_mode, old_id),
                None if status == "D" else (new_mode, new_id),
            )
    return deltas


class Objects:
    def __init__(self, reader: Git, object_format: str, cache: Cache | None) -> None:
        self.empty_tree = _EMPTY_TREES[object_format]
        self._reader, self._cache = reader, cache
        self._differ: Git | None = None
        self._entry_pattern = re.compile(rb"(?s)([0-7]+) ([^\0]+)\0(.{%d})" % (len(self.empty_tree) // 2))
        self._memory: dict[str, Any] = {}
        self._bytes_read = 0

    def _request(self, verb: str, name: str) -> tuple[str, int] | None:
        self._reader.send(os.fsencode(f"{verb} {name}\n"))
        header = self._reader.stdout.readline().split()
        if not header:
            raise self._reader.failure()
        return (header[0].decode(), int(header[2])) if header[-1].isdigit() else None

    def resolve(self, name: str) -> str | None:
        found = None if "\n" in name else self._request("info", name)
        return found[0] if found else None

    def content(self, object_id: str, path: str | None = None) -> bytes:
        """An object's bytes. With a path it is a file that will be parsed, and the size limit applies."""
        found = self._request("contents", object_id)
        if found is None:
            raise GateError(f"git cannot read object {object_id}", "git fetch, or git fsck", path or "")
        size, stream = found[1], self._reader.stdout
        if path is not None and size > MAX_FILE_BYTES:
            for offset in range(0, size + 1, MAX_FILE_BYTES):
                stream.read(min(MAX_FILE_BYTES, size + 1 - offset))
            check_size(size, path)
        data = stream.read(size)
        if stream.read(1) != b"\n":
            raise self._reader.failure()
        self._bytes_read += size
        return data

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

    def folder(self, tree_id: str) -> dict[str, Entry]:
        def read() -> dict[str, Entry]:
            entries = self._entry_pattern.findall(self.content(tree_id))
            return {name.decode(errors="surrogateescape"): (mode.decode(), raw.hex()) for mode, name, raw in entries}

        return self.remember(tree_id, read)

    def diffs(self, pairs: Sequence[tuple[str, str]]) -> Iterator[Deltas]:
        """The difference between each pair of trees. Requests go in batches that fit any pipe's buffer."""
        self._differ = differ = self._differ or Git("diff-tree", "--stdin", "-r", *RAW_DIFF)
        for start in range(0, len(pairs), 30):
            batch = pairs[start : start + 30]
            differ.send(b"".join(f"{old} {new}\n".encode() + _END_OF_DIFF for old, new in batch))
            answers: list[bytes] = []
            for old, new in batch:
                lines = [differ.stdout.readline()]
                while lines[-1] and not lines[-1].endswith(_END_OF_DIFF):
                    lines.append(differ.stdout.readline())
                if lines[0] != f"{old} {new}\n".encode() or not lines[-1]:
                    raise differ.failure()
                answers.append(b"".join(lines[1:]).removesuffix(_END_OF_DIFF))
            yield from (parse_raw_diff(os.fsdecode(answer)) for answer in answers)

    def diff(self, old: str, new: str) -> Deltas:
        return next(self.diffs([(old, new)]))


class GitTree(Tree):
    """A stored tree, perhaps with changes laid over it: that is how the index is read without writing a tree."""

    def __init__(self, objects: Objects, tree_id: str, overlay: Deltas | None = None) -> None:
        super().__init__()
        self.objects, self.id, self.overlay = objects, tree_id, overlay or {}

    def _stored(self, folder: str) -> dict[str, Entry]:
        children = self.objects.folder(self.id)
        for name in folder.split("/") if folder else ():
            entry = children.get(name)
            if entry is None or entry[0] != FOLDER:
                return {}
            children = self.objects.folder(entry[1])
        return children

    def entry(self, path: str) -> Entry | None:
        if path in self.overlay:
            return self.overlay[path][1]
        folder, _, name = path.rpartition("/")
        return self._stored(folder).get(name)

    def children(self, folder: str) -> dict[str, Entry]:
        children = self._stored(folder)
        laid_over = self.derived("overlay", self._overlay_by_folder).get(folder) if self.overlay else None
        return {name: entry for name, entry in (children | laid_over).items() if entry} if laid_over else children

    def _overlay_by_folder(self) -> dict[str, dict[str, Entry | None]]:
        folders: dict[str, dict[str, Entry | None]] = {}
        for path, (_, new) in self.overlay.items():
            folder, _, name = path.rpartition("/")
            folders.setdefault(folder, {})[name] = new
        return folders

    def blob(self, entry: Entry, path: str) -> bytes:
        return self.objects.remember(entry[1], lambda: self.objects.content(entry[1], path))

    def remember(self, key: str, compute: Callable[[], T], lasting: bool) -> T:
        return self.objects.remember(key, compute, lasting)

    def files(self) -> dict[str, Entry]:
        stored = self.objects.diff(self.objects.empty_tree, self.id)
        return {path: new for path, (_, new) in (stored | self.overlay).items() if new}
