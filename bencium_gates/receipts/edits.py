"""Knows an edit of a file again after a rebase, a squash or a merge, when the ids of its contents have changed.

An edit is the pairs of neighbouring lines that it makes and breaks. A conflict-free merge keeps those, and the pairs of
several edits add up to the pairs of their squash.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NotRequired, TypedDict

from bencium_gates.core.change import Change
from bencium_gates.core.errors import BadFile
from bencium_gates.core.tree import Entry, Tree
from bencium_gates.formats.text import sha256

_MOST_PAIRS, _MOST_IN_A_RECEIPT = 1000, 50_000  # a larger edit is known by its ids alone
_DIGITS = 24

Ends = tuple[Entry | None, Entry | None]


class EditFacts(TypedDict):
    path: str
    before: str  # git's mode and id, or nothing
    after: str
    made: NotRequired[str]  # digests of pairs, between spaces
    broken: NotRequired[str]


def describe(edits: Iterable[tuple[Change, str]]) -> list[EditFacts]:
    """For a receipt."""
    described, room = [], _MOST_IN_A_RECEIPT
    for change, path in dict.fromkeys(edits):
        before, after = change.deltas[path]
        facts: EditFacts = {"path": path, "before": spelt(before), "after": spelt(after)}
        pairs = pairs_of(change, path) if before and after else Counter()
        made, broken = sorted(pairs.elements()), sorted((-pairs).elements())
        if 0 < len(made) + len(broken) <= min(_MOST_PAIRS, room):
            facts |= {"made": " ".join(made), "broken": " ".join(broken)}
            room -= len(made) + len(broken)
        described.append(facts)
    return described


def were_seen(changes: Sequence[Change], path: str, seen: Sequence[EditFacts]) -> bool:
    """Whether all that these changes, one after the other, do to the file is among the edits that were seen."""
    if not seen:
        return False
    if _leads(spelt(changes[0].deltas[path][0]), spelt(changes[-1].deltas[path][1]), seen):
        return True
    made = Counter(pair for edit in seen for pair in edit.get("made", "").split())
    broken = Counter(pair for edit in seen for pair in edit.get("broken", "").split())
    pairs = total(pairs_of(change, path) for change in changes)
    return +pairs <= made and -pairs <= broken


def pairs_of(change: Change, path: str, ends: Ends | None = None) -> Counter[str]:
    """Above zero for those that are made, below for those that are broken. `ends` are others that git holds."""
    before, after = ends or change.deltas[path]

    def count() -> Counter[str]:
        old, new = _lines(change.old, before, path), _lines(change.old if ends else change.new, after, path)
        pairs = Counter(pairwise(new))
        pairs.subtract(pairwise(old))
        pairs.update(_moves(old, new))
        pairs.subtract(_moves(new, old))
        return Counter({sha256(b"\n".join(pair))[:_DIGITS]: times for pair, times in pairs.items() if times})

    return change.old.remember(f"pairs {before} {after}", count)


def is_same_edit(one: Counter[str], other: Counter[str]) -> bool:
    """An edit of nothing but line ends has no pairs, and is like no other."""
    return any(one.values()) and one == other


def total(parts: Iterable[Counter[str]]) -> Counter[str]:
    """Unlike `+`, this keeps what is below zero."""
    whole: Counter[str] = Counter()
    for part in parts:
        whole.update(part)
    return whole


def spelt(entry: Entry | None) -> str:
    return " ".join(entry or ())


def _leads(start: str, goal: str, seen: Sequence[EditFacts]) -> bool:
    reached = {start}
    while further := {edit["after"] for edit in seen if edit["before"] in reached} - reached:
        reached |= further
    return goal in reached


def _lines(tree: Tree, entry: Entry | None, path: str) -> list[bytes]:
    """The mode is a line too, set apart so that it is no neighbour of the content. What cannot be read is its id."""
    if entry is None:
        return []
    try:
        data = tree.content(entry, path)
    except BadFile:
        data = None
    lines = [entry[1].encode()] if data is None else data.splitlines()
    return [b"\rmode", entry[0].encode(), b"\rstart", *lines, b"\rend"]


def _moves(old: list[bytes], new: list[bytes]) -> Iterator[tuple[bytes, bytes]]:
    """Paragraphs can change places and keep every pair, so the order of the lines that both have once counts too."""
    once = set.intersection(*({line for line, times in Counter(side).items() if times == 1} for side in (old, new)))
    before = set(pairwise(filter(once.__contains__, old)))
    return ((b"\rmoved" + a, b) for a, b in pairwise(filter(once.__contains__, new)) if (a, b) not in before)
