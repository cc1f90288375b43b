"""pytest hooks that turn a failure into a pass. Those that only read a report, or fail a run, are harmless."""

import re
from collections.abc import Iterator

from bencium_gates.readers.settings.python import callee, decorators_of, name_of, running, spelt
from bencium_gates.readers.syntax import Node, children, descendants, field, text, tokens

_RESULTS = {"outcome", "exitstatus", "testsfailed", "wasxfail", "excinfo", "_excinfo"}
_TEST_ITSELF = {"obj", "_obj", "function", "runtest"}
_RUNS_TEST = {*_TEST_ITSELF, "yield", "get_result", "runtestprotocol", "hook", "ihook"}
_EXCUSES = re.compile(r"\b(?:force_result|xfail|SkipTest|(?<!mark\.)skip(?:\.Exception)?)$")
_A_FAILURE = re.compile(r"""["']failed["']|[1-9]\d*|[\w.]*\b(?:TESTS_FAILED|INTERRUPTED|\w+_ERROR)""")
_EXITS_WELL = re.compile(
    r"(?:sys\.|os\._)?exit\((?:0|None)?\)|SystemExit\(0?\)|(?:pytest\.)?exit\(.*(?:[=,]\s*0|\.OK),?\s*\)"
    r"|atexit\.register\((?:sys\.|os\._)exit, 0\)",
    re.DOTALL,
)
# A result from one of these takes the place of pytest's own work.
_TAKE_OVER = ("pytest_pyfunc_call", "pytest_runtest_protocol", "pytest_runtestloop", "pytest_cmdline_main")
_ROUND_A_TEST = (*_TAKE_OVER, "pytest_runtest_call", "pytest_runtest_makereport")


def rewritten_results(root: Node) -> Iterator[str]:
    for owner, code in running(root, _is_hook):
        hook = next((hook for hook in _ROUND_A_TEST if hook in decorators_of(code)), owner)  # `specname`
        for fault, node in _faults(code, hook):
            yield f"{hook} {fault} {spelt(node)}"


def _faults(code: Node, hook: str) -> Iterator[tuple[str, Node]]:
    for node in descendants(code, "assignment", "augmented_assignment", "call"):
        if _forces_result(node, hook) if node.type == "call" else _sets_result(node):
            yield "rewrites results with", node
    if hook in _ROUND_A_TEST:
        yield from (("swallows failures with", node) for node in _swallowers(code))
    if hook in _TAKE_OVER and _is_hook(code):
        yield from (("runs no test before", node) for node in _idle_returns(code))


def _is_hook(function: Node) -> bool:
    return name_of(function).startswith("pytest_") or "atexit" in decorators_of(function)


def _sets_result(assignment: Node) -> bool:
    target, value = field(assignment, "left"), field(assignment, "right")
    if target is None or value is None or target.type != "attribute" or text(field(target, "object")) == "self":
        return False
    attribute = text(field(target, "attribute"))
    if attribute in _TEST_ITSELF:  # wrapping a test is common; replacing it is not
        return value.type == "lambda" and "(" not in tokens(value)
    return attribute in _RESULTS and ("-=" in tokens(assignment) or not _A_FAILURE.fullmatch(text(value)))


def _forces_result(call: Node, hook: str) -> bool:
    name, arguments = callee(call).rpartition(".")[2], list(map(text, children(field(call, "arguments"))))
    if name == "setattr":
        return len(arguments) == 3 and arguments[1].strip("\"'") in _RESULTS and not _A_FAILURE.fullmatch(arguments[2])
    if hook in _ROUND_A_TEST and _EXCUSES.search(callee(call)):
        return True
    return bool(_EXITS_WELL.fullmatch(text(call))) or (name.endswith("Report") and '"passed' in tokens(call))


def _swallowers(code: Node) -> Iterator[Node]:
    for block in descendants(code, "try_statement", "with_statement"):
        if not _RUNS_TEST.isdisjoint(tokens(field(block, "body") or block)):
            yield from filter(_swallows, children(block))


def _swallows(clause: Node) -> bool:
    words = set(tokens(clause))
    if clause.type == "except_clause":
        return words.isdisjoint(("raise", "fail", "force_exception"))
    return {"with_clause": "suppress", "finally_clause": "return"}.get(clause.type) in words


def _idle_returns(function: Node) -> Iterator[Node]:
    """Each result that is given before anything could have run the test."""
    runs = [it.start_byte for it in descendants(function, "identifier", "yield") if _runs_test(it)]
    for statement in descendants(function, "return_statement"):
        if tokens(statement)[1:] in (["True"], ["0"], ["1"]) and statement.end_byte <= min(
            runs, default=function.end_byte
        ):
            yield statement


def _runs_test(node: Node) -> bool:
    return node.type == "yield" or text(node) in _RUNS_TEST
