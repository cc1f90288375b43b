"""Two trees, and the messages that explain the difference."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from bencium_gates.core.errors import BadFile
from bencium_gates.core.tree import Deltas, Entry, Tree

T = TypeVar("T")

Sides = tuple[bytes | None, bytes | None]  # a file's old and new content


class Change:
    def __init__(self, old: Tree, new: Tree, deltas: Deltas, messages: Sequence[str] = ()) -> None:
        self.old, self.new, self.deltas, self.messages = old, new, deltas, messages
        self.onto = old  # where it lands: a branch's target may have moved since `old`
        self.result = new  # what landing leaves
        self.altered = [path for path, (before, _) in deltas.items() if before]  # edited or deleted
        self.oversized: dict[str, str] = {}
        self.notes: list[str] = []
        self.faults: list[BadFile] = []

    def added(self, prefix: str) -> list[str]:
        return [path for path, (old, _) in self.deltas.items() if old is None and path.startswith(prefix)]

    def tolerate(self, read: Callable[[], T]) -> T | None:
        """A bad file proves nothing and must not hide findings elsewhere: set its fault aside and go on."""
        try:
            return read()
        except BadFile as fault:
            self.faults.append(fault)
            return None

    def sides(self, path: str) -> Sides:
        """A side that is too large reads as absent, and the path is then among the `oversized`."""
        old, new = self.deltas[path]
        return self._content(self.old, old, path), self._content(self.new, new, path)

    def _content(self, tree: Tree, entry: Entry | None, path: str) -> bytes | None:
        try:
            return tree.content(entry, path)
        except BadFile as fault:
            self.oversized[path] = fault.message
            return None
