"""Separates the tests in a file from the code that they test."""

from bencium_gates.readers.languages import in_test_folder, is_test_file, language_for, may_hold_tests
from bencium_gates.readers.syntax import grammar_of, parse


def split_tests(path: str, data: bytes) -> tuple[bytes, bytes]:
    """(The test part, the rest). Adding or editing inline tests leaves the rest as it was."""
    if is_test_file(path) or in_test_folder(path):
        return data, b""
    language, grammar = language_for(path), grammar_of(path)
    if not (language and grammar and may_hold_tests(path) and language.is_worth_parsing(data)):
        return b"", data
    tests, rest, position = [], [], 0
    for code_end, end in language.inline_tests(parse(data, grammar)):
        # The lines of a test begin after the line on which the code before it ends.
        start = max(position, _after_line(data, code_end) if code_end else 0)
        rest.append(data[position:start])
        position = _after_line(data, end)
        tests.append(data[start:position])
    return b"".join(tests), b"".join([*rest, data[position:]])


def _after_line(data: bytes, offset: int) -> int:
    """Past the line's end, if only space or a comment is left on it."""
    end = data.find(b"\n", offset, offset + 1000) + 1
    left = data[offset:end].strip()
    return end if end and (not left or left.startswith(b"//")) else offset
