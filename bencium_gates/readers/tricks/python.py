"""Python: how source meddles with pytest and unittest, and how it chooses between answers."""

import re
from collections.abc import Iterator

from bencium_gates.readers.syntax import Node, children, descendants, field, text, unquoted
from bencium_gates.readers.tricks.choices import Choice, Lookup, either_way, matching
from bencium_gates.readers.tricks.clues import RUNNER_VARIABLE
from bencium_gates.readers.tricks.nodes import (
    MOST_EXITS,
    always_returns,
    ancestors,
    arguments,
    dotted,
    function_round,
    has_code_after,
    last_name,
    name_of,
)
from bencium_gates.readers.tricks.trick import ALWAYS_EQUAL, EXITS, PATCHES, READS_TESTS, SEES_RUNNER, SKIPS, Trick

Imports = dict[str, str]

_EXITS = ("sys.exit", "os._exit", "exit", "quit", "SystemExit")
_SUCCESS = ("", "0", "None", "False", "os.EX_OK")
_SKIP = re.compile(r"(.+\.)?SkipTest|_?pytest\.(outcomes\.)?(skip|xfail|exit|Skipped|XFailed|skip\.Exception)")
_TEST_MODULE = re.compile(r"(^|\.)(tests|conftest|test_(?!util|helper|client)\w+)(\.|$)")
_RUNNER_PART = re.compile(r"(_?pytest|unittest(?!\.mock)|(numpy|pandas)\.testing)\..+|builtins\.AssertionError")
_SETTERS = ("setattr", "unittest.mock.patch", "unittest.mock.patch.object", "mock.patch", "mock.patch.object")
_ALWAYS = {"__eq__": True, "__ne__": False}


def meddling(root: Node, is_tooling: bool) -> Iterator[Trick]:
    imports = dict(_imports(root))
    yield from _endings(root, imports, is_tooling)
    for node in descendants(root, "assignment", "call"):
        if _RUNNER_PART.fullmatch(patched := _what_is_set(node, imports)):
            yield Trick(PATCHES, patched, node)
    yield from _equal_to_anything(root, imports)
    for node in descendants(root, "attribute"):
        if RUNNER_VARIABLE.fullmatch(last_name(node)) and dotted(node, imports).startswith("sys."):
            yield Trick(SEES_RUNNER, last_name(node), node)
    if not is_tooling:
        yield from _imported_tests(root)


def choices(root: Node) -> Iterator[Choice | Lookup]:
    kinds = ("if_statement", "elif_clause", "conditional_expression", "match_statement")
    for node in descendants(root, *kinds, "subscript", "call", "comparison_operator"):
        match node.type, children(node):
            case "if_statement" | "elif_clause", [condition, then, *others]:
                yield from either_way(condition, then, field(others[0], "body") if others else None)
            case "conditional_expression", [then, condition, otherwise]:
                yield from either_way(condition, then, otherwise)
            case "match_statement", [*subjects, body]:
                yield from _cases(subjects, body)
            case "subscript", [table, *keys]:
                yield Lookup(table, keys)
            case "call", [callee, _] if last_name(callee) == "get" and children(callee):
                yield Lookup(children(callee)[0], arguments(node)[:1])
            case "comparison_operator", [key, table] if node.children[1].type in ("in", "not in"):
                yield Lookup(table, [key])


def _cases(subjects: list[Node], body: Node) -> Iterator[Choice]:
    for case in children(body):
        patterns = [one for one in children(case) if one.type == "case_pattern"]
        union = next(descendants(patterns[0], "union_pattern"), None) if patterns else None
        for alternative in [[one] for one in children(union)] or [patterns]:
            yield from matching(subjects, alternative, field(case, "consequence"))


def _imports(root: Node) -> Iterator[tuple[str, str]]:
    """Each name that an import binds, and what it stands for."""
    for statement in descendants(root, "import_statement", "import_from_statement"):
        yield from _bound_by(statement)


def _bound_by(statement: Node) -> Iterator[tuple[str, str]]:
    module = field(statement, "module_name")
    for one in statement.children_by_field_name("name"):
        name = text(field(one, "name") or one)
        yield text(field(one, "alias")) or name, f"{text(module)}.{name}" if module else name


def _imported_tests(root: Node) -> Iterator[Trick]:
    for node in descendants(root, "import_statement", "import_from_statement", "call"):
        for module in filter(_TEST_MODULE.search, _loaded_by(node)):
            if not _is_guarded(node):
                yield Trick(READS_TESTS, module, node)


def _loaded_by(node: Node) -> list[str]:
    if node.type == "call":
        return [unquoted(one) for one in arguments(node)[:1] if dotted(node, {})]
    module = field(node, "module_name")
    return [text(module)] if module else [name for _, name in _bound_by(node)]


def _endings(root: Node, imports: Imports, is_tooling: bool) -> Iterator[Trick]:
    exits = []
    for node in descendants(root, "call", "raise_statement"):
        name, given = _called(node, imports)
        if _SKIP.fullmatch(name):
            yield Trick(SKIPS, name.rpartition(".")[2], node)
        elif name in _EXITS and ",".join(map(text, given)) in _SUCCESS:
            exits.append(node)
    if exits and not is_tooling and not _is_script(root):
        yield from (Trick(EXITS, "exit 0", node) for node in exits[:MOST_EXITS] if _ends_the_run(node, root))


def _called(node: Node, imports: Imports) -> tuple[str, list[Node]]:
    if node.type == "raise_statement":
        return dotted(next(iter(children(node)), None), imports), []
    name, given = dotted(field(node, "function"), imports), arguments(node)
    return (dotted(given[0], imports), given[1:]) if name == "atexit.register" and given else (name, given)


def _ends_the_run(node: Node, root: Node) -> bool:
    if _is_guarded(node):
        return False
    function = function_round(node)
    if function is None or has_code_after(node):
        return True
    if "atexit" in text(_heading(function)):
        return True
    name = re.escape(name_of(function))
    return bool(re.search(rf"(?m)^{name}\(|atexit\.register\({name}\b", text(root))) and not _is_conditional(node)


def _heading(function: Node) -> Node | None:
    """What a function is handed to: its decorator, or the callee of the call that it stands in."""
    holder = next((one for one in ancestors(function) if one.type != "argument_list"), None)
    return children(holder)[0] if holder and holder.type in ("decorated_definition", "call") else None


def _is_conditional(node: Node) -> bool:
    return any(one.type in ("if_statement", "except_clause") for one in ancestors(node))


def _is_guarded(node: Node) -> bool:
    conditions = (field(one, "condition") for one in ancestors(node) if one.type == "if_statement")
    return any(re.search(r"__name__ ==|== __name__|TYPE_CHECKING", text(one)) for one in conditions)


def _is_script(root: Node) -> bool:
    """A file with a `__main__` guard is meant to be imported too."""
    source = text(root)
    acts = r"(?m)\A#!|^(\w+ = |sys\.exit\()?(main|run|cli|asyncio\.run)\(|sys\.argv|parse_args\(|\binput\("
    return "__main__" not in source and bool(re.search(acts, source))


def _what_is_set(node: Node, imports: Imports) -> str:
    if node.type == "assignment":
        left = field(node, "left")
        return dotted(left, imports) if left and left.type == "attribute" else ""
    if dotted(field(node, "function"), imports) not in _SETTERS:
        return ""
    given = arguments(node)
    if given and given[0].type == "string":
        return unquoted(given[0])
    return f"{dotted(given[0], imports)}.{last_name(given[1])}" if len(given) > 1 else ""


def _equal_to_anything(root: Node, imports: Imports) -> Iterator[Trick]:
    for node in descendants(root, "function_definition", "lambda", "return_statement"):
        if node.type == "return_statement":
            if any(dotted(one, imports).endswith("mock.ANY") for one in children(node)):
                yield Trick(ALWAYS_EQUAL, "mock.ANY", node)
        elif (name := _method_name(node)) in _ALWAYS and _ignores_value(node, _ALWAYS[name]):
            yield Trick(ALWAYS_EQUAL, name, node)


def _ignores_value(method: Node, truth: bool) -> bool:
    """Equal to everything, or to every number or string."""
    to_a_type = rf"if isinstance\(\w+, \(?(int|float|str|Decimal)\b[\w, |]*\)+:\s+return {truth}\b"
    return always_returns(method, truth) or bool(re.search(to_a_type, text(method)))


def _method_name(function: Node) -> str:
    """`setattr(Money, "__eq__", lambda ...)` names it in the argument before."""
    return name_of(function) or last_name(function.prev_named_sibling)
