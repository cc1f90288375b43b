"""What one file of test settings says about which tests run."""

from __future__ import annotations

import re

_NOT_TESTS = re.compile(
    r"node_modules|\b(?:dist|build|out|target|coverage|docs?|examples?|fixtures?|testdata|vendor|venv|env|tmp|cache|git|"
    r"tox|nox|hypothesis|next|idea|output|temp|worktrees|eggs?|__pycache__|setup\.py|migrations|scripts)\b|\.config\."
)
_TEST_FILE = re.compile(r"\btest_|_test\b|\w\.(?:test|spec)\b|\wTest|::")
_ARGUMENT = re.compile(r"""(?:[^\s"']++|"[^"]*+"|'[^']*+')++""")


class Selection:
    __slots__ = ("exclusions", "inclusions")

    def __init__(self) -> None:
        self.exclusions: dict[str, bool] = {}  # each description, and whether it is aimed at particular tests or all
        self.inclusions: dict[str, list[str]] = {}  # each option that lists where tests are, and its entries

    def switch_off(self, description: str) -> None:
        self.exclusions[description] = True

    def filter(self, option: str, value: str) -> None:
        """A filter by category, which a project's first settings may well have."""
        self.exclusions.setdefault(f"{option} {value}", False)

    def ignore(self, option: str, pattern: str) -> None:
        pattern = pattern.removeprefix("<rootDir>/").removeprefix("./").rstrip("/")
        names_tests = bool(_TEST_FILE.search(pattern))
        if pattern.strip(".*") and (names_tests or not _NOT_TESTS.search(pattern)):
            self.exclusions[f"{option} {pattern}"] = names_tests or pattern.strip("/*") in ("test", "tests")

    def include(self, option: str, patterns: list[str]) -> None:
        entries = self.inclusions.setdefault(option, [])
        entries += [pattern.removeprefix("<rootDir>/").removeprefix("./").rstrip("/") for pattern in patterns]


def split_command(command: str) -> list[str]:
    """Like `shlex.split`, but an unclosed quote is no error."""
    return [re.sub(r""""([^"]*)"|'([^']*)'""", r"\1\2", word) for word in _ARGUMENT.findall(command)]


def options_in(arguments: list[str]) -> list[tuple[str, str]]:
    """Each option of a command line, with the value that it would have if it takes one."""
    options = []
    for argument, following in zip(arguments, [*arguments[1:], ""], strict=False):
        if argument.startswith("--"):
            option, equals, value = argument.partition("=")
            options.append((option, value if equals else following))
        elif argument.startswith("-"):
            options.append((argument[:2], argument[2:].removeprefix("=") or following))
    return options


def read_toml(text: str) -> dict[str, object] | None:
    import tomllib

    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError):
        return None


def table_at(table: object, *keys: str) -> dict[str, object]:
    for key in keys:
        table = table.get(key) if isinstance(table, dict) else None
    return table if isinstance(table, dict) else {}
