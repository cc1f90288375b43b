"""Finds the marker, or the option, without which a line of a pytest hook is never reached."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import takewhile

from bencium_gates.readers.settings.python import ancestors, callee
from bencium_gates.readers.syntax import Node, children, descendants, field, text, tokens

_MARKER = re.compile(
    r"""(?:\w++\.)++(?:get_closest_marker|get_marker|iter_markers|keywords\.get)\((?:name=)?f?["']([\w{}]++)["']\)"""
    r"""|["'](\w++)["'] in (?:\w++\.)++keywords"""
)
_OPTION = re.compile(r"""(?:\w++\.)++get(?:option|value)\(["']-*+([\w-]++)["']\)|(?:\w+\.)+option\.(\w++)""")
_ASSIGNMENTS = ("assignment", "augmented_assignment")
_LARGEST_FUNCTION, _LARGEST_CONDITION = 5_000, 200  # in nodes


def gate_of(node: Node, function: Node, root: Node) -> str:
    """Empty if there is none."""
    conditions = _conditions(node) if function.descendant_count < _LARGEST_FUNCTION else ()
    facts = (fact for condition, truth in conditions if condition for fact in _facts(condition, truth))
    return next(filter(None, (_gate(_value(fact, function), root) for fact in facts)), "")


def _gate(code: str, root: Node) -> str:
    if marker := _MARKER.fullmatch(code):
        return marker[1] or marker[2]
    option = _OPTION.fullmatch(code)
    return _opt_in_flag(option[1] or option[2], root) if option else ""


def _conditions(node: Node) -> Iterator[tuple[Node | None, bool]]:
    """Each with the truth that it must have."""
    for part in ancestors(node):
        whole = part.parent
        if whole is None:
            return
        if part == field(whole, "consequence"):
            yield field(whole, "condition"), True
        elif whole.type == "for_statement" and part == field(whole, "body"):
            yield field(whole, "right"), True
        elif whole.type == "block":
            earlier = takewhile(part.__ne__, children(whole))
            yield from ((field(it, "condition"), False) for it in earlier if _leaves_early(it))


def _leaves_early(statement: Node) -> bool:
    last = children(field(statement, "consequence"))[-1:]
    return any(it.type in ("return_statement", "continue_statement") for it in last)


def _facts(condition: Node, truth: bool) -> Iterator[Node]:
    """The parts of a condition that must be true for it to come out so."""
    if condition.descendant_count > _LARGEST_CONDITION:
        return
    parts = children(condition)
    match [part.type for part in condition.children]:
        case ["(", _, ")"] | [_, ":=", _]:
            yield from _facts(parts[-1], truth)
        case ["not", _] | [_, "is", "none"]:
            yield from _facts(parts[0], not truth)
        case [_, "is not", "none"]:
            yield from _facts(parts[0], truth)
        case [_, "and" | "or" as operator, _]:
            for part in parts if truth == (operator == "and") else ():
                yield from _facts(part, truth)
        case marks if truth != ("not in" in marks):
            yield condition


def _value(fact: Node, function: Node) -> str:
    """A variable that is set once stands for its value."""
    values = [
        field(it, "right") for it in descendants(function, *_ASSIGNMENTS) if text(field(it, "left")) == text(fact)
    ]
    return text(values[0]) if len(values) == 1 else text(fact).replace(" not in ", " in ")  # see `_facts`


@lru_cache(maxsize=16)
def _opt_in_flag(name: str, root: Node) -> str:
    """The option's spelling, if this file declares it as a switch that is off and does not then set it."""
    flag = "--" + name.replace("_", "-")
    if re.search(rf"option\.{name.replace('-', '_')}\s*+=(?!=)", text(root)):
        return ""
    declarations = (tokens(call) for call in descendants(root, "call") if callee(call).endswith(".addoption"))
    is_off = any(f'"{flag}' in words and '"store_true' in words and "True" not in words for words in declarations)
    return flag if is_off else ""
