"""What a language must say about itself. Each module in `readers.languages` holds one, as LANGUAGE."""

from abc import ABC, abstractmethod
from collections.abc import Iterable

from bencium_gates.readers.syntax import Node
from bencium_gates.readers.tests.dialect import Dialect
from bencium_gates.readers.tests.outline import Outline
from bencium_gates.readers.tests.placeholders import Failure, Stub, empty_functions, failures


class Language(Dialect, ABC):
    failure = Failure("throw_statement", if_unfinished=r"throw\s+new\s+\w+", always=r"throw\s+new\s+NotImplemented")
    functions: tuple[str, ...] = ()  # the kinds of node that have a body to fill in
    # For a grammar whose parser reuses little: where a statement must end, if the text before it is sound.
    paragraph_end = b""

    @abstractmethod
    def outline(self, outline: Outline, statements: list[Node]) -> None:
        """Adds the tests and helpers among a file's statements."""

    def stubs(self, root: Node) -> Iterable[Stub]:
        """The placeholders that stand where an implementation should."""
        return [*failures(root, self.failure), *empty_functions(root, *self.functions)]

    def is_worth_parsing(self, data: bytes) -> bool:
        """False only if there can be neither a test nor an assertion in it."""
        return bool(data)

    def inline_tests(self, root: Node) -> Iterable[tuple[int, int]]:
        """Each item that is built only for tests, in order: where the code before it ends, and where it does."""
        return ()
