"""Outlines a version of a file. In an audit the new side of one step is the old side of a later one, so it is kept."""

from typing import NamedTuple

from bencium_gates.readers.languages import is_named_as_test, language_for
from bencium_gates.readers.syntax import grammar_of
from bencium_gates.readers.tests.dialect import Dialect
from bencium_gates.readers.tests.outline import COLLECTED, PERHAPS_COLLECTED, Outline
from bencium_gates.readers.tests.statements import Statements, read_statements
from bencium_gates.readers.text import decode

_MAX_FILES = 256
_MAX_KEPT = 4_000_000  # bytes of source; its trees take up to a hundred times as much


class _Version(NamedTuple):
    content: bytes
    statements: Statements
    outline: Outline


_latest: dict[str, _Version] = {}  # by path, the least recently read first


def read_outline(path: str, content: bytes) -> Outline:
    earlier = _latest.get(path)
    if earlier and earlier.content == content:
        return earlier.outline
    data = decode(content).encode()
    language, grammar = language_for(path), grammar_of(path)
    outline = Outline(path, data, language or Dialect(), COLLECTED if is_named_as_test(path) else PERHAPS_COLLECTED)
    if language and grammar and language.is_worth_parsing(data):
        statements = read_statements(data, grammar, earlier.statements if earlier else None)
        outline.parses = not statements.parsed.root.has_error
        outline.plain_before = earlier.outline.plain if earlier else {}
        language.outline(outline, statements.nodes)
        outline.plain_before = {}  # or each version would keep all earlier ones alive
        _keep(path, _Version(content, statements, outline))
    return outline


def _keep(path: str, version: _Version) -> None:
    _latest.pop(path, None)
    _latest[path] = version
    while len(_latest) > _MAX_FILES or sum(len(kept.content) for kept in _latest.values()) > _MAX_KEPT:
        del _latest[next(iter(_latest))]
