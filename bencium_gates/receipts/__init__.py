"""Receipts: a typed class to a kind, and what makes one count."""

from collections.abc import Iterable, Iterator
from typing import Any

from bencium_gates.core.change import Change
from bencium_gates.core.registry import Registry
from bencium_gates.core.tree import Tree
from bencium_gates.formats.paths import RECEIPTS
from bencium_gates.receipts.receipt import Receipt

KINDS = Registry[type[Receipt[Any]]](
    __name__,
    "KIND",
    ("verify", "approval", "red", "done", "waiver", "request", "deploy", "smoke", "rollback", "resume", "pull-request"),
)


def kind_at(path: str) -> type[Receipt[Any]] | None:
    """The kind of receipt that belongs at this path, if any does."""
    folder, _, kind = path.rpartition("/")[0].rpartition("/")
    return KINDS.get(kind) if folder == RECEIPTS and path.endswith(".json") else None


def of_any_kind(tree: Tree, paths: Iterable[str], change: Change | None = None) -> Iterator[Receipt[Any]]:
    """The intact receipts among these paths."""
    for path in paths:
        if kind := kind_at(path):
            yield from kind.intact_at(tree, [path], change)
