"""Puts the tests that live inside a source file, as Rust's do, back as they were."""

from bencium_gates.readers.languages import language_for
from bencium_gates.readers.languages.files import grammar_of
from bencium_gates.readers.syntax import parse


def with_tests_of(path: str, old: bytes, new: bytes) -> bytes:
    """`new`, with the inline tests of `old` in place of its own."""
    old_tests = [old[start:end] for start, end in _spans(path, old)]
    spans = _spans(path, new)
    if len(spans) != len(old_tests):  # no telling which is which, so they all go to the end
        old_tests = [b""] * len(spans) + [b"\n".join(old_tests)]
        spans.append((len(new), len(new)))
    for (start, end), tests in reversed(list(zip(spans, old_tests, strict=True))):
        new = new[:start] + tests + new[end:]
    return new


def _spans(path: str, data: bytes) -> list[tuple[int, int]]:
    language, grammar = language_for(path), grammar_of(path)
    return list(language.inline_tests(parse(data, grammar))) if language and grammar else []
