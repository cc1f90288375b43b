"""Compares the tests on the two sides of a change."""

from collections.abc import Iterator, Mapping
from operator import attrgetter
from typing import NamedTuple

from bencium_gates.readers.tests.limits import TOO_DEEP
from bencium_gates.readers.tests.outline import COLLECTED, UNCOLLECTED, Case, Outline, grouped
from bencium_gates.readers.tests.reading import read_outline
from bencium_gates.readers.tests.rewrites import Pair
from bencium_gates.readers.tests.successors import find_successors
from bencium_gates.readers.tests.survivors import Helpers, has_weakened_helper, lost_assertions, new_skip


class Weakening(NamedTuple):
    rule: str
    path: str
    test: str  # with its suites; the subject of a waiver
    name: str
    detail: str


def weakenings(files: Mapping[str, tuple[bytes | None, bytes | None]]) -> tuple[list[Weakening], list[str]]:
    """What a change does to weaken tests, and notes on files that do not parse. `files` maps path to (old, new)."""
    read = [
        (read_outline(path, old or b""), read_outline(path, new or b"")) for path, (old, new) in sorted(files.items())
    ]
    faults = {old.path: old.fault or new.fault for old, new in read if old.fault or new.fault}
    return _judge([sides for sides in read if sides[0].path not in faults], faults), _notes(read)


def _judge(outlines: list[tuple[Outline, Outline]], faults: dict[str, str]) -> list[Weakening]:
    before, after = Helpers(old for old, _ in outlines), Helpers(new for _, new in outlines)
    unique = {(one.path, one.test, one.rule): one for one in _compare(outlines, before, after)}
    unreadable = faults | dict.fromkeys(sorted(before.unread | after.unread), TOO_DEEP)
    found = [one for one in unique.values() if one.path not in unreadable]
    return found + [Weakening("unreadable", path, "", "", why) for path, why in unreadable.items()]


def _notes(outlines: list[tuple[Outline, Outline]]) -> list[str]:
    broken = [old.path for old, new in outlines if old.data != new.data and not (old.parses and new.parses)]
    return [
        f"{path} has syntax that we cannot parse; only the tests that we could make out were compared"
        for path in broken
    ]


def _compare(outlines: list[tuple[Outline, Outline]], before: Helpers, after: Helpers) -> Iterator[Weakening]:
    pairs: list[Pair] = []
    gone: list[Case] = []
    fresh: list[Case] = []
    for old_file, new_file in outlines:
        kept, lost, added = _pair_in_place(old_file, new_file)
        pairs += kept
        gone += lost
        fresh += added
    if gone:
        successors = find_successors(gone, fresh, pairs, after)
        pairs += [(old, new) for old, new in successors.items() if new is not None]
        yield from _removed([old for old in gone if old not in successors], fresh)
    yield from _weakened(pairs, before, after, any(has_weakened_helper(*sides) for sides in outlines))
    yield from _outshone(pairs, fresh)


def _pair_in_place(old_file: Outline, new_file: Outline) -> tuple[list[Pair], list[Case], list[Case]]:
    """(Pairs with one qualified name, old tests with no partner, new tests with none). Equal texts pair first."""
    olds = [case for case in old_file.cases if case.standing != UNCOLLECTED]
    news = sorted(new_file.cases, key=lambda case: -case.standing)[::-1]  # the best, and of those the first, is popped
    pairs: dict[Case, Case] = {}
    displaced = []
    for key in (attrgetter("qualified", "text"), attrgetter("qualified")):
        waiting = grouped(news, key)
        unpaired = []
        for old in olds:
            queue = waiting.get(key(old))
            if not queue:
                unpaired.append(old)
            elif queue[-1].standing < old.standing:
                displaced.append(old)
            else:
                pairs[queue.pop()] = old
        olds, news = unpaired, [new for new in news if new not in pairs]
    return list(zip(pairs.values(), pairs, strict=True)), displaced + olds, news[::-1]


def _removed(cases: list[Case], fresh: list[Case]) -> Iterator[Weakening]:
    standings = {case.name: case.standing for case in fresh if case.standing < COLLECTED}
    for case in cases:
        is_hidden = standings.get(case.name, COLLECTED) < case.standing
        yield _weakening("test-removed", case, "no longer collected" if is_hidden else "removed")


def _weakened(pairs: list[Pair], before: Helpers, after: Helpers, doubt_all: bool) -> Iterator[Weakening]:
    for old, new in pairs:
        lost = lost_assertions(old, new, before, after) if doubt_all or old.text != new.text else None
        if skipped := new_skip(old, new):
            yield _weakening("test-skipped", old, skipped)
        elif lost:
            yield _weakening("assertion-weakened", old, lost)


def _outshone(pairs: list[Pair], fresh: list[Case]) -> Iterator[Weakening]:
    """A new test that is marked `only` switches off the old ones of its file."""
    files = {case.outline for case in fresh if case.focused}
    if files:
        files -= {new.outline for _, new in pairs if new.focused}
        for old, new in pairs:
            if new.outline in files and old.outline.path == new.outline.path:
                yield _weakening("test-skipped", old, "a new test in its file is marked only")


def _weakening(rule: str, case: Case, detail: str) -> Weakening:
    return Weakening(rule, case.outline.path, case.qualified, case.name, detail)
