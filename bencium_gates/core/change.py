"""Two trees, and the messages that explain the difference."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from bencium_gates.core.errors import BadFile
from bencium_gates.core.tree import FOLDER, SUBMODULE, Deltas, Entry, Tree

T = TypeVar("T")

Sides = tuple[bytes | None, bytes | None]  # a file's old and new content


class Change:
    def __init__(self, old: Tree, new: Tree, deltas: Deltas, messages: Sequence[str] = ()) -> None:
        self.old, self.new, self.deltas, self.messages = old, new, deltas, messages
        self.onto = old  # where it lands: a branch's target may have moved since `old`
        self.result = new  # what landing leaves
        self.altered = [path for path, (before, _) in deltas.items() if before]  # edited or deleted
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
        old, new = self.deltas[path]
        return self._content(self.old, old, path), self._content(self.new, new, path)

    def _content(self, tree: Tree, entry: Entry | None, path: str) -> bytes | None:
        """A user's file that is too large to parse reads as absent, and a note says so."""
        try:
            return None if entry is None or entry[0] in (FOLDER, SUBMODULE) else tree.blob(entry, path)
        except BadFile as fault:
            self.notes.append(f"{fault}; passed over")
            return None
