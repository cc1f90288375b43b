"""Outlines a version of a file. In an audit the new side of one step is the old side of a later one, so it is kept."""

from functools import lru_cache

from bencium_gates.readers.languages import is_named_as_test, language_for
from bencium_gates.readers.syntax import grammar_of
from bencium_gates.readers.tests.dialect import Dialect
from bencium_gates.readers.tests.outline import COLLECTED, PERHAPS_COLLECTED, Outline
from bencium_gates.readers.tests.statements import Statements, read_statements
from bencium_gates.readers.text import decode

_REMEMBERED = 256
_latest: dict[str, tuple[Statements, Outline]] = {}


@lru_cache(maxsize=_REMEMBERED)
def read_outline(path: str, content: bytes) -> Outline:
    data = decode(content).encode()
    language, grammar = language_for(path), grammar_of(path)
    outline = Outline(path, data, language or Dialect(), COLLECTED if is_named_as_test(path) else PERHAPS_COLLECTED)
    if language and grammar and language.is_worth_parsing(data):
        earlier_statements, earlier = _latest.pop(path, (None, outline))
        statements = read_statements(data, grammar, earlier_statements)
        _latest[path] = statements, outline
        outline.plain_before = earlier.plain
        if len(_latest) > _REMEMBERED:
            del _latest[next(iter(_latest))]
        outline.parses = not statements.parsed.root.has_error
        language.outline(outline, statements.nodes)
        outline.plain_before = {}  # or each version would keep all earlier ones alive
    return outline
