"""What one file of test settings says about which tests run, and about what counts as a pass.

Descriptions are the subjects of users' waivers, so their wording cannot change.
"""

import re
from typing import NamedTuple

from bencium_gates.readers.settings.patterns import surely_matches
from bencium_gates.readers.text import resolve

_NOT_TESTS = re.compile(
    r"node_modules|\b(?:dist|build|out|target|coverage|docs?|examples?|fixtures?|testdata|vendor|venv|env|tmp|cache|git|"
    r"tox|nox|hypothesis|next|idea|output|temp|worktrees|eggs?|__pycache__|setup\.py|migrations|scripts)\b|\.config\."
)
_TEST_FILE = re.compile(r"\btest_|_test\b|\w\.(?:test|spec)\b|\wTest|::")
_NUMBER = re.compile(r"-?\d{0,9}\.?\d{1,9}")

MEASURING, CHECKING = "measuring coverage", "check-coverage"  # switches without which a floor does nothing


class Exclusion(NamedTuple):
    description: str
    is_aimed: bool  # at particular tests or at all, and not at a category
    pattern: str = ""  # if it leaves out files: a path, glob or regex
    place: str = ""  # the same, behind the folder of the settings
    gate: str = ""  # the marker, "not marker" or "--option" without which it leaves out nothing


class Floor(NamedTuple):
    name: str
    height: float | None  # higher is stricter; None for a switch
    tool: str


class Selection:
    def __init__(self, folder: str) -> None:
        self.folder = folder
        self.exclusions: set[Exclusion] = set()
        self.inclusions: dict[str, list[str]] = {}  # each option that lists where tests are, and its entries
        self.finds_all = False  # whether the runner takes every test when it is given no list
        self.projects: list[tuple[list[str], list[str]]] = []  # what each of Vitest's includes and excludes
        self.arguments: list[str] = []  # what pytest is always given
        self.leniencies: set[str] = set()  # ways in which a failure becomes a pass
        self.floors: set[Floor] = set()
        self.claims: set[str] = set()  # tools that, having found this file, read no other

    def surely_ignores(self, path: str) -> bool:
        """Never among projects: what one of them excludes, another may run."""
        return (
            bool(path)
            and not self.projects
            and any(surely_matches(it.place, path) for it in self.exclusions if it.place)
        )

    def switch_off(self, description: str, gate: str = "") -> None:
        self.exclusions.add(Exclusion(description, is_aimed=True, gate=gate))

    def switch_off_folder(self, description: str, gate: str = "") -> None:
        self.exclusions.add(Exclusion(description, is_aimed=True, pattern=f"{self.folder}/*", gate=gate))

    def filter(self, description: str, gate: str = "") -> None:
        """A filter by category, which a project's first settings may well have."""
        self.exclusions.add(Exclusion(description, is_aimed=False, gate=gate))

    def ignore(self, option: str, pattern: str, is_path: bool = True) -> None:
        pattern = _plain(pattern)
        names_tests = bool(_TEST_FILE.search(pattern))
        if pattern.strip(".*") and (names_tests or not _NOT_TESTS.search(pattern)):
            is_aimed = names_tests or pattern.strip("/*") in ("test", "tests")
            files = pattern.removeprefix("!" * (option in self.inclusions)) if is_path else ""  # "!" in a list of tests
            place = files and resolve(self.folder, files.lstrip("/"))
            self.exclusions.add(Exclusion(f"{option} {pattern}", is_aimed, files, place or ""))

    def include(self, option: str, patterns: list[str]) -> None:
        self.inclusions.setdefault(option, []).extend(map(_plain, patterns))

    def demand(self, switch: str, tool: str = "") -> None:
        self.floors.add(Floor(switch, None, tool))

    def floor(self, name: str, number: str, tool: str = "") -> None:
        """A negative number is the most that may be missed, which is no percentage."""
        if _NUMBER.fullmatch(number):
            self.floors.add(Floor(f"{name} missed" if number.startswith("-") else name, float(number), tool))


def _plain(pattern: str) -> str:
    return pattern.removeprefix("<rootDir>/").removeprefix("./").rstrip("/")
