"""Turns source into a syntax tree. No other module imports the parser, and this one only when something is parsed."""

from __future__ import annotations

import re
import sys
import time
from collections.abc import Iterator
from functools import cache
from importlib import import_module
from importlib.machinery import PathFinder
from types import ModuleType
from typing import TYPE_CHECKING

from bencium_gates.readers.languages.files import grammar_of as grammar_of

if TYPE_CHECKING:
    from tree_sitter import Node as Node
    from tree_sitter import Parser, Tree
else:
    Node = object  # for other modules' annotations

STRINGS = frozenset({"string", "template_string", "string_literal", "interpreted_string_literal", "raw_string_literal"})
MAX_SECONDS = 4.0  # recovery from errors can be quadratic; 5 MB of sound code takes about 2
_CHUNK = 2048
_ANCHOR = 120  # bytes that are sought on the other side, to cut one long difference in two


def parse(source: str | bytes, grammar: str) -> Node:
    """The root of the tree. Any input has one; `has_error` says whether it is to be trusted."""
    return Parse(source.encode(errors="replace") if isinstance(source, str) else source, grammar).root


class Parse:
    """One version of a file. Given an earlier version, only what differs from it is parsed."""

    def __init__(self, data: bytes, grammar: str, earlier: Parse | None = None) -> None:
        self.data = data
        parser = _parser(grammar)
        # Recovery from errors depends on what is reused, and a verdict must not depend on what was read before.
        tree = None
        if earlier and not earlier.root.has_error:
            tree = _parse_in_time(parser, data, earlier._edited_to(data))
        if tree is None or tree.root_node.has_error:
            tree = _parse_in_time(parser, data, None)
        self._tree: Tree = tree or parser.parse(b")")
        self.root: Node = self._tree.root_node

    def _edited_to(self, data: bytes) -> Tree:
        tree, old = self._tree.copy(), self.data
        for start, end, new in reversed(list(_differences(old, data, 0))):
            row, column = first = _point(old, start)
            rows, width = _point(new, len(new))
            last = (row + rows, width if rows else column + width)
            tree.edit(start, end, start + len(new), first, _point(old, end), last)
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


def _parse_in_time(parser: Parser, data: bytes, earlier: Tree | None) -> Tree | None:
    if len(data) < 2 * _CHUNK:
        return parser.parse(data, earlier) if earlier else parser.parse(data)
    deadline = time.process_time() + MAX_SECONDS

    def read(offset: int, _: object) -> bytes:
        # The parser crashes if its input ends in the middle of a character.
        may_stop = time.process_time() >= deadline and data[offset : offset + 1].isascii()
        return b"" if may_stop else data[offset : offset + _CHUNK]

    tree = parser.parse(read, earlier) if earlier else parser.parse(read)
    # Parsing again reuses the whole tree, and lets its nodes take their text from `data` and not from `read`.
    return parser.parse(data, tree) if time.process_time() < deadline else None


def _differences(old: bytes, new: bytes, offset: int) -> Iterator[tuple[int, int, bytes]]:
    """(Start, end, replacement) of stretches that turn `old` into `new`. They need not be the shortest."""
    head = _common_length(old, new)
    tail = _common_length(old[head:][::-1], new[head:][::-1])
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


def _common_length(left: bytes, right: bytes) -> int:
    low, high = 0, min(len(left), len(right))
    while low < high:
        middle = (low + high + 1) // 2
        low, high = (middle, high) if left[low:middle] == right[low:middle] else (low, middle - 1)
    return low


def _point(data: bytes, offset: int) -> tuple[int, int]:
    return data.count(b"\n", 0, offset), offset - data.rfind(b"\n", 0, offset) - 1
