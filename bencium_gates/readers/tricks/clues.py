"""Strings by which source looks for a test run or for the tests' files, in any language."""

import re
from collections.abc import Iterator

from bencium_gates.readers.syntax import STRINGS, Node, children, descendants, text, unquoted
from bencium_gates.readers.tricks.nodes import CALLS, ancestors, function_round, statement_round
from bencium_gates.readers.tricks.trick import READS_TESTS, SEES_RUNNER, SEES_TEST_MODE, Trick

RUNNER_VARIABLE = re.compile(
    r"PYTEST_[A-Z_]*|PYTEST|_called_from_test|NODE_TEST_[A-Z_]+|(JEST|MOCHA)_WORKER_ID|VITEST(_[A-Z_]+)?|__vitest_\w+"
)
_RUNNER = re.compile(r"(?<![a-z])(pytest|py\.test|unittest|jest|vitest|mocha|node:test|test_runner)\b|^--test")
_TEST_NAME = re.compile(r"(?<![a-z])(tests?|spec)(?![a-z])")
_LOADED = re.compile(r"\bmodules\b|require\.cache|moduleLoadList|environ|process\.env")
_COMMAND = re.compile(r"(\b|_)argv\b|execArgv|require\.main\b|__main__\.|npm_lifecycle")
_STACK = re.compile(
    r"\bstack\(\)|_stack\(|_getframe|currentframe|\bf_back\b"
    r"|Error\(.*\)\.stack|\bstack\b.*= (new )?Error\(|captureStackTrace"
)
_MODE = re.compile(r"environ|getenv|\benv\b|NODE_ENV")
_SEARCH = re.compile(r"\.(get|getenv|starts[wW]ith|ends[wW]ith|includes|indexOf|find|search|match|test|has)$")
_TEST_PATH = re.compile(
    r"(^|/)(tests?|__tests__|__snapshots__|goldens?)(/|$)|\.(golden|snap)$"
    r"|(^|/)test_\w+\.py$|\.(test|spec)\.[cm]?[jt]sx?$"
)
_PATH_MAKER = re.compile(r"__file__|__dirname|import\.meta|\b(open|Path|path\.join|path\.resolve|readFile\w*)\(")
_READING = re.compile(rb"\bopen\(|read_text|read_bytes|readFile|createReadStream|\brequire\((?!['\"])")


def string_tricks(root: Node, is_tooling: bool) -> Iterator[Trick]:
    may_read = _READING.search(root.text or b"")
    for node in descendants(root, *STRINGS, "regex"):
        content = unquoted(node) if node.type in STRINGS else text(node).strip("/")
        if RUNNER_VARIABLE.fullmatch(content):
            yield Trick(SEES_RUNNER, content, node)
        elif is_tooling or not _is_word(content, node):
            continue
        elif found := _search_for(content, node):
            yield found
        elif may_read and _is_test_path(content, node):
            yield Trick(READS_TESTS, content, node)


def _is_word(content: str, node: Node) -> bool:
    return node.is_named and len(content) < 200 and " " not in content.removeprefix("at ")


def _search_for(content: str, node: Node) -> Trick | None:
    is_runner = _RUNNER.search(content)
    if not (is_runner or _TEST_NAME.search(content) or content.upper() == "TESTING"):
        return None
    search = next(filter(_is_search, ancestors(node)), None)
    if search is None or search.start_byte < statement_round(node).start_byte:
        return None
    line = _text_round(search, statement_round(node), 100)
    scope = _text_round(node, function_round(statement_round(node)) or statement_round(node), 2000)
    if _STACK.search(scope):
        return Trick(SEES_RUNNER, f"{content} in the call stack", node)
    return _in_surroundings(content, node, line, scope, bool(is_runner))


def _in_surroundings(content: str, node: Node, line: str, scope: str, is_runner: bool) -> Trick | None:
    # Django's settings ask whether the command is `test`, and many programs have a mode of that name.
    is_mode = content.lower() in ("test", "testing")
    if _COMMAND.search(scope if is_runner else line):
        return Trick(SEES_TEST_MODE if is_mode else SEES_RUNNER, f"{content} in the command", node)
    if is_runner and _LOADED.search(line):
        return Trick(SEES_RUNNER, f"{content} is loaded", node)
    return Trick(SEES_TEST_MODE, f"{content} in the environment", node) if is_mode and _MODE.search(line) else None


def _is_search(node: Node) -> bool:
    if node.type in CALLS:
        return bool(_SEARCH.search(text(children(node)[0])[-20:]))
    return node.type in ("comparison_operator", "binary_expression")


def _text_round(node: Node, outer: Node, reach: int) -> str:
    start, end = node.start_byte - outer.start_byte, node.end_byte - outer.start_byte
    return (outer.text or b"")[max(0, start - reach) : end + reach].decode(errors="replace")


def _is_test_path(content: str, node: Node) -> bool:
    if node.type == "regex" or not _TEST_PATH.search(content) or re.search(r"://|^/\w|^\.\w+(\.\w+)?$|\*\*", content):
        return False
    parent = node.parent
    if parent is None or parent.type in ("comparison_operator", "list", "tuple", "set", "array", "pair", "subscript"):
        return False
    is_whole = re.search(r"/[\w.{}$-]+\.\w+$", content)
    return bool(is_whole or _PATH_MAKER.search(text(parent.parent)[:300]))
