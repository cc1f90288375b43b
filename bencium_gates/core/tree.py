"""A read-only set of files: a commit, the index or the work tree."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from bencium_gates.core.errors import MAX_FILE_BYTES, MAX_USER_FILE_BYTES, BadFile

T = TypeVar("T")

Entry = tuple[str, str]  # git's mode, and git's id of the content
Deltas = dict[str, tuple[Entry | None, Entry | None]]  # path: old, new

FOLDER, LINK, SUBMODULE = "40000", "120000", "160000"


class Tree(ABC):
    def __init__(self) -> None:
        self._derived: dict[str, dict[Hashable, Any]] = {}

    @abstractmethod
    def entry(self, path: str) -> Entry | None: ...

    @abstractmethod
    def names(self, folder: str, prefix: str = "") -> list[str]:
        """What a folder holds directly, in no order."""

    @abstractmethod
    def blob(self, entry: Entry, path: str, limit: int = MAX_FILE_BYTES) -> bytes: ...

    @abstractmethod
    def remember(self, key: str, compute: Callable[[], T], lasting: bool = False) -> T:
        """Work something out once for all trees. A `lasting` result may be cached on disk, so it is plain data."""

    def files(self) -> dict[str, Entry]:
        raise NotImplementedError("only what git holds can be listed whole")

    def has(self, path: str) -> bool:
        return self.entry(path) is not None

    def read(self, path: str) -> bytes | None:
        return self.content(self.entry(path), path, MAX_FILE_BYTES)

    def content(self, entry: Entry | None, path: str, limit: int = MAX_USER_FILE_BYTES) -> bytes | None:
        return None if entry is None or entry[0] in (FOLDER, SUBMODULE) else self.blob(entry, path, limit)

    def parsed(self, path: str, parser: Callable[[bytes], T], lasting: bool = False) -> T | None:
        """Parse a file once for each content."""
        entry = self.entry(path)
        if entry is None:
            return None
        try:
            if entry[0] in (FOLDER, LINK, SUBMODULE):
                raise BadFile("is a symbolic link or a folder, not a regular file")
            return self.remember(f"{parser.__qualname__}-{entry[1]}", lambda: parser(self.blob(entry, path)), lasting)
        except BadFile as fault:
            fault.path, fault.tree = path, self
            raise

    def derived(self, key: Hashable, compute: Callable[[], T], under: str = "") -> T:
        """Work something out once for this tree, from the paths that start with `under`."""
        known = self._derived.setdefault(under, {})
        if key not in known:
            known[key] = compute()
        result: T = known[key]
        return result

    def inherit(self, earlier: "Tree", deltas: Deltas) -> None:
        """Keep what was derived from paths that have not changed since an earlier tree."""
        for under, known in earlier._derived.items():
            if not any(path.startswith(under) for path in deltas):
                self._derived[under] = known
