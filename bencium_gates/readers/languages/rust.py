"""Rust: functions with a test attribute, and calls of macros that make one."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from bencium_gates.readers.syntax import Node, Parse, children, descendants, field, parse, text
from bencium_gates.readers.tests.dialect import Link, Skip
from bencium_gates.readers.tests.language import Language
from bencium_gates.readers.tests.outline import Outline
from bencium_gates.readers.tests.placeholders import Failure

_TABLES = ("rstest", "test_case", "test_matrix", "quickcheck", "proptest")
_NEVER = ("cfg(any())", "cfg(false)", "cfg(FALSE)", "cfg(not(test))")
_MAX_MODULES = 24  # inside each other; deeper tests count as code
_MAX_ARGUMENTS = 10_000  # bytes of a macro call in a body that are parsed, since each nested one is parsed again


class RustLanguage(Language):
    roles = {  # noqa: RUF012
        "block": "block",
        "match_arm": "sometimes",
        **dict.fromkeys(("if_expression", "while_expression"), "branch"),
        **dict.fromkeys(("call_expression", "macro_invocation"), "call"),
        **dict.fromkeys(("field_expression", "scoped_identifier"), "member"),
    }
    asserting_calls = ("panic", "eqnice")
    failure = Failure("macro_invocation", if_unfinished="panic!", always=r"(?:\w+::)*(?:todo|unimplemented)!")
    functions = ("function_item",)

    def is_worth_parsing(self, data: bytes) -> bool:
        return b"test" in data or b"assert" in data

    def outline(self, outline: Outline, statements: list[Node]) -> None:
        _read_module(outline, statements, "")

    def inline_tests(self, root: Node) -> Iterator[tuple[int, int]]:
        return _test_ranges(children(root), 0, 0)

    def split_call(self, call: Node) -> tuple[Node | None, list[Node]]:
        if call.type == "macro_invocation":
            return field(call, "macro"), _macro_arguments(call.children[-1])
        callee, arguments = super().split_call(call)
        return (field(callee, "function") if callee and callee.type == "generic_function" else callee), arguments

    def can_fail(self, link: Link) -> bool:
        return link.name in ("unwrap", "unwrap_err")


LANGUAGE = RustLanguage()


class _Attributed(NamedTuple):
    node: Node
    whole: list[Node]  # the attributes, and then the item
    attributes: list[str]


def _attributed(statements: list[Node]) -> Iterator[_Attributed]:
    """The grammar makes an attribute the sibling of its item. An inner one, `#![...]`, is its own item."""
    whole: list[Node] = []
    for statement in statements:
        whole.append(statement)
        if statement.type != "attribute_item":
            marks = whole if statement.type == "inner_attribute_item" else whole[:-1]
            node = statement.named_children[0] if statement.type == "expression_statement" else statement
            yield _Attributed(node, whole, ["".join(text(mark).split()).lstrip("#![")[:-1] for mark in marks])
            whole = []


def _read_module(outline: Outline, statements: list[Node], suite: str) -> None:
    with outline.scope() as skips:
        for item in _attributed(statements):
            first = len(outline.cases)
            if item.node.type == "inner_attribute_item":
                skips += _skips(item.attributes)
            elif item.node.type == "function_item":
                _read_function(outline, item, suite)
            elif item.node.type in ("macro_invocation", "macro_definition"):
                _read_macro(outline, item, suite)
            elif item.node.type == "mod_item":
                _read_module(outline, children(field(item.node, "body")), f"{suite}{text(field(item.node, 'name'))}::")
            elif item.node.is_error:
                _read_module(outline, children(item.node), suite)
            outline.skip_from(first, _skips(item.attributes))


def _read_function(outline: Outline, item: _Attributed, suite: str) -> None:
    name, inside = text(field(item.node, "name")), [field(item.node, "body") or item.node]
    if not any(map(_makes_test, item.attributes)):
        outline.add_helper(name, item.whole, inside)
        return
    case = outline.add_case(suite, name, item.whole, inside)
    case.parametrised = any(table in attribute for attribute in item.attributes for table in _TABLES)
    case.expects_failure = any(attribute.startswith("should_panic") for attribute in item.attributes)


def _read_macro(outline: Outline, item: _Attributed, suite: str) -> None:
    code = text(item.node)
    if item.node.type == "macro_definition":
        rules = [field(rule, "right") or rule for rule in descendants(item.node, "macro_rule") if "assert" in code]
        inside = [node for rule in rules for node in _macro_statements(rule)]
        if inside:  # any other is judged by its name
            outline.add_helper(text(field(item.node, "name")), item.whole, inside)
    elif made := re.match(r"(?=\w*test)\w++!\s*\(\s*(\w+)\s*,", code):  # `rgtest!(name, |dir| ...)`
        outline.add_case(suite, made[1], item.whole, _macro_arguments(item.node.children[-1])[1:])
    elif "test" in code:  # `proptest! { #[test] fn ... }`
        _read_module(outline, _macro_statements(item.node.children[-1]), suite)


def _macro_statements(tree: Node) -> list[Node]:
    """The grammar leaves what a macro is given as bare tokens. Most of it is Rust all the same."""
    return children(Parse((tree.text or b"")[1:-1] + b"\n;", "rust").root)


def _macro_arguments(tree: Node) -> list[Node]:
    code = tree.text or b""
    if len(code) > _MAX_ARGUMENTS:
        return [tree]
    return _macro_statements(tree) if code.startswith(b"{") else _arguments(code)


@lru_cache(maxsize=1024)
def _arguments(code: bytes) -> list[Node]:
    root = parse(b"f(" + code[1:-1] + b");", "rust")
    return children(next(descendants(root, "arguments"), root))


def _test_ranges(statements: list[Node], code_end: int, nesting: int) -> Iterator[tuple[int, int]]:
    for item in _attributed(statements) if nesting < _MAX_MODULES else ():
        end = item.whole[-1].end_byte
        if any(_makes_test(attribute) or _needs_test_build(attribute) for attribute in item.attributes):
            if item.node.type == "inner_attribute_item":
                yield code_end, statements[-1].end_byte
                return
            yield code_end, end
        elif body := field(item.node, "body"):
            yield from _test_ranges(children(body), body.start_byte + 1, nesting + 1)
        code_end = end


def _makes_test(attribute: str) -> bool:
    name = attribute.partition("(")[0].rpartition("::")[2]
    return name == "test" or name.endswith("_test") or name in _TABLES


def _needs_test_build(attribute: str) -> bool:
    return attribute == "cfg(test)" or (attribute.startswith("cfg(all(") and "test" in re.split("[(),]", attribute))


def _skips(attributes: list[str]) -> list[Skip]:
    skips = []
    for attribute in attributes:
        if attribute.partition("=")[0] == "ignore":
            skips.append(Skip("#[ignore]", always=True))
        elif attribute.startswith("cfg_attr(") and ",ignore" in attribute:
            skips.append(Skip("a conditional #[ignore]", always=False))
        elif attribute.startswith("cfg(") and attribute != "cfg(test)":
            skips.append(Skip("#[cfg]", always=attribute in _NEVER))
    return skips
