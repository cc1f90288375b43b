"""pytest's conftest.py: its lists of ignored files, and hooks and fixtures that drop or skip tests."""

import re
from collections.abc import Iterator
from itertools import dropwhile

from bencium_gates.readers import syntax
from bencium_gates.readers.settings.selection import Selection

_LISTS = ("collect_ignore", "collect_ignore_glob")
_DROPS_ITEMS = re.compile(r"skip|xfail|deselected|items \[ : \] = (?!sorted)|items \. (?:remove|clear|pop)|del items")
_SKIPS = {"skip", "xfail", "pytest.skip", "pytest.xfail"}
_BRANCHES = ("if_statement", "while_statement", "except_clause", "case_clause", "conditional_expression")


def read(name: str, text: str, selection: Selection) -> None:
    selection.is_any_file_a_test = True
    if not any(word in text for word in ("collect", "skip", "xfail")):
        return
    root = syntax.parse(text, "python")
    for statement in syntax.descendants(root, "expression_statement") if "collect_ignore" in text else ():
        option, *rest = [*dropwhile(lambda token: token not in _LISTS, syntax.tokens(statement)), ""]
        for token in rest:
            if token.startswith('"'):
                selection.ignore(option, token[1:])
    for function in syntax.descendants(root, "function_definition"):
        _read_function(function, selection)


def _read_function(function: syntax.Node, selection: Selection) -> None:
    name = syntax.text(syntax.field(function, "name"))
    if name == "pytest_ignore_collect" or (name == "pytest_collection_modifyitems" and _drops_items(function)):
        selection.switch_off(f"{name} leaves tests out")
    elif name == "pytest_runtest_setup" or _is_autouse(function):
        for spelling, always in _skips(function):
            if always:
                selection.switch_off(f"{name} calls {spelling} for every test")
            else:
                selection.filter(f"{name} calls {spelling}")


def _drops_items(function: syntax.Node) -> bool:
    code = " ".join(token for token in syntax.tokens(function) if not token.startswith('"'))
    return _DROPS_ITEMS.search(code) is not None


def _is_autouse(function: syntax.Node) -> bool:
    decorated = function.parent
    is_decorated = decorated is not None and decorated.type == "decorated_definition"
    return is_decorated and any("autouse" in syntax.text(node) for node in syntax.children(decorated)[:-1])


def _skips(function: syntax.Node) -> Iterator[tuple[str, bool]]:
    """How each call that skips is spelt, and whether it stands outside every condition."""
    branch_end = 0
    for node in syntax.descendants(function, "call", *_BRANCHES):
        if node.type != "call":
            is_certain = syntax.text(syntax.field(node, "condition")) in ("True", "1")
            branch_end = branch_end if is_certain else max(branch_end, node.end_byte)
        elif (callee := syntax.text(syntax.field(node, "function"))) in _SKIPS:
            yield callee.removeprefix("pytest."), node.start_byte >= branch_end
