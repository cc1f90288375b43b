"""Cuts Go, Rust and Java into items: a head, then a block or a semicolon."""

from __future__ import annotations

import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from bencium_gates.readers.tests.source import Source

_STOP = re.compile(r"[({\[;}]")


class Item:
    """`opening` is the offset of the block's brace, or of the semicolon. `head` is the masked text before it."""

    __slots__ = ("end", "has_block", "head", "opening", "start")

    def __init__(self, source: Source, start: int, opening: int, end: int) -> None:
        self.head = source.mask[start:opening].lstrip()
        self.start, self.opening, self.end = opening - len(self.head), opening, end
        self.has_block = source.mask[opening] == "{"


def items(source: Source, start: int, end: int) -> Iterator[Item]:
    position = start
    while match := _STOP.search(source.mask, position, end):
        at = match.start()
        position = (max(at, source.closing(at)) if match[0] in "({[" else at) + 1
        if match[0] in "{;":
            yield Item(source, start, at, position)
        if match[0] in "{;}":
            start = position
