"""The top-level statements of a file, whether or not it is sound."""

import re
from typing import NamedTuple

from bencium_gates.readers.syntax import Node, Parse, children
from bencium_gates.readers.tests.limits import Allowance

_AT_THE_MARGIN = rb"\n(?=[\w@;]|#\[)"


class Statements(NamedTuple):
    nodes: list[Node]
    whole: Parse | None  # None if its paragraphs, which are then sound, were enough
    paragraphs: dict[bytes, list[Node]]


NO_STATEMENTS = Statements([], None, {})


def read_statements(data: bytes, grammar: str, paragraph_end: bytes, earlier: Statements) -> Statements:
    """The same whatever `earlier` is, which only spares work."""
    if paragraph_end and (found := _by_paragraph(re.split(paragraph_end, data), grammar, earlier.paragraphs)):
        return found
    parsed = Parse(data + b"\n", grammar, earlier.whole)
    return Statements(_salvage(parsed) if parsed.root.has_error else children(parsed.root), parsed, {})


def _by_paragraph(paragraphs: list[bytes], grammar: str, known: dict[bytes, list[Node]]) -> Statements | None:
    """None unless each is sound by itself."""
    found, allowance, done = Statements([], None, {}), Allowance(), 0
    for paragraph in paragraphs:
        if (nodes := known.get(paragraph)) is None:
            allowance.check(done := done + len(paragraph))
            if (root := Parse(paragraph + b"\n", grammar).root).has_error:
                return None
            nodes = children(root)
        found.paragraphs[paragraph] = nodes
        found.nodes.extend(nodes)
    return found


def _salvage(parsed: Parse) -> list[Node]:
    """The statements of a broken file. From the first fault on, each is parsed alone, so that none spreads."""
    statements = [] if parsed.root.is_error else children(parsed.root)
    sound = next((index for index, statement in enumerate(statements) if _may_spread(statement)), len(statements))
    if statements and sound == len(statements):
        return statements
    start = statements[sound - 1].end_byte if sound else 0
    return statements[:sound] + _parse_each(parsed.data[start:], parsed.grammar)


def _parse_each(data: bytes, grammar: str) -> list[Node]:
    statements, piece, allowance = [], [], Allowance()
    for lines in [*re.split(_AT_THE_MARGIN, data), b""]:
        piece.append(lines)
        allowance.check(0)
        if not lines.startswith((b"@", b"#[")):  # a decorator is half a statement
            statements += children(Parse(b"\n".join([*piece, b""]), grammar).root)
            piece = []
    return statements


def _may_spread(statement: Node) -> bool:
    return statement.has_error and (statement.is_error or bool(re.search(_AT_THE_MARGIN, statement.text or b"")))
