"""Corrects what some runners report as a pass, from what the test files themselves say."""

import os

from bencium_gates.core.errors import MAX_USER_FILE_BYTES
from bencium_gates.formats.junit import Reported, named
from bencium_gates.git.disk import read_file
from bencium_gates.git.process import ask
from bencium_gates.readers.languages import is_test_file, language_of
from bencium_gates.readers.tests.outline import Case
from bencium_gates.readers.tests.reading import read_outline


def corrected(cases: list[Reported]) -> list[Reported]:
    todos = _todos() if cases else []
    return [case._replace(status=_status(case, todos)) if case.status == "passed" else case for case in cases]


def _status(case: Reported, todos: list[str]) -> str:
    # node:test counts a file that exits before it declares any test as one test that passed.
    if language_of(case.name) == "javascript" and os.path.isfile(case.name) and _tests_in(case.name):
        return "failed"
    return "skipped" if any(named([case], todo) for todo in todos) else "passed"


def called(cases: list[Reported], name: str) -> list[Reported]:
    """Jest joins a test's suites to its title with spaces, so only the test files tell where a title starts."""
    if found := named(cases, name):
        return found
    declared = _javascript_tests("-F", name.rpartition(" > ")[2]) if cases else []
    whole_names = {test.qualified for test in declared if f" > {test.qualified}".endswith(f" > {name}")}
    return [case for whole in whole_names for case in named(cases, whole)]


def _todos() -> list[str]:
    """jest-junit writes `test.todo` exactly like a pass."""
    tests = _javascript_tests("-E", r"\.todo\b")
    return [test.qualified for test in tests if any(skip.spelling == "todo" for skip in test.skips)]


def _javascript_tests(syntax: str, pattern: str) -> list[Case]:
    """Those of the files that hold this pattern."""
    paths = ask("grep", "-lz", syntax, "-e", pattern, "--", "*.[jt]s", "*.[jt]sx", "*.[cm][jt]s").split("\0")
    return [test for path in filter(is_test_file, paths) for test in _tests_in(path)]


def _tests_in(path: str) -> list[Case]:
    return read_outline(path, read_file(path, MAX_USER_FILE_BYTES)).cases
