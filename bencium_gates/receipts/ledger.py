"""Reads the ledger: a branch of receipts, with index files that list them in the order in which they arrived."""

import os
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, TypeVar, cast

from bencium_gates.core.errors import BadFile
from bencium_gates.core.tree import Tree
from bencium_gates.formats.environments import PRODUCTION
from bencium_gates.formats.paths import RECEIPTS
from bencium_gates.receipts import kind_at, of_any_kind
from bencium_gates.receipts.receipt import Receipt, time_in_name

R = TypeVar("R", bound=Receipt[Any])

BRANCH = "bencium-receipts"
ENVIRONMENTS = "environments"  # a file to each, with a line to each entry: its path
PULL_REQUESTS = "pull-requests"  # a line to each commit that one brought: its id, a space, and the entry's path
_INDEX_BYTES = 100_000_000
_KINDS_BEFORE_LEDGER = ("deploy", "rollback", "smoke")


def index_of(environment: str) -> str:
    return f"{ENVIRONMENTS}/{environment}"


def indexes_in(tree: Tree) -> list[str]:
    return [*map(index_of, sorted(tree.names(ENVIRONMENTS))), PULL_REQUESTS]


def lines_in(tree: Tree, index: str) -> list[str]:
    def read() -> list[str]:
        return list(filter(None, os.fsdecode(tree.content(tree.entry(index), index, _INDEX_BYTES) or b"").splitlines()))

    return tree.derived(index, read)


def is_of(kind: type[Receipt[Any]], path: str, digest: str = "") -> bool:
    return path.startswith(f"{RECEIPTS}/{kind.kind}/{digest[:16]}")


class Ledger:
    def __init__(self, copies: Sequence[Tree], elsewhere: Callable[[], Sequence[Tree]]) -> None:
        """The remote's copy, then this clone's. `elsewhere` is where receipts from before the ledger may lie."""
        self.copies, self._elsewhere = copies, elsewhere
        self._read: dict[str, Any] = {}

    def lines(self, index: str) -> list[str]:
        """Oldest first. What is still queued here comes last, as that is where it will land."""
        return list(dict.fromkeys(line for tree in self.copies for line in lines_in(tree, index)))

    def entries(self, environment: str) -> list[str]:
        return [*(self._before_ledger if environment == PRODUCTION else ()), *self.lines(index_of(environment))]

    def strays(self) -> list[Receipt[Any]]:
        """The receipts from before the ledger that it does not hold."""
        outside = ((tree, path) for path, tree in self._before_ledger.items() if tree not in self.copies)
        return [receipt for tree, path in outside for receipt in of_any_kind(tree, [path])]

    def read(self, kind: type[R], path: str) -> R:
        if not isinstance(self._read.get(path), kind):
            self._read[path] = self._find(kind, path)
        return cast(R, self._read[path])

    def _find(self, kind: type[R], path: str) -> R:
        holder = next((tree for tree in self.copies if tree.has(path)), None)
        if holder is None and path in self._before_ledger:
            return kind.read(self._before_ledger[path], path)
        try:
            if holder is None or kind_at(path) is not kind:
                raise BadFile("is listed in the ledger, but is not there", path=path)
            return kind.read(holder, path)
        except BadFile as fault:
            fault.help = (f"restore it from the history of the branch {BRANCH}, in a new commit on that branch",)
            raise

    @cached_property
    def _before_ledger(self) -> dict[str, Tree]:
        """Oldest first, by the only order that they have."""
        trees, found = [*self._elsewhere(), *self.copies], dict[str, Tree]()
        for kind in _KINDS_BEFORE_LEDGER:
            found |= _holders(trees, f"{RECEIPTS}/{kind}")
        listed = {line for tree in self.copies for index in indexes_in(tree) for line in lines_in(tree, index)}
        return {path: found[path] for path in sorted(found.keys() - listed, key=time_in_name)}


def _holders(trees: Sequence[Tree], folder: str) -> dict[str, Tree]:
    distinct = {tree.entry(folder): tree for tree in trees}.values()
    return {f"{folder}/{name}": tree for tree in distinct for name in tree.names(folder) if name.endswith(".json")}
