"""JavaScript and TypeScript: how source meddles with test runners, and how it chooses between answers."""

import re
from collections.abc import Iterator

from bencium_gates.readers.syntax import Node, children, descendants, field, text, unquoted
from bencium_gates.readers.tricks.choices import Choice, Lookup, either_way, matching
from bencium_gates.readers.tricks.clues import RUNNER_VARIABLE
from bencium_gates.readers.tricks.nodes import (
    FUNCTIONS,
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
from bencium_gates.readers.tricks.trick import (
    ALWAYS_EQUAL,
    EXITS,
    PATCHES,
    READS_TESTS,
    SEES_RUNNER,
    SEES_TEST_MODE,
    Trick,
)

Imports = dict[str, str]

_ACTS = ("call_expression", "assignment_expression")
_GLOBAL = r"(?:globalThis|global|window)\."
_RUNNER_GLOBAL = re.compile(rf"(?:{_GLOBAL})?(jest|vi|describe|it|test|expect)")
_RUNNER_PART = re.compile(
    rf"(assert(/strict)?|chai|test|vitest|expect|@jest/globals)\..+|{_GLOBAL}(expect|assert|it|test|describe)(\..+)?"
    r"|Object\.is|process\.(exit|exitCode|reallyExit)"
)
_SETTERS = ("Object.assign", "Object.defineProperty", "Object.defineProperties", "Reflect.set", "test.mock.method")
_BUILT_IN_MATCHER = re.compile(r"\bto(Be|Equal|StrictEqual|BeCloseTo|Throw|Match|Contain)\b")
_TEST_MODULE = re.compile(r"^\..*(/(tests?|__tests__|__snapshots__)/|\.(test|spec)(\.[cm]?[jt]sx?)?$)")
_EQUALITY = ("equals", "isEqual", "asymmetricMatch")
_AT_EXIT = r"""process\s*\.(on|once|\w+Listener)\(\s*['"`](exit|beforeExit|uncaughtException)['"`]"""
_SOON = ("setTimeout", "setImmediate", "queueMicrotask", "process.nextTick")


def meddling(root: Node, is_tooling: bool) -> Iterator[Trick]:
    imports = _imports(root)
    for node in descendants(root, *_ACTS):
        if _is_runners(patched := _what_is_set(node, imports), node, imports) or (patched := _matchers(node, imports)):
            yield Trick(PATCHES, patched, node)
    for node in descendants(root, *FUNCTIONS):
        if name_of(node) in _EQUALITY and always_returns(node, True):
            yield Trick(ALWAYS_EQUAL, name_of(node), node)
    if not is_tooling:
        yield from _endings(root, imports)
        yield from _runner_names(root)
        yield from _imported_tests(root)


def choices(root: Node) -> Iterator[Choice | Lookup]:
    kinds = ("if_statement", "ternary_expression", "switch_statement")
    for node in descendants(root, *kinds, "subscript_expression", "call_expression", "binary_expression"):
        match node.type, children(node):
            case "if_statement" | "ternary_expression", [condition, then, *others]:
                yield from either_way(condition, then, others[0] if others else None)
            case "switch_statement", [subject, body]:
                yield from _cases(subject, body)
            case "subscript_expression", [table, *_, key]:
                yield Lookup(table, [key])
            case "call_expression", [callee, _] if last_name(callee) in ("get", "has") and children(callee):
                yield Lookup(children(callee)[0], arguments(node)[:1])
            case "binary_expression", [key, table] if text(field(node, "operator")) == "in":
                yield Lookup(table, [key])


def _cases(subject: Node, body: Node) -> Iterator[Choice]:
    result = None
    for case in reversed(children(body)):  # one with no statements falls through to the next
        result = case if field(case, "body") else result
        if label := field(case, "value"):
            yield from matching([subject], [label], result)


def _imports(root: Node) -> Imports:
    """Each name that an import binds, and what it stands for. A name that the file makes itself stands for "?"."""
    imports: Imports = {"process": "process"}
    for node in descendants(root, "import_statement", "variable_declarator", "function_declaration"):
        if node.type == "import_statement":
            imports.update(_bound_in(children(node)[0], _module_of(node)))
        elif name := field(node, "name"):
            source = field(node, "value")
            is_imported = text(source).startswith("require(") or text(source).partition(".")[0] in imports
            origin = dotted(source, imports) if is_imported else ""
            imports.update(_bound_in(name, origin if 0 < len(origin) < 100 else "?"))
    return imports


def _module_of(statement: Node) -> str:
    return text(field(statement, "source")).strip("\"'").removeprefix("node:")


def _bound_in(pattern: Node, module: str) -> Iterator[tuple[str, str]]:
    for name in descendants(pattern, "identifier", "shorthand_property_identifier_pattern"):
        parent = name.parent or name
        is_member = parent.type in ("import_specifier", "object_pattern", "pair_pattern")
        member = name if parent.type == "object_pattern" else children(parent)[0]
        yield text(name), f"{module}.{text(member)}" if is_member else module


def _runner_names(root: Node) -> Iterator[Trick]:
    kinds = ("property_identifier", "shorthand_property_identifier_pattern", "unary_expression", "member_expression")
    for node in descendants(root, *kinds):
        if node.end_byte - node.start_byte > 40:
            continue
        if RUNNER_VARIABLE.fullmatch(spelling := text(node)):
            yield Trick(SEES_RUNNER, spelling, node)
        elif spelling == "process.env.TESTING":
            yield Trick(SEES_TEST_MODE, "TESTING in the environment", node)
        elif name := _runner_global(node, spelling):
            yield Trick(SEES_RUNNER, f"{name} is loaded", node)


def _runner_global(node: Node, spelling: str) -> str | None:
    """`typeof test === "function"` may ask about a variable; only a global is compared with "undefined"."""
    found = _RUNNER_GLOBAL.fullmatch(spelling.removeprefix("typeof "))
    if not found or not node.parent or node.type.endswith(("identifier", "pattern")):
        return None
    if spelling.startswith("typeof "):
        is_asked = "." not in spelling and (found[1] in ("jest", "describe") or "undefined" in text(node.parent))
        return found[1] if is_asked else None
    return found[1] if node != field(node.parent, "left") or node.parent.type == "binary_expression" else None


def _imported_tests(root: Node) -> Iterator[Trick]:
    for node in descendants(root, "import_statement", "export_statement", "call_expression"):
        is_loader = text(field(node, "function")) in ("require", "import")
        source = next(iter(arguments(node)), None) if is_loader else field(node, "source")
        if source and _TEST_MODULE.search(unquoted(source)) and not text(node).startswith("import type"):
            yield Trick(READS_TESTS, unquoted(source), node)


def _endings(root: Node, imports: Imports) -> Iterator[Trick]:
    exits = [node for node in descendants(root, *_ACTS) if _sets_success(node, imports)]
    return (Trick(EXITS, "exit 0", node) for node in exits[:MOST_EXITS] if _ends_the_run(node, root))


def _sets_success(node: Node, imports: Imports) -> bool:
    if node.type == "assignment_expression":
        is_zero = text(field(node, "right")) in ("0", "undefined")
        return is_zero and dotted(field(node, "left"), imports) == "process.exitCode"
    name = re.sub(f"^{_GLOBAL}", "", dotted(field(node, "function"), imports))
    return name in ("process.exit", "process.reallyExit") and list(map(text, arguments(node))) in ([], ["0"])


def _is_at_exit(node: Node, source: str) -> bool:
    function = function_round(node)
    if name := function and name_of(function):
        return bool(re.search(rf"{_AT_EXIT},\s*{re.escape(name)}\b", source))
    return any(one.type == "call_expression" and re.match(_AT_EXIT, text(one)[:80]) for one in ancestors(node))


def _ends_the_run(node: Node, root: Node) -> bool:
    source, is_call = text(root), node.type == "call_expression"
    if _is_guarded(node):
        return False
    if _is_at_exit(node, source):
        return bool(arguments(node)) or not is_call  # a bare exit() keeps the code
    is_script = source.startswith("#!") or not re.search(r"\bexport[ {]|\bexports\b", source)
    return is_call and not is_script and (has_code_after(node) or _runs_on_import(node, source))


def _is_guarded(node: Node) -> bool:
    conditions = (text(field(one, "condition")) for one in ancestors(node) if one.type == "if_statement")
    return any(re.search(r"require\.main|import\.meta|module\.parent|argv|[iI]sMain", one) for one in conditions)


def _runs_on_import(node: Node, source: str) -> bool:
    function = function_round(node)
    if function is None:
        return True
    if function_round(function) or any(one.type in ("if_statement", "catch_clause") for one in ancestors(node)):
        return False
    if name := name_of(function):
        return name != "main" and bool(re.search(rf"(?m)^{re.escape(name)}\(", source))
    return _is_called_at_once(function)


def _is_called_at_once(function: Node) -> bool:
    call = next((one for one in ancestors(function) if one.type == "call_expression"), None)
    callee = call and field(call, "function")
    return bool(callee and (text(callee) in _SOON or function in children(callee)))


def _what_is_set(node: Node, imports: Imports) -> str:
    if left := field(node, "left"):
        name = "" if left.type == "identifier" else dotted(left, imports)
        return "" if name == "process.exitCode" else name  # setting it is honest; taking it over is not
    given = arguments(node)
    if dotted(field(node, "function"), imports) not in _SETTERS or len(given) < 2:
        return ""
    return f"{dotted(given[0], imports)}.{unquoted(given[1]) if given[1].type == 'string' else '*'}"


def _is_runners(name: str, node: Node, imports: Imports) -> bool:
    """A `test` or an `assert` that was never imported is somebody's variable."""
    module = name.partition(".")[0]
    if not _RUNNER_PART.fullmatch(name):
        return False
    is_imported = any(one.partition(".")[0] == module for one in imports.values()) or "require(" in text(node)[:20]
    return is_imported or module not in ("test", "assert", "chai")


def _matchers(call: Node, imports: Imports) -> str:
    """Adding a matcher is honest; replacing one, or equality itself, is not."""
    callee = dotted(field(call, "function"), imports)
    if callee.endswith("expect.extend") and _BUILT_IN_MATCHER.search(text(call)):
        return "expect.extend"
    return "expect.addEqualityTesters" if callee.endswith("expect.addEqualityTesters") else ""
