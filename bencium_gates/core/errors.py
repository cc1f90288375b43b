"""Why a command stops."""

from collections.abc import Callable
from typing import TypeVar

from bencium_gates.core.fix import Fix, Help

T = TypeVar("T")

MAX_FILE_BYTES = 5_000_000
MAX_USER_FILE_BYTES = 10_000_000  # of tests, manifests and the like, whose size is not ours to choose


class GateError(Exception):
    """Nothing could be decided."""

    exit_code = 2

    def __init__(self, message: str, *help: Fix | str, path: str = "") -> None:
        super().__init__(message)
        self.message, self.path = message, path
        self.help: Help = help

    def __str__(self) -> str:
        return f"{self.path}: {self.message}" if self.path else self.message


class Refusal(GateError):
    """A command understood the request and said no."""

    exit_code = 1


class BadFile(GateError):
    """A file's content is at fault, not git or the machine."""

    tree: object = None  # the one that holds it


def check_size(size: int, path: str, limit: int = MAX_FILE_BYTES) -> None:
    if size > limit:
        raise BadFile(f"is larger than the limit of {limit // 1_000_000} MB", path=path)


def parse_file(path: str, data: bytes, parser: Callable[[bytes], T]) -> T:
    """Parsers see only bytes; this puts the file's name on their complaints."""
    try:
        return parser(data)
    except BadFile as error:
        error.path = path
        raise
