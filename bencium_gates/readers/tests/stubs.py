"""Finds placeholders that stand where an implementation should."""

from collections import Counter

from bencium_gates.readers.languages import language_for
from bencium_gates.readers.syntax import grammar_of, parse
from bencium_gates.readers.tests.placeholders import notes
from bencium_gates.readers.text import decode

_PROMISE = r"(?i)(?:#|//|/\*|\*) ?(?:todo|fixme)\b(?:\([^()\n]{0,40}\))?[ :-]{0,4}(?:actually )?implement\b"


def added_stubs(path: str, old: bytes | None, new: bytes) -> list[tuple[int, str]]:
    """(Line number, stripped line) of each stub that `new` has and `old` lacks."""
    stubs = _stubs(path, decode(new))
    known = Counter((owner, line) for _, owner, line in _stubs(path, decode(old))) if stubs else Counter()
    added = []
    for number, owner, line in stubs:
        known[owner, line] -= 1
        if known[owner, line] < 0:
            added.append((number, line))
    return added


def _stubs(path: str, text: str) -> list[tuple[int, str, str]]:
    """(Line number, owner, line) of each stub."""
    language, grammar = language_for(path), grammar_of(path)
    if not (language and grammar and text):
        return []
    root = parse(text, grammar)
    owners = dict([*notes(root, _PROMISE), *language.stubs(root)])
    lines = text.split("\n")
    return [(row + 1, owners[row], lines[row].strip()) for row in sorted(owners)]
