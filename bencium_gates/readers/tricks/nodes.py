"""What the grammars of Python and JavaScript have in common."""

import re
from collections.abc import Iterator, Mapping

from bencium_gates.readers.syntax import STRINGS, Node, children, descendants, field, text, unquoted
from bencium_gates.readers.tests.truth import fixed_truth

FUNCTIONS = (
    *("function_definition", "lambda"),
    *("function_declaration", "function_expression", "arrow_function", "method_definition"),
)
CALLS = ("call", "call_expression")
MEMBERS = ("attribute", "member_expression")
NAMES = ("identifier", "property_identifier", "shorthand_property_identifier")
BINDINGS = ("assignment", "assignment_expression", "variable_declarator", "pair", "public_field_definition")
MOST_EXITS = 50  # that are looked at in a file, since each takes a search of its text
_WRAPPERS = ("parenthesized_expression", "as_expression", "satisfies_expression", "non_null_expression")
_BLOCKS = ("module", "program", "block", "statement_block", "class_body")
_DEEPEST = 40  # finding a parent costs a walk from the root


def ancestors(node: Node) -> Iterator[Node]:
    for _ in range(_DEEPEST):
        if (parent := node.parent) is None:
            return
        yield (node := parent)


def function_round(node: Node) -> Node | None:
    return next((one for one in ancestors(node) if one.type in FUNCTIONS), None)


def statement_round(node: Node) -> Node:
    for parent in ancestors(node):
        if parent.type in _BLOCKS:
            break
        node = parent
    return node


def bare(node: Node) -> Node:
    """Without brackets and casts."""
    while node.type in _WRAPPERS and children(node):
        node = children(node)[0]
    return node


def arguments(call: Node) -> list[Node]:
    return children(field(call, "arguments"))


def target(binding: Node) -> Node | None:
    return field(binding, "left") or field(binding, "name") or field(binding, "key")


def value(binding: Node) -> Node | None:
    return field(binding, "right") or field(binding, "value")


def last_name(node: Node | None) -> str:
    """`c` of `a.b.c`, or what a string says."""
    return unquoted(node) if node and node.type in STRINGS else text(node).rpartition(".")[2]


def name_of(function: Node) -> str:
    """Its own name, or the one that it is bound to."""
    name, parent = field(function, "name"), function.parent
    return last_name(name or (target(parent) if parent and parent.type in BINDINGS else None))


def dotted(node: Node | None, imports: Mapping[str, str]) -> str:
    """`os._exit`, however it was imported. "" for what is no chain of names."""
    parts: list[str] = []
    while node and (node := bare(node)).type in (*MEMBERS, "subscript", "subscript_expression"):
        parts.append(last_name(children(node)[-1]))
        node = children(node)[0]
    if (
        node
        and node.type in CALLS
        and re.fullmatch(r"require|__import__|.*import_module", text(field(node, "function")))
    ):
        return ".".join([*map(last_name, arguments(node)[:1]), *parts[::-1]]).removeprefix("node:")
    return ".".join([imports.get(text(node), text(node)), *parts[::-1]]) if node and node.type == "identifier" else ""


def always_returns(function: Node, truth: bool) -> bool:
    body = field(function, "body")
    if body is None or body.type not in _BLOCKS:
        return fixed_truth(body) is truth
    exits = list(descendants(body, "return_statement", "raise_statement", "throw_statement"))
    reached = next((number for number, one in enumerate(exits) if one.parent == body), None)
    if reached is None:
        return False
    return all(fixed_truth(next(iter(children(one)), None)) is truth for one in exits[: reached + 1])


def has_code_after(node: Node) -> bool:
    """Whether this stands directly in a function, before statements that it keeps from running."""
    statement, function = statement_round(node), function_round(node)
    if not function or statement.parent != field(function, "body") or statement not in (node, node.parent):
        return False
    return statement != children(statement.parent)[-1]
