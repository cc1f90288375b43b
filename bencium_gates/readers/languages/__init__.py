"""The languages whose tests are read."""

from typing import TYPE_CHECKING

from bencium_gates.core.registry import Registry
from bencium_gates.readers.languages.files import (
    FILES,
    in_test_folder,
    is_named_as_test,
    is_test_file,
    language_of,
    may_hold_tests,
)

if TYPE_CHECKING:  # it brings the whole reader with it
    from bencium_gates.readers.tests.language import Language

__all__ = ["in_test_folder", "is_named_as_test", "is_test_file", "language_for", "language_of", "may_hold_tests"]

LANGUAGES: "Registry[Language]" = Registry(__name__, "LANGUAGE", FILES)


def language_for(path: str) -> "Language | None":
    return LANGUAGES.get(language_of(path) or "")
