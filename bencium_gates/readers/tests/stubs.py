"""Finds placeholders that stand where an implementation should."""

from __future__ import annotations

import re
from collections import Counter

from bencium_gates.readers.languages import language_of
from bencium_gates.readers.tests.python import DEFINITION, statements
from bencium_gates.readers.tests.source import MAX_NESTING, Source, decode

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

_UNFINISHED = re.compile(
    r"(?i)\b(?:not[ _-]?(?:yet[ _-])?implemented|unimplemented|implement me)\b|\b(?-i:TODO)\b|todo[\"':]"
)
_TODO = re.compile(r"\b(?:TODO|FIXME|XXX)\b")
_PROMISE = re.compile(r"(?i)(?:#|//|/\*|\*) ?(?:todo|fixme)\b(?:\([^()\n]{0,40}\))?[ :-]{0,4}(?:actually )?implement\b")
_ALWAYS_STUBS = {
    "rust": r"\b(?:todo|unimplemented)!",
    "java": r"\bthrow\s++new\s++NotImplemented\w*",
    "javascript": r"\bthrow\s++new\s++NotImplemented\w*",
}
_FAILURE = re.compile(r"\b(?:throw\s++new\s++\w++|raise\s++(?!NotImplemented)\w++|panic!?)\s*+\(\s*+(\"++)")
_EMPTY_BLOCK = re.compile(r"\{\s*+(?:return(?: null| nil| undefined| false| 0)?;?\s*+)?}")
_ABSTRACT = re.compile(
    r"abstract|overload|singledispatch|\b(?:Protocol|ABC|ABCMeta|Interface)\b|class (?:Base|Abstract)"
)
_BASES = re.compile(r"class \w++\(([^()]*+)\)")
_EMPTY_STATEMENTS = ("pass", "...", "return", "return None")


def added_stubs(path: str, old: bytes | None, new: bytes) -> list[tuple[int, str]]:
    """(Line number, stripped line) of each stub that `new` has and `old` lacks."""
    language = language_of(path)
    if language is None or not (stubs := _stubs(decode(new), language)):
        return []
    known = Counter((owner, line) for _, owner, line in _stubs(decode(old), language))
    added = []
    for number, owner, line in stubs:
        known[owner, line] -= 1
        if known[owner, line] < 0:
            added.append((number, line))
    return added


def _stubs(text: str, language: str) -> list[tuple[int, str, str]]:
    """(Line number, the Python function that holds it, line) of each stub."""
    source = Source(text, language)
    owners = dict.fromkeys(_marked_stubs(source), "")
    owners.update(_python_stubs(source, 0, len(source.mask), 0) if language == "python" else _brace_stubs(source))
    lines = text.split("\n")
    found: dict[int, tuple[int, str, str]] = {}
    number = position = 0
    for offset in sorted(owners):
        number += source.text.count("\n", position, offset)
        position = offset
        if number not in found:
            found[number] = (number, owners[offset], lines[number - 1].strip())
    return list(found.values())


def _marked_stubs(source: Source) -> Iterator[int]:
    for promise in _PROMISE.finditer(source.text):
        if source.mask[promise.start()] == " ":  # in a comment, not a string
            yield promise.start()
    for failure in _FAILURE.finditer(source.mask):
        if _UNFINISHED.search(source.text, *failure.span(1)):
            yield failure.start()


def _brace_stubs(source: Source) -> Iterator[tuple[int, str]]:
    if pattern := _ALWAYS_STUBS.get(source.language):
        yield from ((stub.start(), "") for stub in re.finditer(pattern, source.mask))
    for block in _EMPTY_BLOCK.finditer(source.mask):
        head = source.mask[max(0, block.start() - 200) : block.start()].rpartition("\n")[2]
        is_function = "(" in head and not re.match(r"[\s}]*+(?:if|else|for|while|catch|switch)\b", head)
        if is_function and (todo := _TODO.search(source.text, *block.span())):
            yield todo.start(), ""


def _python_stubs(source: Source, start: int, end: int, nesting: int) -> Iterator[tuple[int, str]]:
    mask = source.mask
    bases = {base for names in _BASES.findall(mask, start, end) for base in re.findall(r"\w+", names)}
    for decorated, begin, stop in statements(source, start, end) if nesting < MAX_NESTING else ():
        header = DEFINITION.match(mask, begin)
        parameters = mask.find("(", begin, stop) if header and header[1] == "def" else -1
        colon = mask.find(":", source.closing(parameters) if parameters > 0 else begin, stop)
        if colon < 0 or _ABSTRACT.search(mask, decorated, colon):
            continue
        if header and header[1] == "class" and header[2] in bases:
            continue  # its subclasses fill it in
        if header and header[1] == "def":
            yield from ((offset, header[2]) for offset in _stub_of_function(source, colon + 1, stop))
        yield from _python_stubs(source, colon, stop, nesting + 1)


def _stub_of_function(source: Source, start: int, end: int) -> Iterator[int]:
    """A raise in a branch rejects a case, and one with a reason of its own states a contract. Neither is a stub."""
    mask = source.mask
    line_end = mask.find("\n", start, end)
    inline = mask[start : line_end if line_end >= 0 else end]
    spans = [(start + len(inline) - len(inline.lstrip()), end)] if inline.strip() else []
    spans = spans or [(begin, stop) for _, begin, stop in statements(source, start, end)]
    code = [(begin, stop) for begin, stop in spans if mask[begin] != '"']
    for begin, stop in code:
        if mask.startswith("raise NotImplemented", begin):
            if not re.search(r"(?i)subclass|overrid|support|abstract", source.text[begin:stop]):
                yield begin
            return
    if all(mask[begin:stop].strip() in _EMPTY_STATEMENTS for begin, stop in code):
        last = len(mask[start:end].rstrip()) + start
        if todo := _TODO.search(source.text, start, mask.find("\n", last)):
            yield todo.start()
