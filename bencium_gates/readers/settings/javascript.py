"""The options that Jest, Vitest and Mocha share, in objects or on a command line."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from bencium_gates.readers import syntax
from bencium_gates.readers.scripts.shell import arguments, possible_options
from bencium_gates.readers.settings.selection import CHECKING, MEASURING, Selection

_IGNORES = ("testPathIgnorePatterns", "modulePathIgnorePatterns", "exclude", "ignore")
_NAME_FILTERS = ("testNamePattern", "grep", "fgrep")
_LISTS = ("testMatch", "testRegex", "roots", "include", "spec")
_SHORT_OPTIONS = {"-t": "testNamePattern", "-g": "grep", "-f": "fgrep"}
_RUNS_NOTHING = ("--listTests", "--dry-run")
METRICS = ("lines", "statements", "functions", "branches")
_LENIENCIES = (
    *("dangerouslyIgnoreUnhandledErrors", "passOnFailingTestSuite"),
    *("updateSnapshot", "testUpdateSnapshots"),
)
_VALUED = ("testResultsProcessor", "testFailureExitCode")
_REPORTERS = re.compile(r"^(?:\./node_modules/|node_modules/)?jest-[\w-]*(?:junit|sonar|html|reporter|teamcity)[\w-]*$")
_SHORT_SWITCHES = {"u": "updateSnapshot", "update": "updateSnapshot"}
_STRICT = ("forbidOnly", "forbidPending", "failZero", "checkLeaks")
_OTHER_CONCERNS = {
    *("coverage", "deps", "typecheck", "benchmark", "server"),
    *("css", "optimizeDeps", "transform", "globals"),
}
_LITERALS = ("string", "template_string", "regex_pattern")
_DEEPEST = 10


class Setting(NamedTuple):
    parents: tuple[str, ...]  # the keys of the enclosing objects
    holder: int  # the same for the settings of one object
    option: str
    values: list[str]
    scalar: str  # a number, `true` or `false`

    @property
    def text(self) -> str:
        return self.scalar or " ".join(self.values)


def settings_in(name: str, text: str) -> Iterator[Setting]:
    """Each property that holds literals. JSON is read as the JavaScript that it is."""
    grammar = syntax.grammar_of(name)
    root = syntax.parse(text, grammar) if grammar else syntax.parse(f"_ = {text}", "javascript")
    waiting: list[tuple[syntax.Node, tuple[str, ...]]] = [(root, ())]
    while waiting:
        node, parents = waiting.pop()
        for child in node.named_children:
            if child.type != "pair":
                waiting.append((child, parents))
                continue
            key = syntax.text(syntax.field(child, "key")).strip("\"'")
            value = syntax.field(child, "value")
            scalar = (
                syntax.text(value) if value and value.type in ("number", "unary_expression", "true", "false") else ""
            )
            if (values := _strings(value)) or scalar:
                yield Setting(parents, node.id, key, values, scalar)
            if len(parents) < _DEEPEST:
                waiting.append((child, (*parents, key)))


def _strings(value: syntax.Node | None) -> list[str]:
    # `[...] as const` and `[...].concat(more)` start with a literal list.
    while value and value.type in ("as_expression", "satisfies_expression", "call_expression", "member_expression"):
        value = value.named_children[0]
    if value is None or value.type not in ("array", "regex", *_LITERALS):
        return []
    return [
        f"/{syntax.text(node)}/" if node.type == "regex_pattern" else syntax.text(node)[1:-1]
        for node in syntax.descendants(value, *_LITERALS)
    ]


def apply_setting(setting: Setting, selection: Selection, tool: str) -> None:
    read_floor(setting.parents, setting.option, setting.scalar, selection, tool)
    if is_about_tests(setting):
        apply(setting.option, setting.values, selection)
        apply_switch(setting.option, setting.text, selection)


def is_about_tests(setting: Setting) -> bool:
    return _OTHER_CONCERNS.isdisjoint(setting.parents)


def read_floor(parents: tuple[str, ...], option: str, value: str, selection: Selection, tool: str) -> None:
    files = [parent for parent in parents[-1:] if not parent.isalnum()]
    if option in METRICS:
        selection.floor(" of ".join([option, *files]), value, tool)
    elif value != "true":
        return
    elif option in (CHECKING, "checkCoverage"):
        selection.demand(CHECKING, tool)
    elif option == "collectCoverage" or (*parents[-1:], option) == ("coverage", "enabled"):
        selection.demand(MEASURING, tool)
    elif option == "100":
        for metric in METRICS:
            read_floor(parents, metric, "100", selection, tool)
        read_floor((), CHECKING, value, selection, tool)


def apply_switch(option: str, value: str, selection: Selection) -> None:
    option = re.sub(r"-(\w)", lambda match: match[1].upper(), _SHORT_SWITCHES.get(option, option))
    if _forgives(option, value):
        selection.leniencies.add(f"{option} {value}")
    elif value != "true":
        return
    elif option == "passWithNoTests":
        selection.switch_off_folder(option)
    elif option == "recursive":
        selection.include(option, ["test"])
    elif option in _STRICT:
        selection.demand(option)


def _forgives(option: str, value: str) -> bool:
    if option == "testResultsProcessor":
        return not _REPORTERS.search(value)
    return (option, value) == ("testFailureExitCode", "0") or (option in _LENIENCIES and value in ("true", "all"))


def apply(option: str, values: list[str], selection: Selection) -> None:
    if option in _LISTS and values:
        selection.include(option, [value for value in values if not value.startswith("!")])
    for value in values:
        if option in _IGNORES or (option in _LISTS and value.startswith("!")):
            selection.ignore(option, value)
        elif option in _NAME_FILTERS:
            selection.switch_off(f"{option} {value}")


def read_command(command: str, selection: Selection) -> None:
    for option, value in possible_options(arguments(command.replace('\\"', '"'))):
        if option in _RUNS_NOTHING:
            selection.switch_off(option)
        else:
            apply(_SHORT_OPTIONS.get(option, option.lstrip("-")), [value], selection)
            apply_switch(option.lstrip("-"), value if option[2:] in _VALUED or value == "false" else "true", selection)
            if option == "--coverage" and value != "false":
                selection.demand(MEASURING)


def yaml_options(text: str) -> dict[str, list[str]]:
    options: dict[str, list[str]] = {}
    values: list[str] = []
    for line in text.split("\n"):
        line = f" {line}".partition(" #")[0].strip()
        if key := re.match(r"([\w-]++):", line):
            values, line = options.setdefault(key[1], []), line[key.end() :].strip()
        parts = line[1:-1].split(",") if line.startswith("[") else [line.removeprefix("- ")]
        values += [value for part in parts if (value := part.strip(" '\""))]
    return options
