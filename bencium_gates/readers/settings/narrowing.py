"""Tells when a list of where tests are gets shorter, or goes."""

from collections.abc import Iterator

from bencium_gates.readers.settings.existing_tests import ExistingTests
from bencium_gates.readers.settings.patterns import covers, is_below, may_match, surely_matches
from bencium_gates.readers.settings.selection import Selection

_MAX_ENTRIES = 200
_NOT_OF_FILES = ("python_classes", "python_functions", "includeTestsMatching")
_JS_LISTS = ("testMatch", "include", "spec")
_JEST = ["**/__tests__/**", "**/{*.,}{test,spec}.*"]
_MOCHA = ["test/*.{js,cjs,mjs}"]
# What a runner takes when the option is not set. Without the other options, it takes everything.
_DEFAULTS = {
    "python_files": ["test_*.py", "*_test.py"],
    "python_classes": ["Test*"],
    "python_functions": ["test*"],
    "testMatch": _JEST,
    "testRegex": _JEST,
    "include": ["**/*.{test,spec}.*", "**/{Test*,*Test,*Tests,*TestCase,*IT}.{java,kt,groovy,scala}"],
    "spec": _MOCHA,
    "recursive": _MOCHA,
}


def narrowings(before: list[Selection], after: Selection, is_first: bool, tests: ExistingTests | None) -> Iterator[str]:
    for option, entries in after.inclusions.items():
        if entries != before[0].inclusions.get(option) and _is_narrowed(option, before, after, is_first, tests):
            yield f"{option} narrowed to {' '.join(sorted(entries)) or 'nothing'}"


def _is_narrowed(
    option: str, before: list[Selection], after: Selection, is_first: bool, tests: ExistingTests | None
) -> bool:
    entries = after.inclusions[option]
    former = next(filter(None, (it.inclusions.get(option) for it in _related(before, after.folder))), None)
    looks_narrower = _narrows(former, entries) if former else _starts_narrow(entries, is_first)
    # Within one file, the tests themselves tell a renamed folder from a lost one.
    if tests and (looks_narrower or option in before[0].inclusions):
        return _loses_a_test(option, former or ["*"], _globs(after, option, entries, tests), before[0], tests)
    return looks_narrower


def dropped_lists(before: Selection, heirs: list[Selection], tests: ExistingTests) -> Iterator[str]:
    """The lists that go though the runner's default finds less. `heirs` are the change's new settings."""
    if before.finds_all:
        return
    still_set = {option for heir in _related(heirs, before.folder) for option in heir.inclusions}
    # The list of another runner or folder may have taken over.
    taken = [
        glob for it in heirs for name in _JS_LISTS for glob in _globs(it, name, it.inclusions.get(name, []), tests)
    ]
    for option in sorted(before.inclusions.keys() & _DEFAULTS.keys() - still_set):
        kept = _globs(before, option, _DEFAULTS[option], tests) + taken
        if _loses_a_test(option, before.inclusions[option], kept, before, tests):
            yield f"{option} is no longer set"


def _related(selections: list[Selection], folder: str) -> list[Selection]:
    """A list says where tests are below its own folder, so a sibling package's list is no version of it."""
    return [it for it in selections if covers(it.folder, folder) or covers(folder, it.folder)]


def _globs(selection: Selection, option: str, entries: list[str], tests: ExistingTests) -> list[str]:
    """From the root. Some runners start at the folder of their settings, and some at the package's."""
    if option in _NOT_OF_FILES or not entries:
        return entries
    folders = {selection.folder, tests.package_of(selection.folder)}
    depth = "/**" if option == "python_files" else ""
    return [f"{folder}{depth}/{entry}" for entry in entries[:_MAX_ENTRIES] for folder in folders]


def _loses_a_test(option: str, former: list[str], kept: list[str], before: Selection, tests: ExistingTests) -> bool:
    if option in _NOT_OF_FILES or len(former) > _MAX_ENTRIES:
        return not all(_is_covered(entry, kept) for entry in former)
    lost = [entry for entry in former if not set(_globs(before, option, [entry], tests)).issubset(kept)]
    package = "" if ".." in "".join(lost) else tests.package_of(before.folder)

    def is_lost(now: str, was: str) -> bool:
        was_listed = is_below(package, now) and any(may_match(entry, was or now) for entry in lost)
        return was_listed and not before.surely_ignores(was) and not any(surely_matches(glob, now) for glob in kept)

    return bool(lost) and tests.any_file(is_lost)


def _narrows(old: list[str], new: list[str]) -> bool:
    """An entry that gives way to an unrelated one is taken for a folder or extension that was renamed."""
    lost = [entry for entry in sorted(set(old) - set(new))[:_MAX_ENTRIES] if not _is_covered(entry, new)]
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
