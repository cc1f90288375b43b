"""What a language finds in one version of one file: its tests, and the functions that they may call."""

from collections.abc import Sequence
from functools import cached_property
from operator import attrgetter

from bencium_gates.readers.syntax import Node, without_comments
from bencium_gates.readers.tests.body import EARLY_RETURN, Body
from bencium_gates.readers.tests.dialect import Dialect, Skip

# How sure it is that a runner collects a test. A test cannot be replaced by one that stands lower.
UNCOLLECTED, PERHAPS_COLLECTED, COLLECTED = range(3)
MAX_NESTING = 24  # of suites; deeper than anyone writes, and it bounds the work on hostile input
_MAX_SUBTESTS = 200
_TEXT = attrgetter("text")


class Function:
    """`whole` is its nodes, decorators and name too, and `inside` those of its body, which is read on demand."""

    def __init__(self, dialect: Dialect, name: str, whole: list[Node], inside: list[Node]) -> None:
        self.dialect = dialect
        self.name = name
        self.whole = whole
        self.inside = inside
        self.text = b"\n".join(filter(None, map(_TEXT, whole)))

    @cached_property
    def code(self) -> str:
        return " ".join(map(without_comments, self.inside))

    @cached_property
    def body(self) -> Body:
        return Body(self.inside, self.dialect)

    def set_up_skips(self) -> list[Skip]:
        """What it does to the tests that it runs before. Returning early skips none of them."""
        if not any(word.encode() in self.text for word in self.dialect.skipping_calls):
            return []
        return [skip for skip in self.body.skips if skip != EARLY_RETURN]


class Case(Function):
    """One test. `skips` come from its head, its suites and its module; those in its body are the body's."""

    parametrised = focused = expects_failure = False
    parent: "Case | None" = None  # the test that it is a subtest of
    skips: tuple[Skip, ...] = ()

    def __init__(self, outline: "Outline", suite: str, name: str, whole: list[Node], inside: list[Node]) -> None:
        super().__init__(outline.dialect, name, whole, inside)
        self.outline = outline
        self.qualified = suite + name  # waivers name a test by this, so its spelling must never change
        self.standing = outline.standing

    def again(self, outline: "Outline", suite: str) -> "Case":
        """The same test in a later version: what follows from its text stays, and what its place gave it goes."""
        case = Case.__new__(Case)
        case.__dict__ = self.__dict__.copy()
        case.outline, case.qualified, case.standing = outline, suite + self.name, outline.standing
        case.skips, case.parametrised, case.focused = (), False, False
        return case

    @cached_property
    def code(self) -> str:
        """Without its subtests, which are tests of their own."""
        code = " ".join(map(without_comments, self.inside))
        for subtest in self.outline.subtests.get(self, [])[:_MAX_SUBTESTS]:
            code = code.replace(without_comments(subtest.whole[0]), "", 1)
        return code


class Outline:
    def __init__(self, path: str, data: bytes, dialect: Dialect, standing: int) -> None:
        self.path = path
        self.data = data
        self.dialect = dialect
        self.standing = standing
        self.parses = True
        self.cases: list[Case] = []
        self.subtests: dict[Case, list[Case]] = {}
        self.helpers: dict[str, list[Function]] = {}
        # Statements that declare one test and nothing else, which a language need not read twice.
        self.plain: dict[bytes | None, Case] = {}
        self.plain_before: dict[bytes | None, Case] = {}

    def add_case(
        self, suite: str, name: str, whole: list[Node], inside: list[Node], parent: Case | None = None
    ) -> Case:
        case = Case(self, suite, name, whole, inside)
        self.cases.append(case)
        if parent:
            case.parent = parent
            self.subtests.setdefault(parent, []).append(case)
        return case

    def add_unchanged(self, suite: str, statement: bytes | None) -> Case | None:
        """Adds the plain test that this statement declared in the last version, if there was one."""
        if known := self.plain_before.get(statement):
            self.plain[statement] = known = known.again(self, suite)
            self.cases.append(known)
        return known

    def add_helper(self, name: str, whole: list[Node], inside: list[Node]) -> Function:
        helper = Function(self.dialect, name, whole, inside)
        self.helpers.setdefault(name, []).append(helper)
        return helper

    def skip_from(self, first: int, skips: Sequence[Skip]) -> None:
        """Marks the tests that were added since there were `first` of them."""
        for case in self.cases[first:] if skips else ():
            case.skips += tuple(skips[:MAX_NESTING])
