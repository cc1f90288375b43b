"""Literals, in a spelling that is the same in source and in tests."""

import re

from bencium_gates.readers.syntax import STRINGS, Node, children, descendants, field, text, unquoted
from bencium_gates.readers.tricks.trick import Values

TRUTHS = ("true", "false")
_NUMBERS = ("integer", "float", "number")
_SCALARS = (*_NUMBERS, *STRINGS, *TRUTHS)
_EMPTY = ("none", "null", "undefined", "property_identifier")
_GROUPS = (
    *("list", "tuple", "set", "dictionary", "expression_list", "array", "object", "pair", "argument_list", "arguments"),
    *("parenthesized_expression", "unary_operator", "unary_expression", "concatenated_string"),
    *("case_pattern", "tuple_pattern", "list_pattern"),
)
_MOST_NODES = 300  # which also bounds the recursion


def literal(node: Node | None) -> Values | None:
    """None for what has to be worked out."""
    return values_in(node) if node and node.descendant_count <= _MOST_NODES and _is_literal(node) else None


def values_in(node: Node) -> Values:
    return tuple(one for scalar in descendants(node, *_SCALARS) if scalar.is_named for one in _spelled(scalar))


def is_text(value: str) -> bool:
    return value.startswith('"')


def _is_literal(node: Node) -> bool:
    if node.type in STRINGS:
        return not any(part.type in ("interpolation", "template_substitution") for part in node.named_children)
    if node.type in ("call", "call_expression", "new_expression"):  # such as Decimal("8.50")
        maker = text(field(node, "function") or field(node, "constructor"))
        given = field(node, "arguments")
        return bool(
            re.fullmatch(r"(\w+\.)?[A-Z]\w+|Promise\.resolve|float|int", maker) and given and _is_literal(given)
        )
    if node.type == "keyword_argument":
        return _is_literal(children(node)[-1])
    return all(map(_is_literal, children(node))) if node.type in _GROUPS else node.type in (*_SCALARS, *_EMPTY)


def _spelled(node: Node) -> list[str]:
    if node.type in TRUTHS:
        return [node.type]
    if node.type in _NUMBERS:
        sign = node.prev_sibling
        is_negative = sign is not None and sign.type == "-" and sign.prev_sibling is None
        return [_number("-" * is_negative + text(node))]
    # A key or a comparison often holds numbers as text: "2,3", "[1,2]".
    content = unquoted(node)
    parts = re.split(r"[,|] ?", content.strip("[]"))
    if all(re.fullmatch(r"-?\d+(\.\d+)?", part) for part in parts):
        return list(map(_number, parts))
    return [f'"{content}"']


def _number(spelling: str) -> str:
    try:
        return f"{float(spelling.removesuffix('n')):.15g}"
    except ValueError:
        return spelling.lower()
