"""Parses a file into its top-level statements, reusing those of the version that was read before."""

import re
import time
from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

from bencium_gates.readers.syntax import MAX_SECONDS, Node, Parse, children, parse

_STARTS_STATEMENT = rb"(?=[\w@]|#\[)(?!(?:else|elif|except|finally|catch|in|instanceof|as|where)\b)"
_PARAGRAPH = rb"\n\n" + _STARTS_STATEMENT
_AT_THE_MARGIN = rb"\n(?=[\w@;]|#\[)"
_LONG = 4096  # bytes; the parser itself reuses the parts of a paragraph that is longer


class Statements(NamedTuple):
    nodes: list[Node]
    parsed: Parse  # of the paragraphs that were not known
    known: dict[bytes, list[Node]]  # paragraphs that hold whole statements and nothing else


def read_statements(data: bytes, grammar: str, earlier: Statements | None) -> Statements:
    """The same as a parse of the whole would give. The parser alone reuses too little, above all in Python."""
    paragraphs = [paragraph + b"\n\n" for paragraph in re.split(_PARAGRAPH, data)]
    known = earlier.known if earlier else {}
    rest = b"".join([paragraph for paragraph in paragraphs if paragraph not in known])
    parsed = Parse(rest, grammar, earlier.parsed if earlier else None)
    if not parsed.root.has_error and (merged := _merge(paragraphs, known, parsed)):
        return merged
    if len(rest) < sum(map(len, paragraphs)):
        return read_statements(data, grammar, None)
    return Statements(_salvage(parsed, grammar), parsed, {})


def _merge(paragraphs: list[bytes], known: dict[bytes, list[Node]], parsed: Parse) -> Statements | None:
    """None if something new, such as a comment or a decorator, reaches over a known paragraph."""
    merged = Statements([], parsed, {})
    waiting = deque(parsed.root.children)
    offset = reached = 0
    for paragraph in paragraphs:
        starts_afresh, own = reached <= offset, known.get(paragraph)
        if own is None:
            offset += len(paragraph)
            taken = list(_take_before(offset, waiting))
            reached, own = taken[-1].end_byte if taken else reached, list(filter(_is_code, taken))
        elif not starts_afresh:
            return None
        if starts_afresh and reached <= offset and len(paragraph) < _LONG:
            merged.known[paragraph] = own
        merged.nodes.extend(own)
    return merged


def _take_before(offset: int, nodes: deque[Node]) -> Iterator[Node]:
    while nodes and nodes[0].start_byte < offset:
        yield nodes.popleft()


def _is_code(node: Node) -> bool:
    return node.is_named and not node.is_extra


def _salvage(parsed: Parse, grammar: str) -> list[Node]:
    """The statements of a broken file. From the first fault on, each is parsed alone, so that none spreads."""
    statements = [] if parsed.root.is_error else children(parsed.root)
    sound = next((index for index, statement in enumerate(statements) if _may_spread(statement)), len(statements))
    if statements and sound == len(statements):
        return statements
    start = statements[sound - 1].end_byte if sound else 0
    return statements[:sound] + _parse_each(parsed.data[start:], grammar)


def _parse_each(data: bytes, grammar: str) -> list[Node]:
    statements, piece = [], []
    deadline = time.process_time() + MAX_SECONDS
    for lines in [*re.split(_AT_THE_MARGIN, data), b""]:
        piece.append(lines)
        if not lines.startswith((b"@", b"#[")) and time.process_time() < deadline:  # a decorator is half a statement
            statements += children(parse(b"\n".join([*piece, b""]), grammar))
            piece = []
    return statements


def _may_spread(statement: Node) -> bool:
    return statement.is_error or (statement.has_error and bool(re.search(_AT_THE_MARGIN, statement.text or b"")))
