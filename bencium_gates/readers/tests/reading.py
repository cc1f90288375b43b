"""Outlines a version of a file. In an audit the new side of one step is the old side of a later one, so it is kept."""

import gc
from typing import NamedTuple

from bencium_gates.readers.languages import language_for
from bencium_gates.readers.syntax import grammar_of
from bencium_gates.readers.tests.dialect import Dialect
from bencium_gates.readers.tests.language import Language
from bencium_gates.readers.tests.limits import TOO_DEEP, UnreadableError
from bencium_gates.readers.tests.outline import Outline
from bencium_gates.readers.tests.statements import NO_STATEMENTS, Statements, read_statements
from bencium_gates.readers.text import decode

_MAX_FILES = 256
_MAX_KEPT = 3_000_000  # bytes of source; its trees take up to a hundred times as much
_MAX_AGE = 20  # versions, after which the statements that were kept go, and the trees that they hold


class _Version(NamedTuple):
    content: bytes
    statements: Statements
    outline: Outline
    age: int


_latest: dict[str, _Version] = {}  # by path, the least recently read first


def read_outline(path: str, content: bytes) -> Outline:
    """A file that cannot be read has no tests, and a `fault`."""
    if path in _latest and _latest[path].content == content:
        return _latest[path].outline
    is_plain = content.isascii() and b"\r" not in content
    language = language_for(path)
    outline = Outline(path, content if is_plain else decode(content).encode(), language or Dialect())
    if language and language.is_worth_parsing(outline.data):
        try:
            _latest[path] = _read(content, outline, language, _latest.pop(path, None))
        except (UnreadableError, RecursionError) as error:
            outline = Outline(path, b"", language)
            outline.fault = str(error) if isinstance(error, UnreadableError) else TOO_DEEP
    return outline


def _read(content: bytes, outline: Outline, language: Language, earlier: _Version | None) -> _Version:
    _make_room(len(content))
    grammar, before = grammar_of(outline.path) or "", earlier.statements if earlier else NO_STATEMENTS
    statements = read_statements(outline.data, grammar, language.paragraph_end, before)
    age = (earlier.age + 1) % _MAX_AGE if earlier else 0
    if earlier and age:
        outline.known = earlier.outline.known
    outline.parses = not (statements.whole and statements.whole.root.has_error)
    language.outline(outline, statements.nodes)
    return _Version(content, statements, outline, age)


def _make_room(size: int) -> None:
    size_of_all = size + sum([len(version.content) for version in _latest.values()])
    while _latest and (len(_latest) > _MAX_FILES or size_of_all > _MAX_KEPT):
        size_of_all -= len(_latest.pop(next(iter(_latest))).content)
    if size > _MAX_KEPT:
        gc.collect()  # an outline and its tests hold each other
