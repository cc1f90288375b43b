"""The kinds of stub that languages have in common."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from bencium_gates.readers.syntax import STRINGS, Node, descendants, field, text, tokens

COMMENTS = ("comment", "line_comment", "block_comment")
_UNFINISHED = r"(?i)\b(?:not[ _-]?(?:yet[ _-])?implemented|unimplemented|implement me)\b|\b(?-i:TODO)\b|todo[\"':]"
_TODO = r"\b(?:TODO|FIXME|XXX)\b"
_EMPTY_BLOCK = r"\{(?:return(?:null|nil|undefined|false|0)?;?)?}"
_MAX_NODES = 100  # a stub is short


class Stub(NamedTuple):
    row: int
    owner: str = ""  # the function that holds it, where that tells two stubs apart


class Failure(NamedTuple):
    """The kind of node by which code gives up, and patterns for how it starts when it is a stub."""

    kind: str
    if_unfinished: str  # and then says that work is left
    always: str = ""


def failures(root: Node, failure: Failure) -> Iterator[Stub]:
    for node in descendants(root, failure.kind):
        code = text(node) if node.descendant_count < _MAX_NODES else ""
        if failure.always and re.match(failure.always, code):
            yield Stub(node.start_point[0])
        elif re.match(failure.if_unfinished + r"""\s*\(\s*\w?["'`]""", code):
            message = next(descendants(node, *STRINGS), None)
            if re.search(_UNFINISHED, text(message)):
                yield Stub(node.start_point[0])


def empty_functions(root: Node, *kinds: str) -> Iterator[Stub]:
    """Functions that hold nothing but a note to write them."""
    for function in descendants(root, *kinds):
        body = field(function, "body")
        if body and body.descendant_count < _MAX_NODES and re.fullmatch(_EMPTY_BLOCK, "".join(tokens(body))):
            yield from notes(body, _TODO)[:1]


def notes(node: Node, pattern: str = _TODO) -> list[Stub]:
    """Where the comments in a node match."""
    return [
        Stub(comment.start_point[0] + offset)
        for comment in descendants(node, *COMMENTS)
        for offset, line in enumerate(text(comment).split("\n"))
        if re.search(pattern, line)
    ]
