"""Separates the tests in a file from the code that they test."""

from __future__ import annotations

from bencium_gates.readers.languages import in_test_folder, is_test_file
from bencium_gates.readers.tests.source import MAX_NESTING, Source

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator


def split_tests(path: str, data: bytes) -> tuple[bytes, bytes]:
    """(The test part, the rest). Adding or editing Rust's inline tests leaves the rest as it was."""
    if is_test_file(path) or in_test_folder(path):
        return data, b""
    if not path.endswith(".rs") or b"test" not in data:
        return b"", data
    # Latin-1 maps bytes to characters one to one, and a tab would be widened, so offsets hold for `data`.
    source = Source(data.decode("latin-1").replace("\t", " "), "rust")
    tests, rest, position = [], [], 0
    for start, end in _test_spans(source, 0, len(source.mask), 0):
        start, end = _with_lines_around(source.mask, start, end)
        start = max(position, start - 1)  # the source has one more newline in front
        rest.append(data[position:start])
        position = end - 1
        tests.append(data[start:position])
    return b"".join(tests), b"".join([*rest, data[position:]])


def _test_spans(source: Source, start: int, end: int, nesting: int) -> Iterator[tuple[int, int]]:
    from bencium_gates.readers.tests.items import items
    from bencium_gates.readers.tests.rust import is_all_for_tests, is_for_tests

    for item in items(source, start, end) if nesting < MAX_NESTING else ():
        if is_all_for_tests(item):
            yield item.start, end
            return
        if is_for_tests(item):
            yield item.start, item.end
        elif item.has_block and "test" in source.mask[item.opening : item.end]:
            yield from _test_spans(source, item.opening + 1, item.end - 1, nesting + 1)


def _with_lines_around(mask: str, start: int, end: int) -> tuple[int, int]:
    """Widens a span over the blank lines and comments before it, and over its line end."""
    code_end = start
    while code_end and mask[code_end - 1].isspace():
        code_end -= 1
    line_end = mask.find("\n", code_end, start)
    ending = next((ending for ending in ("\n", "\r\n") if mask.startswith(ending, end)), "")
    return (line_end + 1 if line_end >= 0 else start), end + len(ending)
