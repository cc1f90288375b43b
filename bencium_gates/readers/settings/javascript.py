"""The options that Jest, Vitest and Mocha share, in objects or on a command line."""

from collections.abc import Iterator
from typing import NamedTuple

from bencium_gates.readers import syntax
from bencium_gates.readers.scripts.shell import arguments, possible_options
from bencium_gates.readers.settings.selection import Selection

_IGNORES = ("testPathIgnorePatterns", "modulePathIgnorePatterns", "exclude", "ignore")
_NAME_FILTERS = ("testNamePattern", "grep", "fgrep")
_LISTS = ("testMatch", "testRegex", "roots", "include", "spec")
_SHORT_OPTIONS = {"-t": "testNamePattern", "-g": "grep", "-f": "fgrep"}
_RUNS_NOTHING = ("--listTests", "--dry-run")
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


def settings_in(name: str, text: str) -> Iterator[Setting]:
    """Each property that holds literal strings. JSON is read as the JavaScript that it is."""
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
            if values := _strings(syntax.field(child, "value")):
                yield Setting(parents, node.id, key, values)
            if key not in _OTHER_CONCERNS and len(parents) < _DEEPEST:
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
