"""Java: the tests of JUnit 3, 4 and 5 and of TestNG."""

from functools import partial

from bencium_gates.readers.syntax import Node, children, field, text, tokens
from bencium_gates.readers.tests.dialect import Link, Skip
from bencium_gates.readers.tests.language import Language
from bencium_gates.readers.tests.outline import COLLECTED, UNCOLLECTED, Outline

_CLASSES = ("class_declaration", "interface_declaration", "enum_declaration", "record_declaration")
_TABLES = ("ParameterizedTest", "TestFactory", "TestTemplate", "Theory", "Property")
_TESTS = ("Test", "RepeatedTest", *_TABLES)
_ANY_FAILURE = {"AssertionError", "AssertionFailedError", "Error", "Throwable"}


class JavaLanguage(Language):
    roles = {  # noqa: RUF012
        **Language.roles,
        "method_invocation": "call",
        "object_creation_expression": "call",
        "field_access": "member",
        "switch_block": "sometimes",
        "try_with_resources_statement": "try",
    }
    asserting_calls = ("fail", "verify", "verifyNoInteractions", "expect", "expectThrows", "andExpect")
    skipping_calls = ("assumeTrue", "assumeFalse", "assumeThat", "assumeNotNull", "abort", "SkipException")
    runners = ("Assume", "Assumptions")
    functions = ("method_declaration", "constructor_declaration")

    def outline(self, outline: Outline, statements: list[Node]) -> None:
        _read_members(outline, statements, "", False)

    def split_call(self, call: Node) -> tuple[Node | None, list[Node]]:
        arguments = children(field(call, "arguments"))
        if call.type == "method_invocation":
            return call, arguments  # it is its own member
        return field(call, "type"), arguments + [part for part in children(call) if part.type == "class_body"]

    def split_member(self, member: Node) -> tuple[Node | None, str]:
        return field(member, "object"), text(field(member, "name") or field(member, "field"))

    def skip(self, link: Link) -> Skip | None:
        if link.name.startswith("assume"):
            never = "true" if link.name == "assumeFalse" else "false"
            return Skip(link.name, always=never in map(text, (link.arguments or [])[:1]))
        return Skip(link.name, always=True) if link.owner or link.name != "abort" else None

    def catches_assertions(self, handler: Node) -> bool:
        return handler.type == "catch_clause" and not _ANY_FAILURE.isdisjoint(tokens(*children(handler)[:1]))


LANGUAGE = JavaLanguage()


def _read_members(outline: Outline, members: list[Node], suite: str, by_name: bool) -> None:
    """`by_name` says that a method's name makes it a test, as in JUnit 3."""
    with outline.scope() as skips:
        for member in members:
            if member.type in _CLASSES:
                _read_class(outline, member, suite)
            elif member.type in ("ERROR", "enum_body_declarations"):
                _read_members(outline, children(member), suite, by_name)
            elif member.type == "method_declaration" and field(member, "body"):
                read = partial(_read_method, outline, member, suite, by_name)
                skips += outline.read_once(member, (suite, by_name), read)


def _read_class(outline: Outline, member: Node, suite: str) -> None:
    first, imports = len(outline.cases), outline.data[:9999]
    by_name = bool(field(member, "superclass")) and b"junit.Test;" not in imports and b"junit.jupiter" not in imports
    name, marks = text(field(member, "name")), _modifiers(member)
    _read_members(outline, children(field(member, "body")), f"{suite}{name}.", by_name)
    outline.skip_from(first, _skips(marks))
    if "abstract" in marks or member.type == "interface_declaration":
        for case in outline.cases[first:]:
            case.standing = case.standing and COLLECTED  # through its subclasses, whatever the file's name


def _read_method(outline: Outline, method: Node, suite: str, by_name: bool) -> list[Skip]:
    """Adds a test or a helper, and returns the skips that it puts on its class."""
    name, body, marks = text(field(method, "name")), children(method)[-1], _modifiers(method)
    if marks.keys().isdisjoint(_TESTS) and not (by_name and name.startswith("test") and "public" in marks):
        helper = outline.add_helper(name, [method], [body])
        return helper.set_up_skips() if any(mark.startswith("Before") for mark in marks) else []
    case = outline.add_case(suite, name, [method], [body])
    case.skips = tuple(_skips(marks))
    case.parametrised = not marks.keys().isdisjoint(_TABLES) or "dataProvider" in marks.get("Test", "")
    case.expects_failure = "expected" in marks.get("Test", "")
    if "private" in marks or "static" in marks:
        case.standing = UNCOLLECTED
    return []


def _modifiers(member: Node) -> dict[str, str]:
    """Each keyword and each annotation, with its arguments."""
    first = member.child(0) if member.child_count else None
    parts = first.children if first and first.type == "modifiers" else []
    return {
        text(field(part, "name") or part).rpartition(".")[2]: "".join(text(field(part, "arguments")).split())
        for part in parts
        if not part.is_extra
    }


def _skips(marks: dict[str, str]) -> list[Skip]:
    skips = [
        Skip(f"@{name}", always=name in ("Disabled", "Ignore"))
        for name in marks
        if name == "Ignore" or name.startswith(("Disabled", "EnabledIf", "EnabledOn", "EnabledFor"))
    ]
    return [*skips, Skip("enabled = false", always=True)] if "enabled=false" in marks.get("Test", "") else skips
