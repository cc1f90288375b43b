"""Tells when a change to test settings makes fewer tests run, or forgives their failure."""

import re
from collections.abc import Iterable, Iterator

from bencium_gates.core.tree import Tree
from bencium_gates.readers.paths.names import is_foreign
from bencium_gates.readers.settings.existing_tests import ExistingTests
from bencium_gates.readers.settings.narrowing import narrowings
from bencium_gates.readers.settings.patterns import is_below, is_within, may_match, surely_matches
from bencium_gates.readers.settings.reading import content, read_settings
from bencium_gates.readers.settings.selection import Exclusion, Selection

_MAX_ENTRIES = 200
_EXAMPLE_FOLDERS = {"example", "examples", "doc", "docs"}

Others = Iterable[tuple[str, bytes]]  # the old sides of the change's other settings files


def newly_deselected(
    path: str, old: bytes | None, new: bytes | None, others: Others = (), tests: ExistingTests | None = None
) -> list[str]:
    """Each way in which `new` deselects more. With `tests`, leaving out none of them passes."""
    after = read_settings(path, new)
    if not after.exclusions and not after.inclusions:
        return []
    before, is_first = _read_all(path, old, others), old is None
    found = set(narrowings(before, after, is_first, tests))
    for exclusion in _new_exclusions(before, after, is_first):
        if tests is None or _leaves_out_a_test(exclusion, before[0], after, tests):
            found.add(exclusion.description)
    return [] if found and tests and _stands_apart(after.folder, tests, is_first) else sorted(found)


def newly_forgiven(path: str, old: bytes | None, new: bytes | None, others: Others, tests: ExistingTests) -> list[str]:
    """Each new way in which a failure becomes a pass."""
    after = read_settings(path, new)
    found = after.leniencies and after.leniencies.difference(*(it.leniencies for it in _read_all(path, old, others)))
    suite = re.sub(r"(?<![^/])(tests?)/.*", r"\1", after.folder)  # a hook anywhere in it can end the whole run well
    return [] if found and _stands_apart(suite, tests, old is None or is_foreign(path)) else sorted(found)


def newly_opted_out(before: Selection, after: Selection, tree: Tree) -> Iterator[str]:
    """The options that pytest is newly given, and that a conftest.py takes as leave to skip tests."""
    added = set(after.arguments).difference(before.arguments)
    for name in ("conftest.py", "tests/conftest.py", "test/conftest.py") if added else ():
        path = f"{after.folder}/{name}".lstrip("/")
        gates = {it.gate for it in read_settings(path, content(tree, path)).exclusions if it.gate.startswith("--")}
        yield from (f"{option} makes {path} leave tests out" for option in sorted(added & gates))


def _read_all(path: str, old: bytes | None, others: Others) -> list[Selection]:
    return [read_settings(path, old), *(read_settings(*other) for other in others)]


def _stands_apart(folder: str, tests: ExistingTests, is_first: bool) -> bool:
    """Whether the settings are a new part's, or an example's, and had no test below them."""
    is_example = not _EXAMPLE_FOLDERS.isdisjoint(folder.split("/"))
    return bool(folder) and (is_first or is_example) and not tests.any_below(folder)


def _new_exclusions(before: list[Selection], after: Selection, is_first: bool) -> list[Exclusion]:
    known = sorted(exclusion for selection in before for exclusion in selection.exclusions)
    seen = {it.gate or it.description for it in known}  # a skip that moves to another hook keeps its gate

    def is_new(it: Exclusion) -> bool:
        is_covered = any(is_within(it.place, wide.place) for wide in known[:_MAX_ENTRIES])
        return seen.isdisjoint((it.gate, it.description)) and not is_covered

    return [it for it in after.exclusions if (it.is_aimed or not is_first) and is_new(it)]


def _leaves_out_a_test(exclusion: Exclusion, before: Selection, after: Selection, tests: ExistingTests) -> bool:
    if exclusion.gate:
        return tests.any_meets(exclusion.gate)
    if not exclusion.pattern:
        return True
    package = "" if ".." in exclusion.pattern else tests.package_of(after.folder)

    def is_lost(now: str, was: str) -> bool:
        if not is_below(package, now) or not may_match(exclusion.pattern, now):
            return False
        return not before.surely_ignores(was) and not _is_handed_over(now, after)

    return tests.any_file(is_lost)


def _is_handed_over(path: str, after: Selection) -> bool:
    return any(
        any(surely_matches(f"{after.folder}/{glob}", path) for glob in included)
        and not any(may_match(glob, path) for glob in excluded)
        for included, excluded in after.projects
    )
