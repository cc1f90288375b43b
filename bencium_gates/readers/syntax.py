"""Turns source into a syntax tree. No other module imports the parser, and this one only when something is parsed."""

from __future__ import annotations

import re
import sys
from bisect import bisect_left
from collections.abc import Iterator
from functools import cache
from importlib import import_module
from importlib.machinery import PathFinder
from types import ModuleType
from typing import TYPE_CHECKING

from bencium_gates.readers.languages.files import grammar_of as grammar_of
from bencium_gates.readers.tests.limits import Allowance, UnreadableError

if TYPE_CHECKING:
    from tree_sitter import Node as Node
    from tree_sitter import Parser, Tree
else:
    Node = object  # for other modules' annotations

STRINGS = frozenset({"string", "template_string", "string_literal", "interpreted_string_literal", "raw_string_literal"})
_SMALL = 64_000  # bytes, which the worst text that we know takes three seconds to parse
_CHUNK = 4096
_MAX_BROKEN_NODES = 500_000  # a broken file is parsed several times
_ANCHOR = 60  # bytes that are sought on the other side, to cut one long difference in two


def parse(source: str | bytes, grammar: str) -> Node:
    """The root of the tree. Any input has one; `has_error` says whether it is to be trusted."""
    try:
        return Parse(source.encode(errors="replace") if isinstance(source, str) else source, grammar).root
    except UnreadableError:
        return Parse(b")", grammar).root


class Parse:
    """One version of a file, or an UnreadableError. Given an earlier version, only what differs from it is parsed."""

    def __init__(self, data: bytes, grammar: str, earlier: Parse | None = None) -> None:
        self.data, self.grammar = data, grammar
        edited = earlier._edited_to(data) if earlier and not earlier.root.has_error else None
        self._tree: Tree = _parse(_parser(grammar), data, edited)
        if edited and self._tree.root_node.has_error:
            # Recovery from errors depends on what is reused, and a verdict must not depend on what was read before.
            self._tree = _parse(_parser(grammar), data, None)
        self.root: Node = self._tree.root_node

    def _edited_to(self, data: bytes) -> Tree:
        tree, old = self._tree.copy(), self.data
        point, done, shift = (0, 0), 0, 0
        for start, end, new in _differences(old, data, 0):
            first = _point_after(point, old[done:start])
            last, point = _point_after(first, old[start:end]), _point_after(first, new)
            tree.edit(start + shift, end + shift, start + shift + len(new), first, last, point)
            done, shift = end, shift + len(new) - (end - start)
        return tree


def text(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def field(node: Node, name: str) -> Node | None:
    return node.child_by_field_name(name)


def children(node: Node | None) -> list[Node]:
    """The named children, without comments."""
    return [child for child in node.named_children if not child.is_extra or child.is_error] if node else []


def descendants(node: Node, *kinds: str) -> Iterator[Node]:
    """The nodes of these kinds at or below `node`, in the order of the source."""
    waiting = [node]
    while waiting:
        node = waiting.pop()
        if node.type in kinds:
            yield node
        waiting += node.named_children[::-1]


def unquoted(node: Node) -> str:
    """A string literal as it is written, without its prefix and quotes."""
    return text(node).lstrip("rRbBfFuU#").rstrip("#").strip("\"'`")


def tokens(*nodes: Node) -> list[str]:
    """The leaves, without comments. A string is one token: `"` and its content, however it was quoted."""
    found, waiting = [], list(nodes[::-1])
    while waiting:
        node = waiting.pop()
        if node.type in STRINGS and node.is_named:
            found.append('"' + unquoted(node))
        elif not node.is_extra or node.is_error:
            waiting += node.children[::-1]
            if not node.child_count and (token := text(node)):
                found.append(token)
    return found


def without_comments(node: Node) -> str:
    source, offset = node.text or b"", node.start_byte
    pieces, position = [], 0
    for mark in re.finditer(rb"#|//|/\*", source):
        start = mark.start()
        found = node.named_descendant_for_byte_range(offset + start, offset + start + 1) if start >= position else None
        if found and found.is_extra and not found.is_error:
            pieces.append(source[position:start])
            position = found.end_byte - offset
    return b" ".join([*pieces, source[position:]]).decode(errors="replace")


@cache
def _parser(grammar: str) -> Parser:
    import tree_sitter

    binding = _binding("tree_sitter_" + ("typescript" if grammar == "tsx" else grammar))
    load = getattr(binding, "language", None) or getattr(binding, f"language_{grammar}")  # a package of several
    return tree_sitter.Parser(tree_sitter.Language(load()))


def _binding(package: str) -> ModuleType:
    """A grammar's C module. The package round it imports importlib.resources, which would cost a hook 7 ms."""
    home = PathFinder.find_spec(package, sys.path)
    spec = home and PathFinder.find_spec(f"{package}._binding", home.submodule_search_locations)
    module = spec.loader.create_module(spec) if spec and spec.loader else None
    return module or import_module(package)


def _parse(parser: Parser, data: bytes, earlier: Tree | None) -> Tree:
    if len(data) > _SMALL:
        # Only a parse through a callback can be stopped, and only one of bytes gives its nodes their text quickly.
        earlier = _parse_within_limits(parser, data, earlier)
    return parser.parse(data, earlier) if earlier else parser.parse(data)


def _parse_within_limits(parser: Parser, data: bytes, earlier: Tree | None) -> Tree:
    allowance, reason = Allowance(), ""

    def read(offset: int, _: object) -> bytes:
        nonlocal reason
        reason = reason or allowance.exceeded(offset)
        # The parser crashes if its input ends in the middle of a character.
        return b"" if reason and data[offset : offset + 1].isascii() else data[offset : offset + _CHUNK]

    tree = parser.parse(read, earlier) if earlier else parser.parse(read)
    if reason or (tree.root_node.has_error and tree.root_node.descendant_count > _MAX_BROKEN_NODES):
        raise UnreadableError(reason or "it is very large and has syntax errors")
    return tree


def _differences(old: bytes, new: bytes, offset: int) -> Iterator[tuple[int, int, bytes]]:
    """(Start, end, replacement) of stretches that turn `old` into `new`. They need not be the shortest."""
    lengths, view = range(1, min(len(old), len(new)) + 1), memoryview(old)
    head = bisect_left(lengths, True, key=lambda length: not new.startswith(view[:length]))
    tail = bisect_left(lengths, True, hi=len(lengths) - head, key=lambda length: not new.endswith(view[-length:]))
    old, new, offset = old[head : len(old) - tail], new[head : len(new) - tail], offset + head
    middle = len(old) // 2
    anchor = _nearest(new, old[middle : middle + _ANCHOR], len(new) // 2) if middle > _ANCHOR else -1
    if anchor >= 0:
        yield from _differences(old[:middle], new[:anchor], offset)
        yield from _differences(old[middle:], new[anchor:], offset + middle)
    elif old or new:
        yield offset, offset + len(old), new


def _nearest(data: bytes, part: bytes, place: int) -> int:
    places = [found for found in (data.find(part, place), data.rfind(part, 0, place + len(part))) if found >= 0]
    return min(places, key=lambda found: abs(found - place), default=-1)


def _point_after(start: tuple[int, int], data: bytes) -> tuple[int, int]:
    rows, width = data.count(b"\n"), len(data) - data.rfind(b"\n") - 1
    return start[0] + rows, width if rows else start[1] + width
