"""What a reader finds in one version of one file: its tests, and the functions that they may call."""

from __future__ import annotations

from functools import lru_cache

from bencium_gates.readers.languages import is_named_as_test, language_of
from bencium_gates.readers.tests.body import Body
from bencium_gates.readers.tests.source import Source

TYPE_CHECKING = False
if TYPE_CHECKING:
    from bencium_gates.readers.tests.body import Skip

# How sure it is that a runner collects a test. A test cannot be replaced by one that stands lower.
UNCOLLECTED, PERHAPS_COLLECTED, COLLECTED = range(3)


class Function:
    """A span of source, with its head (decorators, name) before `body_start`. The body is read on demand."""

    __slots__ = ("_body", "_tokens", "body_start", "end", "name", "source", "start", "text")

    def __init__(self, source: Source, name: str, start: int, body_start: int, end: int) -> None:
        self.source = source
        self.name = name
        self.start, self.body_start, self.end = start, body_start, end
        self.text = source.text[start:end].strip()
        self._tokens: list[str] | None = None
        self._body: Body | None = None

    @property
    def head(self) -> str:
        return self.source.text[self.start : self.body_start]

    @property
    def tokens(self) -> list[str]:
        if self._tokens is None:
            self._tokens = self.source.tokens(self.body_start, self.end)
        return self._tokens

    @property
    def body(self) -> Body:
        if self._body is None:
            self._body = Body(self.tokens, self.source.language)
        return self._body


class Case(Function):
    """One test. `skips` come from its head, its suites and its module; those in its body are the body's."""

    __slots__ = ("expects_failure", "focused", "outline", "parametrised", "qualified", "skips", "standing")

    def __init__(self, outline: Outline, suite: str, name: str, start: int, body_start: int, end: int) -> None:
        super().__init__(outline.source, name, start, body_start, end)
        self.outline = outline
        self.qualified = suite + name
        self.standing = outline.standing
        self.skips: list[Skip] = []
        self.parametrised = self.focused = self.expects_failure = False
        outline.cases.append(self)


class Outline:
    __slots__ = ("cases", "helpers", "path", "source", "standing")

    def __init__(self, path: str, source: Source) -> None:
        self.path = path
        self.source = source
        self.standing = COLLECTED if is_named_as_test(path) else PERHAPS_COLLECTED
        self.cases: list[Case] = []
        self.helpers: dict[str, list[Function]] = {}

    def add_helper(self, name: str, start: int, body_start: int, end: int) -> Function:
        helper = Function(self.source, name, start, body_start, end)
        self.helpers.setdefault(name, []).append(helper)
        return helper

    def text_outside_tests(self) -> str:
        pieces, position = [], 0
        for case in self.cases:
            pieces.append(self.source.text[position : case.start])
            position = max(position, case.end)
        return "\n".join([*pieces, self.source.text[position:]])


@lru_cache(maxsize=256)  # in an audit, the new side of one step is the old side of a later one
def read_outline(path: str, text: str) -> Outline:
    """Each reader is imported only when a file needs it."""
    language = language_of(path)
    outline = Outline(path, Source(text, language or "python"))
    match language:
        case "python":
            from bencium_gates.readers.tests.python import read
        case "javascript":
            from bencium_gates.readers.tests.javascript import read
        case "go":
            from bencium_gates.readers.tests.go import read
        case "rust":
            from bencium_gates.readers.tests.rust import read
        case "java":
            from bencium_gates.readers.tests.java import read
        case _:
            return outline
    read(outline)
    return outline
