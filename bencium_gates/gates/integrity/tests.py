"""Tests that went, were skipped, stopped asserting or were deselected."""

from __future__ import annotations

from functools import partial

from bencium_gates.gates.integrity import lowered
from bencium_gates.model import Change, Finding, Later, Tree
from bencium_gates.readers import languages

TYPE_CHECKING = False
if TYPE_CHECKING:
    from bencium_gates.readers.tests.compare import Weakening

_WORDING = {
    "test-removed": ("a test is removed, and nothing takes its place", "put the test back, and fix the code"),
    "test-skipped": ("a test no longer runs", "let the test run, and fix the code"),
    "assertion-weakened": ("a test no longer checks anything", "put its assertions back, and fix the code"),
}


def findings(change: Change) -> list[Finding]:
    return _weakened(change) + _deselected(change)


def _weakened(change: Change) -> list[Finding]:
    files = {path: change.sides(path) for path in change.deltas if languages.may_hold_tests(path)}
    if not any(old for old, _ in files.values()):
        return []
    from bencium_gates.readers.tests.compare import weakenings

    weakened, notes = weakenings(files)
    change.notes += notes
    found = []
    for one in weakened:
        headline, repair = _WORDING[one.rule]
        found.append(lowered(one.rule, headline, one.path, f"{one.test} ({one.detail})", one.test, repair))
        found[-1].cured = partial(_is_back, change.old, change.new, list(files), one)
    return found


def _is_back(before: Tree, after: Tree, paths: list[str], one: Weakening, later: Later) -> bool:
    """Compare the test as it was with every file that could hold it now."""
    from bencium_gates.readers.tests.compare import weakenings

    since = later.changed_since(after)
    if not any(map(languages.may_hold_tests, since)):
        return False
    candidates = [path for path in (*paths, *since) if languages.may_hold_tests(path)]
    span = Change(before, later.tree, {path: (before.entry(path), later.tree.entry(path)) for path in candidates})
    holders = [path for path in span.deltas if one.name.encode(errors="replace") in (span.new_side(path) or b"")]
    if not any(path in since for path in holders):
        return False
    files = {path: span.sides(path) for path in (one.path, *holders)}
    still = later.tree.derived((id(before), *files), lambda: {(w.path, w.test) for w in weakenings(files)[0]})
    return (one.path, one.test) not in still


def _deselected(change: Change) -> list[Finding]:
    files = {path: change.sides(path) for path in change.deltas if languages.is_test_settings(path)}
    if not files:
        return []
    from bencium_gates.readers.settings.compare import newly_deselected

    return [
        lowered("check-weakened", "test settings deselect more", path, how, how, "let those tests run")
        for path, (old, new) in files.items()
        for how in newly_deselected(path, old, new, [(p, was) for p, (was, _) in files.items() if p != path and was])
    ]
