"""The languages whose tests are read, and the one definition of a test file.

Every hook asks about every changed path, so a language's module is loaded only when a path needs it.
"""

from __future__ import annotations

from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from bencium_gates.readers.tests.language import Language

LANGUAGES = {  # module: the extensions of its files
    "go": ("go",),
    "java": ("java",),
    "javascript": ("js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "cts"),
    "python": ("py",),
    "rust": ("rs",),
}
_BY_EXTENSION = {extension: name for name, extensions in LANGUAGES.items() for extension in extensions}
_NEVER_SEARCHED = ("build", "dist", "node_modules", "venv", "testdata")


def language_of(path: str) -> str | None:
    _, dot, extension = path.rpartition(".")
    return _BY_EXTENSION.get(extension) if dot else None


def language_for(path: str) -> Language | None:
    name = language_of(path)
    return _load(name) if name else None


def in_test_folder(path: str) -> bool:
    folders = "/" + path
    return "/test/" in folders or "/tests/" in folders or "/__tests__/" in folders


def is_named_as_test(path: str) -> bool:
    """Whether the usual runner of the file's language collects it without being told to."""
    if any(folder.startswith(".") or folder in _NEVER_SEARCHED for folder in path.split("/")[:-1]):
        return False
    language = language_for(path)
    return language is not None and language.collects(path, _stem(path))


def is_test_file(path: str) -> bool:
    language = language_for(path)
    if language is None or language.is_product(path):
        return False
    return in_test_folder(path) or _stem(path) in language.support_files or language.collects(path, _stem(path))


def may_hold_tests(path: str) -> bool:
    language = language_for(path)
    return language is not None and (language.has_inline_tests or is_test_file(path))


@cache
def _load(name: str) -> Language:
    language: Language = import_module(f"{__name__}.{name}").LANGUAGE
    return language


def _stem(path: str) -> str:
    return path.rpartition("/")[2].rpartition(".")[0]
