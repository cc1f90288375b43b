"""Which files are whose, and which are tests. Every hook asks, so the answer needs no language's module."""

import re
from typing import NamedTuple


class Files(NamedTuple):
    """The patterns are sought in a path that starts with a slash and has lost its extension."""

    grammars: dict[str, str]  # by extension; the grammar `x` is the package tree_sitter_x
    collected: str = ""  # what the usual runner takes for tests
    support: str = ""  # test files that no runner collects by name
    product: str = ""  # no test, whatever it is called
    has_inline_tests: bool = False  # any source file may hold tests


_SCRIPTS = {
    **dict.fromkeys(("js", "jsx", "mjs", "cjs"), "javascript"),
    **dict.fromkeys(("ts", "mts", "cts"), "typescript"),
    "tsx": "tsx",
}
FILES = {  # by the name of the language's module
    "go": Files({"go": "go"}, r"/[^_./][^/]*_test\Z"),
    "java": Files({"java": "java"}, r"(Tests?|TestCase|IT|/Test[A-Z][^/]*)\Z", product="/src/main/"),
    "javascript": Files(_SCRIPTS, r"([._/-]test|[._-]spec|\.cy|\.test-d|\.tst)\Z|/__tests__/"),
    "python": Files({"py": "python"}, r"(/test_[^/]*|_test|/tests)\Z", support=r"/conftest\Z"),
    "rust": Files({"rs": "rust"}, support=r"/tests\Z", has_inline_tests=True),
}
_NEVER_SEARCHED = ("build", "dist", "node_modules", "venv", "testdata")
_LANGUAGE_OF = {extension: name for name, files in FILES.items() for extension in files.grammars}


def language_of(path: str) -> str | None:
    _, dot, extension = path.rpartition(".")
    return _LANGUAGE_OF.get(extension) if dot else None


def files_like(path: str) -> Files | None:
    return FILES.get(language_of(path) or "")


def grammar_of(path: str) -> str | None:
    files = files_like(path)
    return files.grammars[path.rpartition(".")[2]] if files else None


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
