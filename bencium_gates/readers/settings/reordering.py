"""Tells a new order of pytest's items from a selection among them."""

from itertools import chain

from bencium_gates.readers.settings.python import callee
from bencium_gates.readers.syntax import Node, children, descendants, field, text, tokens

_SHRINKS = {"remove", "pop", "clear", "del"}
_LARGEST_FUNCTION = 1_000  # in nodes, which bounds the recursion


def only_reorders(value: Node, function: Node) -> bool:
    """Whether this value for `items[:]` surely holds every item."""
    if function.descendant_count > _LARGEST_FUNCTION:
        return False
    names = set(map(text, _parts(value)))
    values = [field(it, "right") for it in descendants(function, "assignment") if text(field(it, "left")) in names]
    if len(values) > len(names) or not _SHRINKS.isdisjoint(tokens(function)):
        return False
    parts = list(chain.from_iterable(map(_parts, [value, *filter(None, values)])))
    is_whole = not {"items", "items[::-1]"}.isdisjoint(map(text, parts)) or _are_complements(parts)
    return is_whole or any(_deals_out(loop, names) for loop in descendants(function, "for_statement"))


def _parts(value: Node) -> list[Node]:
    """The lists that are joined, whatever is done to their order."""
    arguments = field(value, "arguments")
    if arguments and arguments.type == "argument_list" and callee(value) in ("sorted", "reversed", "list"):
        inner = children(arguments)[:1]
    elif text(field(value, "operator")) == "+" or value.type in ("parenthesized_expression", "list", "list_splat"):
        inner = children(value)
    else:
        return [value]
    return [part for each in inner for part in _parts(each)]


def _are_complements(parts: list[Node]) -> bool:
    """`[i for i in items if slow(i)]`, and the same with one `not`."""
    filters = [tokens(part) for part in parts if part.type == "list_comprehension"]
    plain = [
        words for words in filters if words[4:7] == ["in", "items", "if"] and {"and", "or", "if"}.isdisjoint(words[7:])
    ]
    return any(
        words[:at] + words[at + 1 :] in plain for words in plain for at, word in enumerate(words) if word == "not"
    )


def _deals_out(loop: Node, lists: set[str]) -> bool:
    appends = {f"{name}.append({text(field(loop, 'left'))})" for name in lists}
    is_whole = text(field(loop, "right")) == "items" and {"continue", "break"}.isdisjoint(tokens(loop))
    return is_whole and _always(field(loop, "body"), appends)


def _always(node: Node | None, statements: set[str]) -> bool:
    """Whether every way through this code runs one of the statements."""
    if node is None:
        return False
    if node.type in ("if_statement", "try_statement"):
        return _in_every_branch(node, statements)
    is_sequence = node.type == "block" or node.type.endswith("_clause")
    return text(node) in statements or (is_sequence and any(_always(part, statements) for part in children(node)))


def _in_every_branch(node: Node, statements: set[str]) -> bool:
    parts = [(part.type, _always(part, statements)) for part in children(node)]
    usual = [("block", True) in parts, ("else_clause", True) in parts]
    has_gap = ("elif_clause", False) in parts or ("except_clause", False) in parts
    return not has_gap and (all(usual) if node.type == "if_statement" else any(usual))
