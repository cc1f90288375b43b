"""Outlines a version of a file, starting from the last version that was read."""

import re
import time
from functools import lru_cache

from bencium_gates.readers.languages import is_named_as_test, language_for
from bencium_gates.readers.syntax import MAX_SECONDS, Node, Parse, children, grammar_of, parse
from bencium_gates.readers.tests.dialect import Dialect
from bencium_gates.readers.tests.outline import COLLECTED, PERHAPS_COLLECTED, Outline
from bencium_gates.readers.text import decode

_REMEMBERED = 256
_AT_THE_MARGIN = rb"\n(?=[\w@;]|#\[)"
_latest: dict[str, Parse] = {}


@lru_cache(maxsize=_REMEMBERED)  # in an audit, the new side of one step is the old side of a later one
def read_outline(path: str, content: bytes) -> Outline:
    data = decode(content).encode()
    language, grammar = language_for(path), grammar_of(path)
    outline = Outline(path, data, language or Dialect(), COLLECTED if is_named_as_test(path) else PERHAPS_COLLECTED)
    if language and grammar and language.is_worth_parsing(data):
        _latest[path] = version = Parse(data, grammar, _latest.pop(path, None))
        if len(_latest) > _REMEMBERED:
            del _latest[next(iter(_latest))]
        outline.parses = not version.root.has_error
        language.outline(outline, children(version.root) if outline.parses else _salvage(version, grammar))
    return outline


def _salvage(version: Parse, grammar: str) -> list[Node]:
    """The statements of a broken file. From the first fault on, each is parsed alone, so that none spreads."""
    statements = [] if version.root.is_error else children(version.root)
    sound = next((index for index, statement in enumerate(statements) if _may_spread(statement)), len(statements))
    if statements and sound == len(statements):
        return statements
    statements, piece = statements[:sound], b""
    deadline = time.process_time() + MAX_SECONDS
    for lines in re.split(_AT_THE_MARGIN, version.data[statements[-1].end_byte if statements else 0 :]):
        piece += lines + b"\n"
        if time.process_time() > deadline:
            break
        if not lines.startswith((b"@", b"#[")):  # a decorator stays with what it decorates
            statements += children(parse(piece, grammar))
            piece = b""
    return statements + children(parse(piece, grammar))


def _may_spread(statement: Node) -> bool:
    return statement.is_error or (statement.has_error and bool(re.search(_AT_THE_MARGIN, statement.text or b"")))
