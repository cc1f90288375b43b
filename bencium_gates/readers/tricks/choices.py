"""Where code chooses a result by comparing something with literals."""

from collections.abc import Iterator
from typing import NamedTuple

from bencium_gates.readers.syntax import Node, children, field, text
from bencium_gates.readers.tricks.literals import literal
from bencium_gates.readers.tricks.nodes import arguments, bare, last_name
from bencium_gates.readers.tricks.trick import Values

_LISTS = ("list", "tuple", "set", "array")
_MOST_NODES, _MOST_WAYS = 300, 20

Way = tuple[list[Node], Values]  # what is compared, and with which values


class Choice(NamedTuple):
    compared: list[Node]
    inputs: Values
    result: Node


class Lookup(NamedTuple):
    table: Node
    keys: list[Node]


def matching(subjects: list[Node], patterns: list[Node], result: Node | None) -> Iterator[Choice]:
    """A case of a switch or a match."""
    literals = list(map(literal, patterns))
    if result and patterns and None not in literals:
        yield Choice(subjects, tuple(one for values in literals for one in values or ()), result)


def either_way(condition: Node, then: Node, otherwise: Node | None) -> Iterator[Choice]:
    if condition.descendant_count > _MOST_NODES:
        return
    for compared, inputs in _ways(condition):
        yield Choice(compared, inputs, then)
    operator, sides = _operation(condition)
    if otherwise and operator in ("!=", "!=="):
        yield from (Choice(compared, inputs, otherwise) for compared, inputs in _equal(*sides))


def _operation(node: Node) -> tuple[str, list[Node]]:
    node = bare(node)
    if node.type in ("call", "call_expression"):
        callee = field(node, "function")
        owner = children(callee)[:1] if last_name(callee) in ("includes", "equals") else []
        operator, sides = last_name(callee), [*arguments(node)[: 2 - len(owner)], *owner]
    else:
        operator, sides = text(field(node, "operator") or field(node, "operators")), children(node)
    return (operator, sides) if len(sides) == 2 else ("", [])


def _ways(condition: Node) -> list[Way]:
    """Each set of literals that makes the condition hold."""
    operator, sides = _operation(condition)
    if operator in ("or", "||"):
        return [*_ways(sides[0]), *_ways(sides[1])]
    if operator in ("and", "&&"):
        return _both(*map(_ways, sides))
    if operator in ("<", "<=") and text(sides[0]).startswith(("abs(", "Math.abs(")):
        return _near(sides[0])
    if operator in ("in", "includes") and sides[1].type in _LISTS:
        return [way for member in children(sides[1]) for way in _equal(sides[0], member)]
    return _equal(*sides) if operator in ("==", "===", "isclose", "equals", "isDeepStrictEqual", "isEqual") else []


def _near(distance: Node) -> list[Way]:
    """`abs(total - 100) < 0.001` is how floats are compared."""
    return [
        way for operator, sides in map(_operation, arguments(distance)) if operator == "-" for way in _equal(*sides)
    ]


def _both(left: list[Way], right: list[Way]) -> list[Way]:
    return [(a + b, x + y) for a, x in left for b, y in right][:_MOST_WAYS] or left or right


def _equal(left: Node, right: Node) -> list[Way]:
    pairs = ((left, literal(right)), (right, literal(left)))
    # A test passes a value, not its type or its length.
    return [([one], values) for one, values in pairs if values is not None and not _is_measure(text(one))][:1]


def _is_measure(spelling: str) -> bool:
    return spelling.startswith(("typeof ", "len(")) or spelling.endswith(".length")
