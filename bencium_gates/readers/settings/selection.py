"""What one file of test settings says about which tests run.

Descriptions are the subjects of users' waivers, so their wording cannot change.
"""

import re
from typing import NamedTuple

from bencium_gates.readers.text import resolve

_NOT_TESTS = re.compile(
    r"node_modules|\b(?:dist|build|out|target|coverage|docs?|examples?|fixtures?|testdata|vendor|venv|env|tmp|cache|git|"
    r"tox|nox|hypothesis|next|idea|output|temp|worktrees|eggs?|__pycache__|setup\.py|migrations|scripts)\b|\.config\."
)
_TEST_FILE = re.compile(r"\btest_|_test\b|\w\.(?:test|spec)\b|\wTest|::")


class Exclusion(NamedTuple):
    is_aimed: bool  # at particular tests or at all, and not at a category
    pattern: str = ""  # if it leaves out files: a path, glob or regex, behind the folder of the settings


class Selection:
    def __init__(self, folder: str) -> None:
        self.folder = folder
        self.is_any_file_a_test = False  # with doctests, or where other settings name the tests
        self.exclusions: dict[str, Exclusion] = {}  # by description
        self.inclusions: dict[str, list[str]] = {}  # each option that lists where tests are, and its entries

    def switch_off(self, description: str) -> None:
        self.exclusions[description] = Exclusion(is_aimed=True)

    def filter(self, description: str) -> None:
        """A filter by category, which a project's first settings may well have."""
        self.exclusions.setdefault(description, Exclusion(is_aimed=False))

    def ignore(self, option: str, pattern: str, is_path: bool = True) -> None:
        pattern = _plain(pattern)
        names_tests = bool(_TEST_FILE.search(pattern))
        if pattern.strip(".*") and (names_tests or not _NOT_TESTS.search(pattern)):
            is_aimed = names_tests or pattern.strip("/*") in ("test", "tests")
            place = resolve(self.folder, pattern.lstrip("/")) if is_path else None
            self.exclusions[f"{option} {pattern}"] = Exclusion(is_aimed, place or "")

    def include(self, option: str, patterns: list[str]) -> None:
        self.inclusions.setdefault(option, []).extend(map(_plain, patterns))


def _plain(pattern: str) -> str:
    return pattern.removeprefix("<rootDir>/").removeprefix("./").rstrip("/")
