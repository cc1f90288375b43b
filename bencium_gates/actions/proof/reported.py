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


def _todos() -> list[str]:
    """jest-junit writes `test.todo` exactly like a pass."""
    paths = ask("grep", "-lzE", r"\.todo\b", "--", "*.[jt]s", "*.[jt]sx", "*.[cm][jt]s").split("\0")
    tests = [test for path in filter(is_test_file, paths) for test in _tests_in(path)]
    return [test.qualified for test in tests if any(skip.spelling == "todo" for skip in test.skips)]


def _tests_in(path: str) -> list[Case]:
    return read_outline(path, read_file(path, MAX_USER_FILE_BYTES)).cases
