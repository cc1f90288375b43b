"""The entries under a plan's `## Tests that change`: a file or `file::name`, and a reason."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from bencium_gates.formats.text import as_code, tidy

HEADING = "Tests that change"
_NO_ENTRY = ("none", "n/a", "nothing", "no tests")


class ChangingTest(NamedTuple):
    test: str
    why: str

    @property
    def path(self) -> str:
        return self.test.partition("::")[0]

    def problem(self) -> str | None:
        if self.path.endswith("/") or re.search(r"[*?]|\{.*,.*\}", self.path):
            return f"## {HEADING} takes files, and {self.path!r} is a folder or a pattern"
        if not re.search(r"\w", self.why) or self.why.strip("<>.").lower() in ("why", "todo", "tbd"):
            return f"## {HEADING} gives no reason for {self.test!r}"
        return None


def parse_entries(bullets: Iterable[str]) -> list[ChangingTest]:
    entries = []
    for bullet in (tidy(text) for text in bullets if text.strip("*_. ").lower() not in _NO_ENTRY):
        parts = re.match(r"(`+) ?(.+?) ?\1(?!`)(.*)", bullet) or re.match(
            r"()(.+?)((?:(?<!:): | [-\u2013\u2014(]).*|$)", bullet
        )
        if parts:
            entries.append(ChangingTest(parts[2].removeprefix("./"), parts[3].strip(" :-\u2013\u2014")))
    return entries


def entry_line(path: str, test: str = "") -> str:
    return f"- {as_code(f'{path}::{test}' if test else path)}: <why>"


def lets_change(entries: Iterable[str], path: str, tests: Iterable[str]) -> bool:
    """Whether these list the file, or else each of these tests in it, by its own name or by a suite's."""
    listed = [name for file, _, name in (entry.partition("::") for entry in entries) if file == tidy(path)]
    named = [any(_spelled(name) in _spelled(test) for name in listed) for test in tests]
    return "" in listed or (bool(named) and all(named))


def _spelled(name: str) -> str:
    """Python's and JavaScript's ways to join a suite and a test are one, and only whole parts can match."""
    return "\0" + re.sub(r"::| > ", "\0", tidy(name)) + "\0"
