"""The tracked files of the project that is being scanned."""

from collections.abc import Callable, Sequence

from bencium_gates.readers.scripts.makefile import MAKEFILE_NAMES, Makefile
from bencium_gates.readers.text import decode

Tests = tuple[str, list[str]]  # the command, and the lines that prepare CI for it


class TrackedFiles:
    def __init__(self, paths: Sequence[str], read: Callable[[str], bytes | None]) -> None:
        self.paths = paths
        self._tracked = set(paths)
        self._read = read

    def has(self, *paths: str) -> bool:
        return not self._tracked.isdisjoint(paths)

    def data(self, path: str) -> bytes:
        return (self._read(path) if self.has(path) else None) or b""

    def text(self, *paths: str) -> str:
        return "\n".join(decode(self.data(path)) for path in paths)

    def has_make_target(self, target: str) -> bool:
        path = next((name for name in MAKEFILE_NAMES if self.has(name)), "")
        return target in Makefile(path, self.text(path), lambda name: (name, self.text(name))).rules
