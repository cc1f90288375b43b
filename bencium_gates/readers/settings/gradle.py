"""The `test` task of Gradle build scripts. We have no grammar for Groovy or Kotlin, so it is read as tokens."""

import re
from collections.abc import Iterator
from itertools import takewhile

from bencium_gates.readers.manifests.gradle import without_comments
from bencium_gates.readers.settings import jacoco
from bencium_gates.readers.settings.selection import Selection

_TOKEN = re.compile(r""""(?:[^"\\\n]++|\\.)*+"?|'(?:[^'\\\n]++|\\.)*+'?|\w++|[=!<>]=++|[^\s"']""")
_FILTERS = ("excludeTags", "excludeCategories", "excludeGroups", "includeTags", "includeCategories")
_SWITCHES = (("enabled", "false"), ("isEnabled", "false"), ("onlyIf", "false"))
_LENIENCIES = (("ignoreFailures", "true"), ("setIgnoreFailures", "true"))
_FILLERS = ("(", ")", "<", ">", ".", ":", "configureEach", "class")


def read(name: str, text: str, selection: Selection) -> None:
    selection.finds_all = True
    code = without_comments(text)
    jacoco.read_gradle(code, selection)
    for option, following in _test_options(_TOKEN.findall(code)):
        if (option, *following[:1]) in _LENIENCIES:
            selection.leniencies.add("ignoreFailures true")
        if (option, *following[:1]) in _SWITCHES:
            selection.switch_off(f"{option} {following[0]}")
        for string in takewhile(lambda token: token[0] in "\"'", following):
            if option in ("exclude", "excludeTestsMatching"):
                selection.ignore(option, string[1:-1], is_path=option == "exclude")
            elif option in _FILTERS:
                selection.filter(f"{option} {string[1:-1]}")
            elif option in ("include", "includeTestsMatching"):
                selection.include(option, [string[1:-1]])


def _test_options(tokens: list[str]) -> Iterator[tuple[str, list[str]]]:
    """Each token inside the test task's block or after `test.`, with the tokens that may be its arguments."""
    depth = 0  # of braces, from the task's block
    for index, token in enumerate(tokens):
        if token == "{" and (depth or _names_test_task(tokens[max(0, index - 7) : index])):
            depth += 1
        elif token == "}":
            depth = max(0, depth - 1)
        elif depth or tokens[index - 2 : index] == ["test", "."]:
            yield token, [part for part in tokens[index + 1 : index + 40] if part not in "(){=,"]


def _names_test_task(before: list[str]) -> bool:
    """Whether the tokens before a block are `test`, `named("test")` or `withType(Test)`. A new task is not one."""
    words = [token.strip("\"'") for token in before if token not in _FILLERS]
    return words[-1:] == ["test"] or words[-2:] == ["withType", "Test"]
