"""Tells when a change to test settings makes fewer tests run."""

import re
from collections.abc import Callable, Collection, Iterable
from functools import lru_cache
from importlib import import_module
from itertools import chain

from bencium_gates.readers.languages import may_hold_tests
from bencium_gates.readers.paths import runner_configured_by
from bencium_gates.readers.settings.patterns import covers, is_within, matching
from bencium_gates.readers.settings.selection import Exclusion, Selection
from bencium_gates.readers.text import decode, folder_of

_MAX_ENTRIES = 200
_EXAMPLE_FOLDERS = {"example", "examples", "doc", "docs"}
_TEST_LIKE = re.compile(r"(?i)test|spec|e2e|\.feature")


def newly_deselected(
    path: str,
    old: bytes | None,
    new: bytes | None,
    others: Iterable[tuple[str, bytes]] = (),
    old_files: Callable[[], Collection[str]] | None = None,
) -> list[str]:
    """Each way in which `new` deselects more. `others` are the old sides of the change's other settings files.

    `old_files` lists every path that may hold a test from before the change: the old tree's, and those to which the
    change may have moved one. With it, leaving out only other files passes. It is seldom called.
    """
    after = _read(path, new)
    if not after.exclusions and not after.inclusions:
        return []
    before = [_read(path, old), *(_read(*other) for other in others)]
    found = _new_exclusions(before, after, is_first=old is None) | _narrowings(before, after, is_first=old is None)
    if not found or old_files is None:
        return sorted(found)
    tests = _possible_tests(old_files(), [*before, after])
    if _stands_apart(after.folder, tests, is_first=old is None):
        return []
    return sorted(how for how, pattern in found.items() if not pattern or matching(pattern, tests))


@lru_cache(maxsize=64)  # a change to many settings files holds each against all the others
def _read(path: str, data: bytes | None) -> Selection:
    selection = Selection(folder_of(path))
    if data and (runner := runner_configured_by(path)):
        import_module(f"bencium_gates.readers.settings.{runner}").read(path.rpartition("/")[2], decode(data), selection)
    return selection


def _possible_tests(files: Collection[str], selections: list[Selection]) -> set[str]:
    entries = list(chain.from_iterable(entries for it in selections for entries in it.inclusions.values()))
    if len(entries) > _MAX_ENTRIES or any(selection.is_any_file_a_test for selection in selections):
        return set(files)
    tests = {path for path in files if _TEST_LIKE.search(path) or may_hold_tests(path)}
    return tests.union(*(matching(entry, files) for entry in entries))


def _stands_apart(folder: str, tests: set[str], is_first: bool) -> bool:
    """Whether the settings are a new part's, or an example's, and had no test below them."""
    is_example = not _EXAMPLE_FOLDERS.isdisjoint(folder.split("/"))
    return bool(folder) and (is_first or is_example) and not any(path.startswith(f"{folder}/") for path in tests)


def _new_exclusions(before: list[Selection], after: Selection, is_first: bool) -> dict[str, str]:
    """Each description, with the pattern of the files that it leaves out, if it has one."""
    known: dict[str, Exclusion] = {}
    for selection in before:
        known |= selection.exclusions
    ignored = [exclusion.pattern for exclusion in known.values()][:_MAX_ENTRIES]
    return {
        description: pattern
        for description, (is_aimed, pattern) in after.exclusions.items()
        if description not in known and (is_aimed or not is_first)
        if not any(is_within(pattern, wide) for wide in ignored)
    }


def _narrowings(before: list[Selection], after: Selection, is_first: bool) -> dict[str, str]:
    # A list says where tests are below its own folder, so a sibling package's list is no earlier version of it.
    related = [it for it in before if _are_nested(it.folder, after.folder)]
    found = {}
    for option, entries in after.inclusions.items():
        former = next(filter(None, (selection.inclusions.get(option) for selection in related)), None)
        if _narrows(former, entries) if former else _starts_narrow(entries, is_first):
            found[f"{option} narrowed to {' '.join(sorted(entries)) or 'nothing'}"] = ""
    return found


def _are_nested(one: str, other: str) -> bool:
    return covers(one, other) or covers(other, one)


def _narrows(old: list[str], new: list[str]) -> bool:
    """An entry that gives way to an unrelated one is taken for a folder or extension that was renamed."""
    lost = [entry for entry in old[:_MAX_ENTRIES] if not _is_covered(entry, new)]
    gained = [entry for entry in new[:_MAX_ENTRIES] if entry not in old]
    if not lost or not gained:
        return bool(lost)
    return any(_is_covered(entry, lost) for entry in gained) or _names_tests(old) > _names_tests(new)


def _is_covered(entry: str, entries: list[str]) -> bool:
    return any(covers(wide, entry) for wide in entries[:_MAX_ENTRIES])


def _names_tests(entries: list[str]) -> bool:
    return any("test" in entry.lower() or "spec" in entry for entry in entries)


def _starts_narrow(entries: list[str], is_first: bool) -> bool:
    """Whether a list that replaces the runner's default names only single files, or parts of a test folder."""
    are_files = all("." in entry[1:].rpartition("/")[2] and not set(entry) & set("*$") for entry in entries)
    are_parts = all(entry.startswith(("test/", "tests/")) and entry.partition("/")[2][:1] != "*" for entry in entries)
    return are_files or (are_parts and not is_first)
