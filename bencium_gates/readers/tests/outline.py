"""What a language finds in one version of one file: its tests, and the functions that they may call."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import Any, TypeVar

from bencium_gates.readers.languages.files import is_named_as_test
from bencium_gates.readers.syntax import Node, without_comments
from bencium_gates.readers.tests.body import EARLY_RETURN, Body
from bencium_gates.readers.tests.dialect import Dialect, Skip
from bencium_gates.readers.tests.limits import TOO_DEEP, UnreadableError

K = TypeVar("K")
T = TypeVar("T")

# How sure it is that a runner collects a test. A test cannot be replaced by one that stands lower.
UNCOLLECTED, PERHAPS_COLLECTED, COLLECTED = range(3)
MAX_SKIPS = 24  # from one place; one is enough for a verdict
_MAX_NESTING = 24  # of suites; deeper than anyone writes
_MAX_SUBTESTS = 200
_MAX_REMEMBERED = 500_000  # bytes of a file; what is remembered takes as much memory as the outline


class Function:
    """`whole` is its nodes, decorators and name too, and `inside` those of its body, which is read on demand."""

    def __init__(self, dialect: Dialect, name: str, whole: list[Node], inside: list[Node]) -> None:
        self.dialect = dialect
        self.name = name
        self.whole = whole
        self.inside = inside
        self.text = b"\n".join([node.text or b"" for node in whole])

    @cached_property
    def code(self) -> str:
        return " ".join(map(without_comments, self.inside))

    @cached_property
    def body(self) -> Body:
        return Body(self.inside, self.dialect)

    def own_skips(self) -> list[Skip]:
        words = (*self.dialect.skipping_calls, "return")
        return self.body.skips if any(word.encode() in self.text for word in words) else []

    def set_up_skips(self) -> list[Skip]:
        """What it does to the tests that it runs before. Returning early skips none of them."""
        return [skip for skip in self.own_skips() if skip != EARLY_RETURN]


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

    @cached_property
    def code(self) -> str:
        """Without its subtests, which are tests of their own."""
        code = " ".join(map(without_comments, self.inside))
        for subtest in self.outline.subtests.get(self, [])[:_MAX_SUBTESTS]:
            code = code.replace(without_comments(subtest.whole[0]), "", 1)
        return code


class Outline:
    def __init__(self, path: str, data: bytes, dialect: Dialect) -> None:
        self.path = path
        self.data = data
        self.dialect = dialect
        self.standing = COLLECTED if is_named_as_test(path) else PERHAPS_COLLECTED
        self.parses = True
        self.fault = ""  # why the file could not be read
        self.cases: list[Case] = []
        self.functions: list[Function] = []  # that are no tests
        self.known: dict[Hashable, tuple[list[Case], list[Function], Any]] = {}  # shared by the versions of a file
        self.may_reuse = len(data) < _MAX_REMEMBERED  # until a statement changes what later ones mean
        self._nesting = 0

    @cached_property
    def helpers(self) -> dict[str, list[Function]]:
        return grouped(self.functions, lambda function: function.name)

    @cached_property
    def subtests(self) -> dict[Case | None, list[Case]]:
        return grouped(self.cases, lambda case: case.parent)

    def add_case(
        self, suite: str, name: str, whole: list[Node], inside: list[Node], parent: Case | None = None
    ) -> Case:
        self.cases.append(case := Case(self, suite, name, whole, inside))
        case.parent = parent
        return case

    def add_helper(self, name: str, whole: list[Node], inside: list[Node]) -> Function:
        self.functions.append(helper := Function(self.dialect, name, whole, inside))
        return helper

    @contextmanager
    def scope(self) -> Iterator[list[Skip]]:
        """A module, a suite or the like. Skips that are put in the list apply to all of its tests."""
        if self._nesting >= _MAX_NESTING:
            raise UnreadableError(TOO_DEEP)
        first, skips = len(self.cases), list[Skip]()
        self._nesting += 1
        yield skips
        self._nesting -= 1
        self.skip_from(first, skips)

    def skip_from(self, first: int, skips: Sequence[Skip]) -> None:
        """Marks the tests that were added since there were `first` of them."""
        for case in self.cases[first:] if skips else ():
            case.skips += tuple(skips[:MAX_SKIPS])

    def read_once(self, statement: Node, context: Hashable, read: Callable[[], T]) -> T:
        """Adds what `read` added for this statement in an earlier version. `context` is all else that it depends on."""
        if not self.may_reuse or statement.has_error:
            return read()
        key = (statement.text, context, self._nesting)
        result: T
        if key in self.known:
            cases, functions, result = self.known[key]
            self.cases += _copies(cases, self)
            self.functions += functions
            return result
        first_case, first_function = len(self.cases), len(self.functions)
        result = read()
        if self.may_reuse:
            self.known[key] = _copies(self.cases[first_case:], None), self.functions[first_function:], result
        return result


def grouped(things: Iterable[T], key: Callable[[T], K]) -> dict[K, list[T]]:
    groups: dict[K, list[T]] = {}
    for thing in things:
        groups.setdefault(key(thing), []).append(thing)
    return groups


def _copies(cases: list[Case], outline: Outline | None) -> list[Case]:
    """What is around a test goes on to mark it, so each version needs its own."""
    copies: dict[Case | None, Case] = {}
    for case in cases:
        copies[case] = copy = Case.__new__(Case)
        copy.__dict__ = {**case.__dict__, "outline": outline, "parent": copies.get(case.parent)}
    return list(copies.values())
