"""Compares the tests on the two sides of a change."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from bencium_gates.readers.tests.outline import COLLECTED, UNCOLLECTED, Case, Outline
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
    outlines = [
        (read_outline(path, old or b""), read_outline(path, new or b"")) for path, (old, new) in sorted(files.items())
    ]
    unique = {(found.path, found.test, found.rule): found for found in _compare(outlines)}
    broken = [old.path for old, new in outlines if old is not new and not (old.parses and new.parses)]
    return list(unique.values()), [f"{path} does not parse; compared as text" for path in broken]


def _compare(outlines: list[tuple[Outline, Outline]]) -> Iterator[Weakening]:
    before, after = Helpers(old for old, _ in outlines), Helpers(new for _, new in outlines)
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
    for exact in (True, False):
        waiting: dict[tuple[str, bytes], list[Case]] = {}
        for new in news:
            waiting.setdefault((new.qualified, new.text * exact), []).append(new)
        unpaired = []
        for old in olds:
            queue = waiting.get((old.qualified, old.text * exact))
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
        if detail := new_skip(old, new):
            yield _weakening("test-skipped", old, detail)
        elif (doubt_all or old.text != new.text) and (detail := lost_assertions(old, new, before, after)):
            yield _weakening("assertion-weakened", old, detail)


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
