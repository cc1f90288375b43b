"""Reads the settings of Jest, Vitest, Mocha and AVA. JSON is read as the JavaScript that it is."""

from __future__ import annotations

import re

from bencium_gates.readers.settings.selection import options_in, split_command
from bencium_gates.readers.tests.expressions import pair_up
from bencium_gates.readers.tests.source import Source

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from bencium_gates.readers.settings.selection import Selection

_IGNORES = ("testPathIgnorePatterns", "modulePathIgnorePatterns", "exclude", "ignore")
_NAME_FILTERS = ("testNamePattern", "grep", "fgrep")
_LISTS = ("testMatch", "testRegex", "roots", "include", "spec")
_SHORT_OPTIONS = {"-t": "testNamePattern", "-g": "grep", "-f": "fgrep"}
_RUNS_NOTHING = ("--listTests", "--dry-run")
_OTHER_CONCERNS = (
    "coverage",
    "deps",
    "typecheck",
    "benchmark",
    "server",
    "css",
    "optimizeDeps",
    "transform",
    "globals",
)
_RUNNER = re.compile(r"\b(?:jest|vitest|_?mocha)\b([^&|;]*)")


def read(name: str, text: str, selection: Selection) -> None:
    if name == "mocha.opts":
        _read_command(text, selection)
    elif name.endswith((".yml", ".yaml")):
        for option, values in _yaml_options(text).items():
            _apply(option, values, selection)
    else:
        for parents, option, values in _properties(text):
            if name == "package.json" and (parents, option) == (["scripts"], "test"):
                for command in _RUNNER.findall(" ".join(values)):
                    _read_command(command, selection)
            elif _is_about_tests(name, parents):
                _apply(option, values, selection)


def _is_about_tests(name: str, parents: list[str]) -> bool:
    if any(parent in _OTHER_CONCERNS for parent in parents):
        return False
    if name == "package.json":
        return parents[:1] in (["jest"], ["mocha"])
    return parents[-1:] == ["test"] or not name.startswith("vite")


def _apply(option: str, values: list[str], selection: Selection) -> None:
    if option in _LISTS and values:
        selection.include(option, [value for value in values if value[:1] != "!"])
    for value in values:
        if option in _IGNORES or (option in _LISTS and value[:1] == "!"):
            selection.ignore(option, value)
        elif option in _NAME_FILTERS:
            selection.switch_off(f"{option} {value}")


def _read_command(command: str, selection: Selection) -> None:
    for option, value in options_in(split_command(command.replace('\\"', '"'))):
        if option in _RUNS_NOTHING:
            selection.switch_off(option)
        else:
            _apply(_SHORT_OPTIONS.get(option, option.lstrip("-")), [value], selection)


def _properties(text: str) -> Iterator[tuple[list[str], str, list[str]]]:
    """(The keys of the enclosing objects, key, the strings in its value) of each property that holds strings."""
    source = Source(text, "javascript")
    tokens = source.tokens(0, len(source.mask))
    partners = pair_up(tokens)
    parents: list[tuple[str, int]] = []
    for index, (key, colon, value) in enumerate(zip(tokens, tokens[1:], tokens[2:], strict=False)):
        if colon != ":":
            continue
        while parents and parents[-1][1] < index:
            parents.pop()
        key = key.lstrip('"')
        end = partners.get(index + 2, index + 3)
        if value == "{" or tokens[index + 2 : index + 4] == ["[", "{"]:
            parents.append((key, end))
        elif len(parents) < 10:
            strings = [token[1:] for token in tokens[index + 2 : min(end, index + 2000)] if token[0] == '"']
            yield [parent for parent, _ in parents], key, strings


def _yaml_options(text: str) -> dict[str, list[str]]:
    options: dict[str, list[str]] = {}
    values: list[str] = []
    for line in text.split("\n"):
        line = f" {line}".partition(" #")[0].strip()
        if key := re.match(r"([\w-]++):", line):
            values, line = options.setdefault(key[1], []), line[key.end() :].strip()
        parts = line[1:-1].split(",") if line.startswith("[") else [line.removeprefix("- ")]
        values += [value for part in parts if (value := part.strip(" '\""))]
    return options
