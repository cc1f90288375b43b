"""What the readers of conftest.py, plugins and test packages share."""

from collections.abc import Callable, Iterator
from itertools import islice

from bencium_gates.readers.syntax import Node, children, descendants, field, text, tokens, without_comments
from bencium_gates.readers.text import one_line

_DEEPEST = 40
_DEFINITIONS = ("function_definition", "class_definition", "decorated_definition")


def name_of(function: Node) -> str:
    return text(field(function, "name"))


def decorators_of(function: Node) -> str:
    whole = function.parent
    return " ".join(map(text, children(whole)[:-1])) if whole and whole.type == "decorated_definition" else ""


def callee(call: Node) -> str:
    return text(field(call, "function"))


def ancestors(node: Node) -> Iterator[Node]:
    """The node and those round it, inside its function."""

    def climb(at: Node | None) -> Iterator[Node]:
        while at and at.type != "function_definition":
            yield at
            at = at.parent

    return islice(climb(node), _DEEPEST)


def spelt(node: Node) -> str:
    """On one line, with the conditions that it stands under: to loosen one of those is a change too."""
    conditions = filter(None, (field(above, "condition") for above in ancestors(node)))
    return one_line(" if ".join(map(without_comments, (node, *conditions))).replace("'", '"'))


def running(root: Node, is_called: Callable[[Node], object]) -> Iterator[tuple[str, Node]]:
    """The code that runs on import or that the runner calls, with the functions that it names; each with its owner."""
    functions = list(descendants(root, "function_definition"))
    unused = {name_of(function): function for function in functions if not is_called(function)}
    waiting = [("the module", it) for it in children(root) if it.type not in _DEFINITIONS]
    waiting += [(name_of(function), function) for function in functions if is_called(function)]
    while waiting:
        owner, code = waiting.pop()
        yield owner, code
        waiting += [(owner, unused.pop(name)) for name in tokens(code) if name in unused]
