"""The tracked files of the project that is being scanned."""

from bisect import bisect_left
from collections.abc import Callable, Iterable

from bencium_gates.readers.scripts.makefile import MAKEFILE_NAMES, Makefile
from bencium_gates.readers.text import decode


class TrackedFiles:
    def __init__(self, paths: Iterable[str], read: Callable[[str], bytes | None]) -> None:
        self.paths = sorted(paths)
        self._tracked = set(self.paths)
        self._read = read

    def has(self, *paths: str) -> bool:
        return not self._tracked.isdisjoint(paths)

    def first(self, *paths: str) -> str:
        """The first of these that is there, or ""."""
        return next(filter(self.has, paths), "")

    def data(self, path: str) -> bytes:
        return (self._read(path) if self.has(path) else None) or b""

    def text(self, *paths: str) -> str:
        return "\n".join(decode(self.data(path)) for path in paths)

    def within(self, folder: str) -> "TrackedFiles":
        """The files under a folder, named from there."""
        if not folder:
            return self
        start, end = (bisect_left(self.paths, folder + mark) for mark in "/0")  # "0" sorts just after "/"
        names = (path[len(folder) + 1 :] for path in self.paths[start:end])
        return TrackedFiles(names, lambda name: self.data(f"{folder}/{name}"))

    def has_make_target(self, target: str) -> bool:
        path = self.first(*MAKEFILE_NAMES)
        return target in Makefile(path, self.text(path), lambda name: (name, self.text(name))).rules
