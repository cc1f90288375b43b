"""Finds what takes the place of a test that is gone from its file: it moved, was renamed, merged or split."""

from collections.abc import Callable, Container
from itertools import islice

from bencium_gates.readers.tests.body import unformatted
from bencium_gates.readers.tests.likeness import Likeness
from bencium_gates.readers.tests.outline import Case, grouped
from bencium_gates.readers.tests.rewrites import MAX_CANDIDATES, Pair, Rewrites, can_replace, shadows
from bencium_gates.readers.tests.survivors import Helpers

_TELLING_TITLE = 30  # characters; a shorter one, such as "should work", may be any test's


def find_successors(gone: list[Case], fresh: list[Case], kept: list[Pair], after: Helpers) -> dict[Case, Case | None]:
    """Maps each test that lives on to its successor, or to None if it has several."""
    likeness = Likeness()
    moved: dict[Case, Case] = {}
    for key in (_name_and_code, _code, _name):
        for old, new in _pair_by(key, gone, fresh):
            if key is not _name or _is_namesake(old, new, likeness):
                moved[old] = new
        gone, fresh = _without(gone, moved), _without(fresh, set(moved.values()))
    successors = Rewrites(fresh, [*kept, *moved.items()], after, likeness).match(gone) if gone else {}
    successors.update(moved)
    for old in reversed(_without(gone, successors)):  # a subtest comes after its parent
        if _is_dissolved(old, successors):
            successors[old] = None
    return successors


def _without(cases: list[Case], taken: Container[Case]) -> list[Case]:
    return [case for case in cases if case not in taken]


def _pair_by(key: Callable[[Case], object], gone: list[Case], fresh: list[Case]) -> list[Pair]:
    waiting = grouped(fresh if gone else (), key)
    pairs = []
    for old in gone if waiting else ():
        queue = waiting.get(key(old), [])
        if new := next((case for case in islice(queue, MAX_CANDIDATES) if can_replace(old, case)), None):
            pairs.append((old, new))
            queue.remove(new)
    return pairs


def _name(case: Case) -> object:
    return case.name


def _code(case: Case) -> object:
    """The same however it is formatted. A parent is told from another by its subtests."""
    code = unformatted(case.code.encode()).replace(b"`", b"")
    return code, *(subtest.name for subtest in case.outline.subtests.get(case, ()))


def _name_and_code(case: Case) -> object:
    return case.name, _code(case)


def _is_namesake(old: Case, new: Case, likeness: Likeness) -> bool:
    """A namesake in the same place is the duplicate that shadows the test. A common title must share some code."""
    if shadows(old, new):
        return False
    if likeness.names(old.outline)[old.name] > 1 and old.outline.path == new.outline.path:
        return False
    is_telling = " " not in old.name or len(old.name) > _TELLING_TITLE or new.parent is not None
    return is_telling or not likeness.words(old).isdisjoint(likeness.words(new))


def _is_dissolved(old: Case, successors: dict[Case, Case | None]) -> bool:
    """Whether it only held subtests together. Any of them that is gone is reported for itself."""
    subtests = old.outline.subtests.get(old, [])
    if not any(subtest in successors for subtest in subtests):
        return False
    return len(old.body.live) <= sum(len(subtest.body.live) for subtest in subtests)
