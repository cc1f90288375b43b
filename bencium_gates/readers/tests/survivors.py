"""Judges a test against the one that takes its place: is it newly skipped, or can it no longer fail?"""

import re
from collections.abc import Iterable

from bencium_gates.readers.tests.body import UNREAD, Assertion, unformatted
from bencium_gates.readers.tests.dialect import Skip
from bencium_gates.readers.tests.outline import Case, Function, Outline, grouped

# A function that we cannot see may hold the assertions, if a test newly calls it and its name says so.
_CHECKING_WORDS = ("check", "verif", "valid", "ensure", "expect", "compar", "should", "must", "match", "test", "equal")
_MAX_HELPERS = 50


class Helpers:
    """The functions that tests may call, on one side of a change."""

    def __init__(self, outlines: Iterable[Outline]) -> None:
        self._anywhere = {name: functions for outline in outlines for name, functions in outline.helpers.items()}
        self.unread: set[str] = set()  # the paths of tests whose assertions could not all be seen

    def named(self, name: str, caller: Case) -> list[Function]:
        return (caller.outline.helpers.get(name) or self._anywhere.get(name, []))[:_MAX_HELPERS]

    def is_any_named_in(self, case: Case) -> bool:
        """Much cheaper than finding out what a test calls."""
        return not self._anywhere.keys().isdisjoint(re.findall(r"[\w$]+", case.text.decode(errors="replace")))

    def reached_from(self, case: Case) -> list[Function]:
        """The test, and the helpers that it calls, directly or not."""
        reached: list[Function] = [case]
        seen: set[str] = set()
        for function in reached:
            names = function.body.calls.union(name for name, _ in function.body.live) - seen
            seen |= names
            for name in sorted(names):
                reached += self.named(name, case)[: _MAX_HELPERS - len(reached)]
        return reached

    def assertions(self, case: Case) -> tuple[list[Assertion], list[str]]:
        """The live and the inert assertions that a test reaches. A helper counts for what it holds, not its name."""
        live, inert = [Assertion("", unformatted(case.whole[0].text or b""))] * case.expects_failure, []
        for function in self.reached_from(case):
            live += [one for one in function.body.live if one.name == function.name or not self._is_hollow(one, case)]
            inert += function.body.inert
            if UNREAD in function.body.skips:
                self.unread.add(case.outline.path)
        return live, inert

    def _is_hollow(self, assertion: Assertion, caller: Case) -> bool:
        bodies = [function.body for function in self.named(assertion.name, caller)]
        return bool(bodies) and not any(body.live or body.calls or body.ways_to_fail for body in bodies)


def spellings(assertions: list[Assertion]) -> set[bytes]:
    return {assertion.spelling for assertion in assertions}


def new_skip(old: Case, new: Case) -> str | None:
    if new.focused and not old.focused:
        return "marked only, so other tests do not run"
    has_moved, is_edited = old.qualified != new.qualified, old.text != new.text
    before, after = old.skips, new.skips
    if has_moved or is_edited:
        after += _skips_within(new, has_moved)
        before += _skips_within(old, has_moved) if after else ()
    if added := after and _added(before, after):
        return f"skipped by {added.spelling}"
    is_row_skipped = is_edited and new.dialect.skips_old_row(old.whole, new.whole)
    return "a row of its table is skipped" if is_row_skipped else None


def _skips_within(case: Case, with_parents: bool) -> tuple[Skip, ...]:
    """A skip in a parent is the parent's finding, unless the test has just moved under it."""
    inherited = _skips_within(case.parent, with_parents) if with_parents and case.parent else ()
    return (*case.own_skips(), *inherited)


def _added(before: tuple[Skip, ...], after: tuple[Skip, ...]) -> Skip | None:
    """A condition may be reworded, so a skip is new only if it always applies or there are more than there were."""
    if any(skip.always for skip in before):
        return None
    added = [skip for skip in after if skip.always]
    if not added and len(after) > len(before):
        added = sorted(after, key=set(before).__contains__)
    return added[0] if added else None


def lost_assertions(old: Case, new: Case, before: Helpers, after: Helpers) -> str | None:
    new_live, new_inert = after.assertions(new)
    if new_live and not new_inert:
        return None
    old_live, old_inert = before.assertions(old)
    has_lost_one = len(new_live) < len(old_live) or not spellings(old_live) <= spellings(new_live)
    if len(new_inert) > len(old_inert) and has_lost_one:
        return f"an assertion {min(new_inert, key=set(old_inert).__contains__)}"
    if old_live and not new_live and not _delegates(old, new, after):
        return "it has no assertion left"
    return None


def _delegates(old: Case, new: Case, after: Helpers) -> bool:
    """Whether the test has a new way to fail that is not spelt as an assertion."""
    for function in after.reached_from(new):
        unseen = (name.lower() for name in function.body.calls - old.body.calls if not after.named(name, new))
        if any(word in name for name in unseen for word in _CHECKING_WORDS):
            return True
        if function.body.ways_to_fail > old.body.ways_to_fail:
            return True
    return False


def has_weakened_helper(old: Outline, new: Outline) -> bool:
    """Whether a helper changed and holds fewer assertions, so that even an untouched test may have lost its own."""
    for name, functions in old.helpers.items():
        successors = new.helpers.get(name, functions)
        had, has = _unmatched(functions, successors), _unmatched(successors, functions)
        if (count := _count(had)) and _count(has) < count:
            return True
    return False


def _unmatched(functions: list[Function], others: list[Function]) -> list[Function]:
    alike = grouped(others, lambda other: other.text)
    return [function for function in functions if not (alike.get(function.text) and alike[function.text].pop())]


def _count(functions: list[Function]) -> int:
    return sum(len(function.body.live) for function in functions)
