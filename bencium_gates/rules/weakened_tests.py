"""One comparison of a change's tests, from which three rules each take their findings."""

from collections.abc import Iterator
from functools import partial

from bencium_gates.core.change import Change
from bencium_gates.core.finding import Finding, Later, Rule
from bencium_gates.formats.changing_tests import HEADING
from bencium_gates.readers.languages import may_hold_tests
from bencium_gates.readers.tests.compare import Weakening, weakenings
from bencium_gates.rules.hearing import Hearing
from bencium_gates.rules.integrity import integrity_rule

_OR_PLAN = f"or list it under ## {HEADING} in the plan, and have a person approve that at a terminal"


def rule_against(kind: str, headline: str, repair: str) -> Rule:
    def check(hearing: Hearing) -> Iterator[Finding]:
        for one in hearing.once(_compare):
            if one.rule == kind:
                cure = partial(_is_back, hearing.change, one)
                yield Finding(
                    rule,
                    headline,
                    one.path,
                    f"{one.test} ({one.detail})",
                    one.test,
                    (repair, _OR_PLAN),
                    cure,
                    tests=(one.test,),
                )

    rule = integrity_rule(f"integrity/{kind}", check)._replace(plan_lifts="unless relayed")
    return rule


def _compare(hearing: Hearing) -> list[Weakening]:
    found, notes = weakenings(hearing.files(may_hold_tests))
    hearing.change.notes += notes
    hearing.unreadable |= {one.path: one.detail for one in found if one.rule == "unreadable"}
    return found


def _is_back(change: Change, one: Weakening, later: Later) -> bool:
    """Compare the test as it was with every file that could hold it now."""
    since = later.changed_since(change.new)
    holding = partial(_holds_name, change, one.name.encode(errors="replace"), later)
    holders = list(filter(holding, filter(may_hold_tests, since)))
    if not holders:
        return False
    holders += filter(holding, filter(may_hold_tests, change.deltas))
    span = _span(change, later, one.path, *holders)

    def still_weakened() -> set[tuple[str, str]]:
        return {(w.path, w.test) for w in weakenings({path: span.sides(path) for path in span.deltas})[0]}

    return later.tree.derived((change.old, *span.deltas), still_weakened).isdisjoint(
        {(one.path, one.test), (one.path, "")}
    )


def _holds_name(change: Change, name: bytes, later: Later, path: str) -> bool:
    return name in (Change(change.old, later.tree, {path: (None, later.tree.entry(path))}).sides(path)[1] or b"")


def _span(change: Change, later: Later, *paths: str) -> Change:
    return Change(change.old, later.tree, {path: (change.old.entry(path), later.tree.entry(path)) for path in paths})
