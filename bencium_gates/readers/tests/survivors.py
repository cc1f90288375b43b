"""Judges a test against the one that takes its place: is it newly skipped, or can it no longer fail?"""

from __future__ import annotations

from bencium_gates.readers.tests.expressions import pair_up

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from bencium_gates.readers.tests.body import Skip
    from bencium_gates.readers.tests.outline import Case, Function, Outline

# A function that we cannot see may hold the assertions, if a test newly calls it and its name says so.
_CHECKING_WORDS = ("check", "verif", "valid", "ensure", "expect", "compar", "should", "must", "match", "test", "equal")
_RUST_CHECKS = ("unwrap", "unwrap_err")
_MAX_HELPERS = 50


class Helpers:
    """The functions that tests may call, on one side of a change."""

    __slots__ = ("_anywhere",)

    def __init__(self, outlines: Iterable[Outline]) -> None:
        self._anywhere = {name: functions for outline in outlines for name, functions in outline.helpers.items()}

    def named(self, name: str, caller: Case) -> list[Function]:
        return caller.outline.helpers.get(name) or self._anywhere.get(name, [])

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

    def assertions(self, case: Case) -> tuple[list[str], list[str]]:
        """The live and the inert assertions that a test reaches. A helper counts for what it holds, not its name."""
        live, inert = ["an expected failure"] * case.expects_failure, []
        for function in self.reached_from(case):
            live += [
                text for name, text in function.body.live if name == function.name or not self._is_hollow(name, case)
            ]
            inert += function.body.inert
        return live, inert

    def _is_hollow(self, name: str, caller: Case) -> bool:
        functions = self.named(name, caller)[:_MAX_HELPERS]
        return bool(functions) and not any(f.body.live or f.body.calls or "throw" in f.tokens for f in functions)


def new_skip(old: Case, new: Case) -> str | None:
    if new.focused and not old.focused:
        return "marked only, so other tests do not run"
    before, after = old.skips, new.skips
    if old.text != new.text and (after or new.body.skips):
        before, after = before + old.body.skips, after + new.body.skips
    if before and any(always for _, always in before):
        return None
    added: list[Skip] = [skip for skip in after if skip[1]]
    if not added and len(after) > len(before):
        added = [skip for skip in after if skip not in before] or after
    if added:
        return f"skipped by {added[0][0]}"
    return "a row of its table is skipped" if _skips_old_row(old, new) else None


def _skips_old_row(old: Case, new: Case) -> bool:
    """Whether `pytest.param(..., marks=skip)` was put round a row that used to run."""
    if "marks" not in new.head or old.head == new.head:
        return False
    old_tokens = old.source.tokens(old.start, old.body_start)
    old_table = f" {' '.join(old_tokens)} "
    rows = _skipped_rows(new.source.tokens(new.start, new.body_start)) - _skipped_rows(old_tokens)
    return any(f" {row} " in old_table for row in sorted(rows)[:_MAX_HELPERS])


def _skipped_rows(tokens: list[str]) -> set[str]:
    rows = set()
    for opening, closing in pair_up(tokens).items():
        if tokens[opening - 1] == "param":
            values, _, marks = " ".join(tokens[opening + 1 : min(closing, opening + 200)]).partition(" , marks = ")
            if "skip" in marks or "xfail" in marks:
                rows.add(values.partition(" , id = ")[0])
    return rows


def lost_assertions(old: Case, new: Case, before: Helpers, after: Helpers) -> str | None:
    new_live, new_inert = after.assertions(new)
    if new_live and not new_inert:
        return None
    old_live, old_inert = before.assertions(old)
    if len(new_inert) > len(old_inert) and (len(new_live) < len(old_live) or not set(old_live) <= set(new_live)):
        reasons = [reason for reason in new_inert if reason not in old_inert] or new_inert
        return f"an assertion {reasons[0]}"
    if old_live and not new_live and not _delegates(old, new, after):
        return "it has no assertion left"
    return None


def _delegates(old: Case, new: Case, after: Helpers) -> bool:
    """Whether the test has a new way to fail that is not spelt as an assertion."""
    for function in after.reached_from(new):
        tokens = function.tokens
        if _ways_to_fail(tokens) > _ways_to_fail(old.tokens):
            return True
        calls = {name for name in function.body.calls - old.body.calls if not after.named(name, new)}
        if any(name in _RUST_CHECKS or any(word in name.lower() for word in _CHECKING_WORDS) for name in calls):
            return True
        if any(name in calls and tokens[at + 1 : at + 4] == ["(", "t", ","] for at, name in enumerate(tokens)):
            return True  # in Go, whatever is handed `t` can fail the test
    return False


def _ways_to_fail(tokens: list[str]) -> int:
    """Raised errors, and errors that are handed to the runner's callback."""
    code = " ".join(tokens)
    return tokens.count("raise") + tokens.count("throw") + code.count(" done ( err") + code.count(" cb ( err")


def weakened_helpers(old: Outline, new: Outline) -> set[str]:
    """Helpers that changed and hold fewer assertions, so that even an untouched test may have lost its own."""
    weakened = set()
    for name, functions in old.helpers.items():
        successors = new.helpers.get(name, functions)
        if [f.text for f in functions] != [f.text for f in successors] and _count(successors) < _count(functions):
            weakened.add(name)
    return weakened


def _count(functions: list[Function]) -> int:
    return sum(len(function.body.live) for function in functions)
