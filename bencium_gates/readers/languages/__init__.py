"""The languages whose tests are read, and the one definition of a test file."""

import re
from typing import TYPE_CHECKING

from bencium_gates.core.registry import Registry
from bencium_gates.readers.languages.files import FILES, files_like
from bencium_gates.readers.languages.files import language_of as language_of

if TYPE_CHECKING:  # it brings the whole reader with it
    from bencium_gates.readers.tests.language import Language

LANGUAGES: "Registry[Language]" = Registry(__name__, "LANGUAGE", FILES)
_NEVER_SEARCHED = ("build", "dist", "node_modules", "venv", "testdata")


def language_for(path: str) -> "Language | None":
    return LANGUAGES.get(language_of(path) or "")


def in_test_folder(path: str) -> bool:
    folders = "/" + path
    return "/test/" in folders or "/tests/" in folders or "/__tests__/" in folders


def is_named_as_test(path: str) -> bool:
    """Whether the usual runner of the file's language collects it without being told to."""
    if any(folder.startswith(".") or folder in _NEVER_SEARCHED for folder in path.split("/")[:-1]):
        return False
    files = files_like(path)
    return files is not None and _matches(files.collected, path)


def is_test_file(path: str) -> bool:
    files = files_like(path)
    if files is None or _matches(files.product, path):
        return False
    return in_test_folder(path) or _matches(files.collected, path) or _matches(files.support, path)


def may_hold_tests(path: str) -> bool:
    files = files_like(path)
    return files is not None and (files.has_inline_tests or is_test_file(path))


def _matches(pattern: str, path: str) -> bool:
    return bool(pattern and re.search(pattern, "/" + path.rpartition(".")[0]))
