"""JavaScript and TypeScript: the tests of Jest, Vitest, Mocha, Jasmine, AVA, Playwright, tap and node:test."""

import re
from functools import partial
from typing import NamedTuple

from bencium_gates.readers.syntax import STRINGS, Node, children, field, text, tokens
from bencium_gates.readers.tests.body import UNREAD
from bencium_gates.readers.tests.dialect import Link, Skip
from bencium_gates.readers.tests.language import Language
from bencium_gates.readers.tests.limits import TOO_DEEP, UnreadableError
from bencium_gates.readers.tests.outline import MAX_SKIPS, Case, Outline
from bencium_gates.readers.tests.truth import fixed_truth

_TESTS = ("it", "test", "specify", "xit", "xtest", "xspecify", "fit", "Deno")
_SUITES = ("describe", "context", "suite", "xdescribe", "xcontext", "fdescribe")
_HOOKS = (b"before", b"beforeEach", b"beforeAll")
_ALWAYS = ("skip", "todo", "fixme", "failing", "fails", "fail")
_SOMETIMES = ("skipIf", "runIf", "if", "todoIf")
_MODIFIERS = {*_ALWAYS, *_SOMETIMES, "each", "for", "only", "concurrent", "sequential", "serial", "parallel"}
_MODIFIERS |= {"describe", "test"}
_SUBTESTS = ("test", "skip", "todo", "only")  # methods of the object that tap and node:test hand to a test
_FUNCTIONS = ("arrow_function", "function_expression", "generator_function")
_DECLARATIONS = ("function_declaration", "generator_function_declaration", "variable_declarator")
_STATEMENTS = ("expression_statement", "export_statement", "lexical_declaration", "variable_declaration")
# Always looked into, since a test or a helper is usually just below.
_TRANSPARENT = {"statement_block", *_STATEMENTS, *_FUNCTIONS}
_TAP_CHECKS = {
    *("is", "not", "ok", "notOk", "true", "false", "truthy", "falsy", "error", "like", "match", "has", "type"),
    *("equal", "equals", "same", "strictSame", "deepEqual", "strictEqual", "notEqual", "notSame", "hasStrict"),
    *("throws", "throwsAsync", "notThrows", "doesNotThrow", "rejects", "resolves", "regex", "snapshot"),
}
_MAY_HOLD_TESTS = re.compile(
    rb"\b[xf]?(?:it|test|specify|describe|context|suite|before|beforeEach|beforeAll)\b|\.(?:skip|todo|only)"
)
_MAY_HOLD_SUBTESTS = re.compile(rb"(?:test|it|describe|skip|todo|only)(?: ?\(|<|\.[cefost])")
_MAX_DEPTH = 120  # of nodes, so that the stack is safe


class JavaScriptLanguage(Language):
    roles = {  # noqa: RUF012
        **Language.roles,
        "statement_block": "block",
        "new_expression": "call",
        "member_expression": "member",
        "switch_body": "sometimes",
        "ternary_expression": "sometimes",
    }
    asserting_calls = ("expect", "expectTypeOf", "expectType", "should", "fail")
    asserting_objects = ("assert", "should", "expect")
    skipping_calls = ("skip", "todo", "fixme", "pending")
    runners = ("this", "t", "ctx", "context", "test")
    functions = (*_FUNCTIONS, "function_declaration", "method_definition")

    def outline(self, outline: Outline, statements: list[Node]) -> None:
        _ScriptReader(outline).read_scope(statements, "", "", None)

    def split_call(self, call: Node) -> tuple[Node | None, list[Node]]:
        callee = field(call, "function") or field(call, "constructor")
        if callee and callee.type == "await_expression":  # the grammar reads `await f<T>()` as `(await f)<T>()`
            callee = callee.named_children[-1]
        return callee, children(field(call, "arguments"))

    def asserts(self, link: Link) -> bool:
        return super().asserts(link) or (link.owner == "t" and link.name in _TAP_CHECKS and link.arguments is not None)

    def skip(self, link: Link) -> Skip | None:
        if self.is_subtest(link) or (link.name == "todo" and not link.owner):
            return None
        return Skip(link.name, always=all(fixed_truth(given) for given in (link.arguments or ())[:1]))

    def can_fail(self, link: Link) -> bool:
        return link.name.lower().endswith(("done", "cb")) and bool(link.arguments)

    def is_subtest(self, link: Link) -> bool:
        if link.name not in _SUBTESTS and link.name != "it":
            return False
        return any(given.type in _FUNCTIONS for given in link.arguments or ())

    def catches_assertions(self, handler: Node) -> bool:
        return handler.type == "catch_clause"


LANGUAGE = JavaScriptLanguage()


class _Scope(NamedTuple):
    suite: str
    parents: str  # titles of the `t.test` calls around it, which are no part of the name of a plain `test`
    test: Case | None
    skips: list[Skip]  # that turn up while it is read, and apply to all of it


class _Callee(NamedTuple):
    """What a test or a suite is declared with, such as `it.skip.each(rows)`."""

    word: str
    modifiers: tuple[str, ...] = ()
    skips: tuple[Skip, ...] = ()
    is_method: bool = False

    def modified(self, modifiers: list[str]) -> "_Callee":
        skips = [Skip(name, always=name in _ALWAYS) for name in modifiers if name in _ALWAYS + _SOMETIMES]
        return self._replace(modifiers=tuple(modifiers), skips=(*self.skips, *skips))


class _ScriptReader:
    def __init__(self, outline: Outline) -> None:
        self.outline = outline
        self.names = {word: _Callee(word, (), (Skip(word, True),) * (word[0] == "x")) for word in _TESTS + _SUITES}
        self.has_aliases = False
        self.depth = 0
        self.left_to_search = 10 * len(outline.data) + 20_000_000  # what is nested is searched again at each level

    def read_scope(self, nodes: list[Node], suite: str, parents: str, test: Case | None) -> None:
        with self.outline.scope() as skips:
            self._read(nodes, _Scope(suite, parents, test, skips))

    def _read(self, nodes: list[Node], scope: _Scope) -> None:
        self.depth += 1
        for node in self._within_limits(nodes):
            kind = node.type
            if kind in _DECLARATIONS:
                self._read_declaration(node, scope)
            if kind in _STATEMENTS and not scope.test:
                read = partial(self._read_statement, node, scope.suite)
                scope.skips.extend(self.outline.read_once(node, (scope.suite, self.depth), read))
            elif kind == "if_statement":
                self._read_branch(node, scope)
            elif not self._read_call(node, scope):
                self._look_into(node, scope)
        self.depth -= 1

    def _within_limits(self, nodes: list[Node]) -> list[Node]:
        if self.depth < _MAX_DEPTH and self.left_to_search > 0:
            return nodes
        if any(b"(" in (node.text or b"") for node in nodes):  # a long sum of strings is deep, and harmless
            raise UnreadableError(TOO_DEEP)
        return []

    def _read_statement(self, statement: Node, suite: str) -> list[Skip]:
        scope = _Scope(suite, "", None, [])
        self._read(statement.named_children, scope)
        return scope.skips

    def _look_into(self, node: Node, scope: _Scope) -> None:
        """Most of a file is the code of tests, and a search of its text spares walking it."""
        if scope.test or not (self.has_aliases or node.type in _TRANSPARENT):
            self.left_to_search -= len(code := node.text or b"")
            if not (_MAY_HOLD_SUBTESTS if scope.test else _MAY_HOLD_TESTS).search(code):
                return
        self._read(node.named_children, scope)

    def _read_branch(self, branch: Node, scope: _Scope) -> None:
        first = len(self.outline.cases)
        self._read(children(branch)[1:2], scope)
        if len(self.outline.cases) > first:
            never = fixed_truth(field(branch, "condition")) is False
            self.outline.skip_from(first, [Skip("an enclosing if", never)])
        self._read(children(branch)[2:], scope)

    def _read_declaration(self, node: Node, scope: _Scope) -> None:
        """Notes a named function, or another name for a test, as in `const onLinux = linux ? it : it.skip`."""
        name, value = text(field(node, "name")), field(node, "value") or field(node, "body") or node
        code = text(value)
        if not scope.test and (value.type == "statement_block" or "=>" in code or "function" in code):
            self.outline.add_helper(name, [node], [value])
        if callee := _alias(name, value, code):
            self.names[name] = callee
            self.has_aliases, self.outline.may_reuse = True, False

    def _callee(self, node: Node) -> _Callee | None:
        if node.type == "identifier":
            return self.names.get(text(node))
        if node.type == "parenthesized_expression" and node.descendant_count < 50:  # `(linux ? it : it.skip)`
            words = list(filter(self.names.__contains__, tokens(node)))
            return _Callee(words[-1], skips=(Skip("a conditional skip", always=False),)) if words else None
        word, *modifiers = [link.name for link in LANGUAGE.chain(node)[0]] or [""]
        if not modifiers or not _MODIFIERS.issuperset(modifiers):
            return None
        return self.names.get(word, _Callee("test", is_method=True)).modified(modifiers)

    def _read_call(self, whole: Node, scope: _Scope) -> bool:
        """Reads a test, a suite or a hook, if this is one."""
        function, call = _function_and_call(whole)
        if function is None:
            return False
        if function.text in _HOOKS:
            inside = children(field(call, "arguments"))
            hook = self.outline.add_helper(text(function), [whole], inside)
            scope.skips.extend(skip for skip in hook.set_up_skips() if skip.spelling == "skip" or skip == UNREAD)
            return True
        callee, given = self._callee(function), field(call, "arguments")
        arguments = children(given)
        if callee is None or given is None or not _declares(callee, arguments, scope):
            return False
        if _skips_scope(callee, arguments):
            scope.skips.append(Skip(callee.modifiers[0], always=not arguments))
        else:
            self._read_test(whole, _with_options(callee, arguments), given, scope)
        return True

    def _read_test(self, whole: Node, callee: _Callee, given: Node, scope: _Scope) -> None:
        first, arguments = len(self.outline.cases), children(given)
        title, is_literal = _title(given, arguments)
        suite = scope.suite + scope.parents if callee.is_method else scope.suite
        inside = arguments[1:] if is_literal or len(arguments) > 1 else arguments
        if callee.word in _SUITES or "describe" in callee.modifiers:
            self.read_scope(inside, f"{suite}{title} > ", "", scope.test)
        else:
            self._read_body(self.outline.add_case(suite, title, [whole], inside, scope.test), callee, scope)
        self._mark(first, callee, is_table=not is_literal or "${" in title)

    def _read_body(self, case: Case, callee: _Callee, scope: _Scope) -> None:
        if not case.inside and not callee.skips:
            case.skips = (Skip("a missing body", always=True),)
        if any(_MAY_HOLD_SUBTESTS.search(node.text or b"") for node in case.inside):
            suite = scope.suite if callee.is_method else f"{case.qualified} > "
            parents = f"{scope.parents}{case.name} > " if callee.is_method else ""
            self.read_scope(case.inside, suite, parents, case)

    def _mark(self, first: int, callee: _Callee, is_table: bool) -> None:
        self.outline.skip_from(first, callee.skips)
        is_focused = "only" in callee.modifiers or callee.word in ("fit", "fdescribe")
        is_table = is_table or "each" in callee.modifiers or "for" in callee.modifiers
        for case in self.outline.cases[first:] if is_focused or is_table else ():
            case.focused |= is_focused
            case.parametrised |= is_table


def _alias(name: str, value: Node, code: str) -> _Callee | None:
    if code.startswith(("test.extend", "it.extend")):
        return _Callee("test")
    if ".skip" in code and "=>" not in code and value.type not in ("statement_block", *_FUNCTIONS):
        return _Callee("describe" if "describe" in code else "it", skips=(Skip(name, always=False),))
    return None


def _function_and_call(node: Node) -> tuple[Node | None, Node]:
    if node.type == "call_expression":
        function = field(node, "function")
        return (function.named_children[-1] if function and function.type == "await_expression" else function), node
    if node.type != "binary_expression":
        return None, node
    # The grammar reads it.each<Row>`table`(...) as two comparisons.
    left, call = field(node, "left"), field(node, "right") or node
    is_table = call.type == "call_expression" and (call.text or b"").startswith(b"`")
    return (field(left, "left") if left and is_table else None), call


def _declares(callee: _Callee, arguments: list[Node], scope: _Scope) -> bool:
    """`pattern.test(text)` is no test, and nor is `test(app)` in the body of one."""
    if not callee.is_method and scope.test is None:
        return True
    if callee.is_method and callee.modifiers[0] not in _SUBTESTS:
        return False
    has_title = len(arguments) > 1 and arguments[0].type in STRINGS
    return any(given.type in _FUNCTIONS for given in arguments) or (has_title and callee.modifiers == ("test",))


def _skips_scope(callee: _Callee, arguments: list[Node]) -> bool:
    """Playwright's `test.skip(condition, "why")`."""
    if callee.modifiers not in (("skip",), ("fixme",)) or callee.is_method:
        return False
    return [given.type in STRINGS for given in arguments] in ([], [False], [False, True])


def _with_options(callee: _Callee, arguments: list[Node]) -> _Callee:
    """Takes in `{ skip: true }` and the like."""
    for option in (option for given in arguments[:2] if given.type == "object" for option in children(given)):
        key, value = text(field(option, "key") or option).strip("'\""), field(option, "value")
        truth = fixed_truth(value)
        if key == "only" and truth is not False:
            callee = callee._replace(modifiers=(*callee.modifiers, key))
        elif key in (*_ALWAYS, "ignore") and truth is not False:
            callee = callee._replace(skips=(*callee.skips[:MAX_SKIPS], Skip(key, always=bool(truth))))
    return callee


def _title(given: Node, arguments: list[Node]) -> tuple[str, bool]:
    """A test's title, and whether that is one string. Any other is its source, up to the first comma."""
    if arguments and arguments[0].type in STRINGS:
        return text(arguments[0])[1:-1].replace("\t", "    ").replace("\\'", "'").replace('\\"', '"'), True
    end, waiting = given.end_byte - 1, [given]
    while waiting and (node := waiting.pop()).start_byte < given.start_byte + 1000:
        if node.type == ",":
            end = node.start_byte
            break
        waiting += [] if node.type in STRINGS else node.children[::-1]
    source = (given.text or b"")[1 : end - given.start_byte].decode(errors="replace")
    return " ".join(source.replace("\t", "    ")[:200].replace('"', "'").split()), False
