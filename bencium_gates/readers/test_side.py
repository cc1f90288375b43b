"""The test side of a project: test files, their helpers, fixtures and golden files, and stand-alone runner settings."""

import re

from bencium_gates.readers.languages import in_test_folder, is_named_as_test, is_test_file
from bencium_gates.readers.paths.names import CODE, DOC_FOLDERS, is_test_case, split

_FOLDERS = {
    *("testdata", "test-data", "test_data", "test-fixtures", "test_fixtures", "golden", "goldens"),
    *("__fixtures__", "__mocks__", "__snapshots__"),
}
_ENDINGS = (".snap", ".ambr", ".golden", ".snapshot")
_SETTINGS = (
    *("conftest.py", "pytest.ini", ".pytest.ini", "pytest.toml", ".pytest.toml", ".mocharc.", ".rspec"),
    *("jest.config.", "jest.setup.", "vitest.config.", "vitest.setup.", "vitest.workspace.", "setuptests."),
)
_ABOUT_THE_TESTS = ("readme", "contributing", "changelog", "agents.", "claude.", "license", ".gitignore")
# At the margin of a test file, these can reach every other test in the process.
_SIDE_EFFECT = (
    rb"(?m)^(?:\w+(?:\.\w+|\[.*\])+ *=[^=]|[\w.]*(?:setattr|exit|patch)\b|\S.*\.start\(\)|func (?:TestMain|init)\("
    rb"|pytest_plugins|@.*\b(?:session|package)\b|def setUpModule|before\()"
)


def is_test_side(path: str) -> bool:
    name = split(path)[1]
    if name.startswith(_ABOUT_THE_TESTS) and name.endswith((".md", ".rst", ".txt", ".gitignore")):
        return False
    is_named_so = is_runner_setting(path) or name.endswith(_ENDINGS) or is_test_file(path) or is_test_case(name)
    return is_named_so or _is_among_tests(path)


def _is_among_tests(path: str) -> bool:
    folders, name = split(path)
    if not DOC_FOLDERS.isdisjoint(folders[:1]) or "/src/main/" in f"/{path}":
        return False
    return in_test_folder(path) or not _FOLDERS.isdisjoint(folders) or ("spec" in folders and name.endswith(CODE))


def is_runner_setting(path: str) -> bool:
    return split(path)[1].startswith(_SETTINGS)


def holds_tests(path: str) -> bool:
    """Of a path on the test side: whether it is a file of tests, and not something that they use."""
    folders, name = split(path)
    return is_named_as_test(path) or is_test_case(name) or (folders[-1:] == ["tests"] and name.endswith(".rs"))


def is_helper(path: str) -> bool:
    """Of a path on the test side: whether it is code or settings that tests run with."""
    return is_runner_setting(path) or (path.endswith((*CODE, ".jsx", ".tsx")) and not holds_tests(path))


def may_reach_other_tests(data: bytes) -> bool:
    return re.search(_SIDE_EFFECT, data) is not None
