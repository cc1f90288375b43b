"""Go: the tests of `go test`, with their named subtests and the methods of testify suites."""

from bencium_gates.readers.syntax import STRINGS, Node, children, field, text, tokens
from bencium_gates.readers.tests.dialect import Link, Skip
from bencium_gates.readers.tests.language import Language
from bencium_gates.readers.tests.outline import COLLECTED, UNCOLLECTED, Case, Outline
from bencium_gates.readers.tests.placeholders import Failure

_FUNCTIONS = ("function_declaration", "method_declaration")
_FAILURES = ("Error", "Errorf", "Fatal", "Fatalf", "Fail", "FailNow")
_SUITES = ("s", "suite")
_SUITE_CHECKS = ("Equal", "NoError", "True", "False", "Nil", "NotNil", "Contains", "Len", "Require")


class GoLanguage(Language):
    roles = {  # noqa: RUF012
        "statement_list": "block",
        "if_statement": "branch",
        "call_expression": "call",
        "selector_expression": "member",
        **dict.fromkeys(("expression_case", "type_case", "communication_case", "default_case"), "sometimes"),
    }
    asserting_calls = ("Expect",)
    asserting_objects = ("assert", "require")
    skipping_calls = ("Skip", "Skipf", "SkipNow")
    runners = ("t", "tb", "f", "T", *_SUITES)
    failure = Failure("call_expression", if_unfinished="panic")
    functions = (*_FUNCTIONS, "func_literal")

    def outline(self, outline: Outline, statements: list[Node]) -> None:
        outline.standing = COLLECTED if outline.standing == COLLECTED else UNCOLLECTED
        skips = _build_constraints(outline.data)
        for function in filter(lambda statement: statement.type in _FUNCTIONS, statements):
            name, body = text(field(function, "name")), field(function, "body") or function
            if _is_test(name, body):
                receiver = text(field(function, "receiver")).strip("() ").rpartition(" ")[2].lstrip("*")
                suite = receiver and f"{receiver}."
                _read_subtests(outline.add_case(suite, name, [function], [body]))
                continue
            helper = outline.add_helper(name, [function], [body])
            if name == "TestMain" and "m" not in tokens(body) and "Run" not in helper.body.calls:
                skips.append(Skip("a TestMain that runs nothing", always=True))
        outline.skip_from(0, skips)

    def asserts(self, link: Link) -> bool:
        if link.arguments is None or link.owner in ("", "fmt", "log", *self.asserting_objects):
            return super().asserts(link)
        if link.name in _FAILURES:
            return bool(link.arguments) or link.name != "Error" or link.owner == "t"  # `err.Error()` takes none
        return (link.owner in _SUITES and link.name in _SUITE_CHECKS) or super().asserts(link)

    def can_fail(self, link: Link) -> bool:
        return any(given.text == b"t" for given in (link.arguments or ())[:1])

    def is_subtest(self, link: Link) -> bool:
        if link.name != "Run" or not link.arguments or len(link.arguments) != 2:
            return False
        title, body = link.arguments
        return title.type in STRINGS and (body.type == "func_literal" or link.owner in self.runners)


LANGUAGE = GoLanguage()


def _is_test(name: str, body: Node) -> bool:
    if name.startswith("Example"):
        return "output:" in text(body).lower()  # without it an example is only compiled
    return name.startswith(("Test", "Fuzz")) and not name[4:5].islower() and name != "TestMain"


def _read_subtests(parent: Case) -> None:
    waiting = list(parent.inside) if b".Run(" in parent.text else []
    while waiting:
        node = waiting.pop()
        link = _call_of_run(node)
        if link and link.arguments and LANGUAGE.is_subtest(link):
            title = text(link.arguments[0])[1:-1].replace("\t", "    ")
            with parent.outline.scope():
                _read_subtests(
                    parent.outline.add_case(parent.qualified + "/", title, [node], link.arguments[1:], parent)
                )
        elif node.descendant_count > 1000 or b".Run(" in (node.text or b""):
            waiting += node.named_children[::-1]


def _call_of_run(node: Node) -> Link | None:
    callee = field(node, "function")
    if callee is None or text(field(callee, "field")) != "Run":
        return None
    return Link(text(field(callee, "operand")), "Run", children(field(node, "arguments")))


def _build_constraints(data: bytes) -> list[Skip]:
    preamble = (b"\n" + data).partition(b"\npackage ")[0]
    lines = [line for line in preamble.split(b"\n") if line.startswith((b"//go:build ", b"// +build "))]
    return [Skip("a build constraint", always=b"ignore" in line.split()) for line in lines[:1]]
