"""Python: the tests of pytest and unittest."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import chain

from bencium_gates.readers.syntax import STRINGS, Node, children, descendants, field, text, tokens
from bencium_gates.readers.tests.body import Body
from bencium_gates.readers.tests.dialect import Link, Skip
from bencium_gates.readers.tests.language import Language
from bencium_gates.readers.tests.outline import COLLECTED, MAX_SKIPS, PERHAPS_COLLECTED, UNCOLLECTED, Case, Outline
from bencium_gates.readers.tests.placeholders import Failure, Stub, failures, notes
from bencium_gates.readers.tests.truth import fixed_truth

_DEFINITIONS = ("function_definition", "class_definition", "decorated_definition")
_COMPOUNDS = ("if_statement", "try_statement", "with_statement", "for_statement", "ERROR")
_SET_UP = ("setup", "setupclass", "setupmodule", "setupmethod", "setupfunction", "asyncsetup")
_ANY_FAILURE = {"AssertionError", "Exception", "BaseException"}
_NOTHING = ("pass", "...", "return", "return None")
_ABSTRACT = r"abstract|overload|singledispatch|\b(?:Protocol|ABC|ABCMeta|Interface)\b|class (?:Base|Abstract)"


class PythonLanguage(Language):
    roles = {  # noqa: RUF012
        **Language.roles,
        "call": "call",
        "attribute": "member",
        "elif_clause": "branch",
        "case_clause": "sometimes",
        "raise_statement": "throw",
        "with_statement": "with",
    }
    asserting_calls = ("raises", "warns", "deprecated_call", "fail", "expect", "RaisesGroup")
    skipping_calls = ("skip", "xfail", "skipTest", "SkipTest", "importorskip")
    runners = ("pytest", "self", "unittest")
    paragraph_end = rb"\n\n(?=def |class |async |@)"
    failure = Failure("raise_statement", if_unfinished=r"raise\s+(?!NotImplemented)\w+")

    def outline(self, outline: Outline, statements: list[Node]) -> None:
        reader = _ModuleReader(outline)
        reader.read_scope(statements, "")
        reader.rank_classes()

    def stubs(self, root: Node) -> Iterator[Stub]:
        yield from failures(root, self.failure)
        bases = {base for definition in descendants(root, "class_definition") for base in _bases(definition)}
        waiting = [root]
        while waiting:
            node = waiting.pop()
            if node.type in _DEFINITIONS and _is_abstract(node, bases):
                continue
            if node.type == "function_definition":
                yield from _stub_of(node)
            waiting += node.named_children

    def skip(self, link: Link) -> Skip:
        return Skip(link.name, always=link.name != "importorskip")

    def catches_assertions(self, handler: Node) -> bool:
        head = set(tokens(*children(handler)[:-1]))
        if handler.type == "except_clause":
            return not head or bool(head & _ANY_FAILURE)
        return "suppress" in head and bool(head & _ANY_FAILURE)

    def skips_old_row(self, old: list[Node], new: list[Node]) -> bool:
        if b"marks" not in (new[0].text or b""):
            return False
        old_table = f" {' '.join(tokens(*_decorators(old[0])))} "
        rows = set(_skipped_rows(new[0])) - set(_skipped_rows(old[0]))
        return any(f" {row} " in old_table for row in sorted(rows)[:MAX_SKIPS])


LANGUAGE = PythonLanguage()


class _ModuleReader:
    def __init__(self, outline: Outline) -> None:
        self.outline = outline
        self.skip_aliases: dict[str, list[Skip]] = {}
        self.classes: list[tuple[str, list[str], list[Case]]] = []

    def read_scope(self, statements: list[Node], suite: str) -> None:
        """Reads a module, a class or a block of either."""
        cases = self.outline.cases
        bound: dict[str, list[Case]] = {}
        with self.outline.scope() as skips:
            for statement in statements:
                kind, before = statement.type, len(cases)
                if kind in _DEFINITIONS:
                    name = self._read_definition(statement, suite, skips)
                    _unbind(bound, name)
                    bound[name] = cases[before:]
                elif kind in _COMPOUNDS:
                    skips += self._read_compound(statement, suite)
                elif kind in ("expression_statement", "delete_statement"):
                    for name in _names_unbound(statement):
                        _unbind(bound, name)
                    skips += self._skips_of_statement(statement)

    def _read_definition(self, whole: Node, suite: str, scope_skips: list[Skip]) -> str:
        definition = field(whole, "definition") or whole
        name, body = text(field(definition, "name")), field(definition, "body") or definition
        if definition.type == "class_definition":
            first = len(self.outline.cases)
            self.read_scope(children(body), f"{suite}{name}::")
            own = [case for case in self.outline.cases[first:] if case.qualified == f"{suite}{name}::{case.name}"]
            self.classes.append((name, _bases(definition), own))
            self._decorate(first, _decorators(whole))
        else:
            scope_skips += self.outline.read_once(whole, suite, partial(self._read_function, whole, suite, name, body))
        return name

    def _read_function(self, whole: Node, suite: str, name: str, body: Node) -> list[Skip]:
        """Adds a test or a helper, and returns the skips that it puts on its scope."""
        decorators = _decorators(whole)
        head = " ".join(map(text, decorators))
        if not self._is_test(name, head):
            helper = self.outline.add_helper(name, [whole], [body])
            return helper.set_up_skips() if _runs_before_tests(name, head) else []
        self.outline.add_case(suite, name, [whole], [body])
        self._decorate(len(self.outline.cases) - 1, decorators)
        return []

    def _is_test(self, name: str, head: str) -> bool:
        is_fixture = head and re.search(r"@[\w.]*\bfixture\b", head)
        return name.startswith("test") and not is_fixture and not self.outline.path.endswith("conftest.py")

    def _decorate(self, first: int, decorators: list[Node]) -> None:
        head = " ".join(map(text, decorators))
        if self.skip_aliases or _mentions_skip(head):
            self.outline.skip_from(first, self._marks(decorators))
        if any(word in head for word in ("parametr", "parameter", "given")):
            for case in self.outline.cases[first:]:
                case.parametrised = True

    def _read_compound(self, statement: Node, suite: str) -> list[Skip]:
        """Reads the tests under an `if` or the like. Where it has none, it may skip the whole scope."""
        first = len(self.outline.cases)
        for clause in (statement, *children(statement)):
            for block in (part for part in children(clause) if part.type == "block"):
                self._read_clause(clause, block, suite)
        if statement.is_error:
            self.read_scope(children(statement), suite)
        code = text(statement)
        if len(self.outline.cases) > first or not _mentions_skip(code):
            return []
        skips = self._marks([statement]) if "pytestmark" in code else Body([statement], LANGUAGE).skips
        return [skip._replace(always=False) for skip in skips]

    def _read_clause(self, clause: Node, block: Node, suite: str) -> None:
        first = len(self.outline.cases)
        self.read_scope(children(block), suite)
        if clause.type == "if_statement":
            never = fixed_truth(field(clause, "condition")) is False
            self.outline.skip_from(first, [Skip("an enclosing if", never)])

    def _skips_of_statement(self, statement: Node) -> list[Skip]:
        target, value = _assignment(statement)
        if value and target == "pytestmark":
            return self._marks([value])
        if target == "__test__" and text(value) == "False":
            return [Skip("__test__ = False", always=True)]
        if not _mentions_skip(text(statement)):
            return []
        if value and target.isidentifier() and "importorskip" not in text(value):
            self.skip_aliases[target] = self._marks([value])[:MAX_SKIPS]
            self.outline.may_reuse = False
            return []
        return Body([statement], LANGUAGE).skips

    def _marks(self, nodes: list[Node]) -> list[Skip]:
        """The skips among decorators or in a list of marks. One in a call's arguments is on a row, not on the test."""
        marks, waiting = [], nodes[::-1]
        while waiting:
            node = waiting.pop()
            if node.type in ("call", "attribute", "identifier"):
                link = LANGUAGE.chain(node)[0][-1]
                marks += self.skip_aliases.get(link.name) or _mark(link)
            else:
                waiting += children(node)[::-1]
        return marks

    def rank_classes(self) -> None:
        """A class is collected for its name, for its bases, or through a class that inherits from it."""
        inherited = {base for _, bases, _ in self.classes for base in bases}
        plain: set[str] = set()
        for name, bases, cases in self.classes:
            foreign = [base for base in bases if base not in plain]
            standing = COLLECTED if name in inherited else self._standing_of(name, foreign)
            if not foreign:
                plain.add(name)
            for case in cases:
                case.standing = case.standing and standing

    def _standing_of(self, name: str, foreign_bases: list[str]) -> int:
        if "Mixin" in name or "Base" in name:
            return COLLECTED
        if name.startswith("Test") or any("Test" in base for base in foreign_bases):
            return self.outline.standing
        return PERHAPS_COLLECTED if foreign_bases or name.endswith("Tests") else UNCOLLECTED


def _decorators(whole: Node) -> list[Node]:
    return children(whole)[:-1] if whole.type == "decorated_definition" else []


def _runs_before_tests(name: str, head: str) -> bool:
    return "autouse" in head or name.lower().replace("_", "") in _SET_UP


def _bases(definition: Node) -> list[str]:
    return [base for base in re.findall(r"\w+", text(field(definition, "superclasses"))) if base != "object"]


def _assignment(statement: Node) -> tuple[str, Node | None]:
    expression = statement.named_children[0] if statement.named_child_count else statement
    if expression.type not in ("assignment", "augmented_assignment"):
        return "", None
    return text(field(expression, "left")), field(expression, "right")


def _names_unbound(statement: Node) -> list[str]:
    if statement.type == "delete_statement":
        return tokens(statement)[1:]
    target, value = _assignment(statement)
    is_wrapped = target in text(value)  # `test_a = slow(test_a)`
    return [] if is_wrapped else [target.removesuffix(".__test__")]


def _unbind(bound: dict[str, list[Case]], name: str) -> None:
    for case in bound.pop(name, ()):
        case.standing = UNCOLLECTED


def _mentions_skip(code: str) -> bool:
    return "skip" in code or "Skip" in code or "xfail" in code or "expectedFailure" in code


def _mark(link: Link) -> list[Skip]:
    if not link.name.lower().startswith(("skip", "xfail", "expectedfailure")):
        return []
    condition = next((given for given in link.arguments or () if given.type != "keyword_argument"), None)
    if link.name in ("skip", "expectedFailure") or (link.name == "xfail" and condition is None):
        return [Skip(link.name, always=True)]
    truth = fixed_truth(condition) if condition and condition.type not in STRINGS else None
    return [Skip(link.name, always=truth is (link.name != "skipUnless"))]


def _skipped_rows(whole: Node) -> Iterator[str]:
    """The values of each `pytest.param(..., marks=skip)`."""
    for call in chain.from_iterable(descendants(decorator, "call") for decorator in _decorators(whole)):
        arguments = children(field(call, "arguments"))
        if any(text(field(given, "name")) == "marks" and _mentions_skip(text(given)) for given in arguments):
            yield " , ".join(" ".join(tokens(given)) for given in arguments if given.type != "keyword_argument")


def _is_abstract(definition: Node, bases: set[str]) -> bool:
    """Whether something else is meant to fill it in."""
    body = field(field(definition, "definition") or definition, "body") or definition
    head = (definition.text or b"")[: body.start_byte - definition.start_byte].decode(errors="replace")
    return bool(re.search(_ABSTRACT, head)) or text(field(definition, "name")) in bases


def _stub_of(function: Node) -> list[Stub]:
    """A raise in a branch rejects a case, and one with a reason of its own states a contract. Neither is a stub."""
    name, statements = text(field(function, "name")), children(field(function, "body"))
    for statement in (statement for statement in statements if statement.type == "raise_statement"):
        if (code := text(statement)).startswith("raise NotImplemented"):
            is_contract = re.search(r"(?i)subclass|overrid|support|abstract", code)
            return [] if is_contract else [Stub(statement.start_point[0], name)]
    if all(text(statement).startswith(("'", '"')) or text(statement) in _NOTHING for statement in statements):
        return [Stub(note.row, name) for note in notes(function)[:1]]
    return []
