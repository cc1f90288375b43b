"""What a language must say about itself. Each module in `readers.languages` holds one, as LANGUAGE."""

from abc import ABC, abstractmethod
from collections.abc import Iterable

from bencium_gates.readers.syntax import Node
from bencium_gates.readers.tests.dialect import Dialect
from bencium_gates.readers.tests.outline import Outline
from bencium_gates.readers.tests.placeholders import Stub


class Language(Dialect, ABC):
    support_files: tuple[str, ...] = ()  # stems of test files that no runner collects by name
    has_inline_tests = False  # whether any source file may hold tests

    @abstractmethod
    def collects(self, path: str, stem: str) -> bool:
        """Whether the usual runner takes a file of this name for tests."""

    @abstractmethod
    def outline(self, outline: Outline, statements: list[Node]) -> None:
        """Adds the tests and helpers among a file's statements."""

    @abstractmethod
    def stubs(self, root: Node) -> Iterable[Stub]:
        """The placeholders that stand where an implementation should."""

    def is_product(self, path: str) -> bool:
        """Whether the file is no test, whatever it is called."""
        return False

    def is_worth_parsing(self, data: bytes) -> bool:
        """False only if there can be neither a test nor an assertion in it."""
        return bool(data)

    def inline_tests(self, root: Node) -> Iterable[tuple[int, int]]:
        """Each item that is built only for tests, in order: where the code before it ends, and where it does."""
        return ()
