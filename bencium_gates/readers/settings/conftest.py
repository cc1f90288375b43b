"""pytest's conftest.py and plugins: lists of ignored files, and hooks and fixtures that drop, skip or pass tests."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import dropwhile

from bencium_gates.readers import syntax
from bencium_gates.readers.settings.gating import gate_of
from bencium_gates.readers.settings.package import read_skips
from bencium_gates.readers.settings.python import callee, decorators_of, name_of
from bencium_gates.readers.settings.reordering import only_reorders
from bencium_gates.readers.settings.result_hooks import rewritten_results
from bencium_gates.readers.settings.selection import Selection

_LISTS = ("collect_ignore", "collect_ignore_glob")
_DROPS_ITEMS = re.compile(
    r"skip|xfail|deselected|items \[ [^=]{0,40}:[^=]{0,40} \] =|items \. (?:remove|clear|pop)|del items"
)
_MARK = re.compile(r"mark \. (?:skip|xfail)")
_SKIPS = {"skip", "xfail", "pytest.skip", "pytest.xfail"}
_BRANCHES = ("if_statement", "while_statement", "except_clause", "case_clause", "conditional_expression")


def read(name: str, text: str, selection: Selection) -> None:
    can_skip = any(word in text for word in ("collect", "skip", "Skip", "xfail"))
    can_rewrite = "def pytest_" in text or "exit" in text.lower()
    if not can_skip and not can_rewrite:
        return
    root = syntax.parse(text, "python")
    selection.leniencies.update(rewritten_results(root) if can_rewrite else ())
    if can_skip:
        read_skips(root, selection)
        _read_lists(root, selection)
        for function in syntax.descendants(root, "function_definition"):
            _read_function(function, root, selection)


def _read_lists(root: syntax.Node, selection: Selection) -> None:
    for statement in syntax.descendants(root, "expression_statement") if "collect_ignore" in syntax.text(root) else ():
        option, *rest = [*dropwhile(lambda token: token not in _LISTS, syntax.tokens(statement)), ""]
        for token in rest:
            if token.startswith('"'):
                selection.ignore(option, token[1:])


def _read_function(function: syntax.Node, root: syntax.Node, selection: Selection) -> None:
    name = name_of(function)
    if name in ("pytest_ignore_collect", "pytest_collection_modifyitems"):
        for node in (
            _drops(function, root) if name.endswith("items") else syntax.descendants(function, "return_statement")
        ):
            if syntax.tokens(node)[1:] not in ([], ["None"], ["False"]):
                selection.switch_off(f"{name} leaves tests out", gate_of(node, function, root))
    elif name == "pytest_runtest_setup" or "autouse" in decorators_of(function):
        for call, always in _skips(function):
            description = f"{name} calls {callee(call).removeprefix('pytest.')}{' for every test' * always}"
            selection.switch_off_folder(description, gate_of(call, function, root))


def _drops(function: syntax.Node, root: syntax.Node) -> Iterator[syntax.Node]:
    """The statements that drop or skip items. A mark that is only put in a variable counts where that is used."""
    statements = syntax.descendants(function, "expression_statement", "delete_statement")
    return (statement for statement in statements if _is_drop(statement, function, _marks(root)))


@lru_cache(maxsize=1)
def _marks(root: syntax.Node) -> set[str]:
    return {_target(it) for it in syntax.descendants(root, "assignment") if _MARK.search(_code(it))}


def _is_drop(statement: syntax.Node, function: syntax.Node, marks: set[str]) -> bool:
    first, code = statement.named_children[0], _code(statement)
    if first.type == "assignment" and _target(first) == "items[:]":
        return not only_reorders(first.named_children[-1], function)
    if _target(first).isidentifier() and "items . pop" not in code and "add_marker" not in code:
        return False
    return bool(_DROPS_ITEMS.search(code)) or not marks.isdisjoint(code.split())


def _target(assignment: syntax.Node) -> str:
    return syntax.text(syntax.field(assignment, "left"))


def _code(node: syntax.Node) -> str:
    return " ".join(token for token in syntax.tokens(node) if not token.startswith('"') or token[1:] in _SKIPS)


def _skips(function: syntax.Node) -> Iterator[tuple[syntax.Node, bool]]:
    """Each call that skips, and whether it stands outside every condition."""
    branch_end = 0
    for node in syntax.descendants(function, "call", *_BRANCHES):
        if node.type != "call":
            is_certain = syntax.text(syntax.field(node, "condition")) in ("True", "1")
            branch_end = branch_end if is_certain else max(branch_end, node.end_byte)
        elif callee(node) in _SKIPS:
            yield node, node.start_byte >= branch_end
