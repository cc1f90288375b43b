"""Which files are the product's own source, told from their names."""

from functools import cache

from bencium_gates.readers.languages import is_test_file, language_of
from bencium_gates.readers.paths.names import DOC_FOLDERS, TEST_FOLDERS, is_foreign, name_words, split
from bencium_gates.readers.paths.settings import is_test_settings

_BUILT_FOLDERS = {"dist", "generated", "__generated__", "compiled", "vendored", ".yarn"}
_BUILT_WORDS = {"min", "bundle", "generated", "pb2"}
_ASIDE_FOLDERS = {
    *TEST_FOLDERS,
    *DOC_FOLDERS,
    *("e2e", "cypress", "specs", "mocks", "__mocks__", ".storybook", "bench", "benchmark", "benchmarks"),
    *("example", "examples", "docs_src", "demo", "demos", "samples", "playground"),
}
_HELPER_WORDS = {
    *("test", "tests", "testing", "testutils", "testcase", "testcases", "setuptests", "runtests", "noxfile"),
    *("pytest", "jest", "vitest", "mocha", "karma", "playwright", "cypress", "stories"),
}
_SCRIPT_FOLDERS = {"bin", "script", "scripts", "tools", "ci", ".github"}
_SCRIPT_NAMES = ("__main__.", "setup.py", "manage.py", "fabfile.", "gulpfile.", "gruntfile.", ".")


def source_language(path: str) -> str | None:
    """Python also runs the `import` lines of a .pth file, as it starts."""
    return "python" if path.endswith(".pth") else language_of(path)


@cache
def is_written_here(path: str) -> bool:
    """Code that is neither vendored nor built."""
    folders = split(path)[0]
    is_built = (
        folders[:1] == ["build"] or _BUILT_FOLDERS.intersection(folders) or _BUILT_WORDS & {*name_words(path)[1:]}
    )
    return bool(source_language(path)) and not is_built and not is_foreign(path)


@cache
def is_product(path: str) -> bool:
    if not is_written_here(path):
        return False
    folders = split(path)[0]
    if _ASIDE_FOLDERS.intersection(folders) or any(map(_is_helper_folder, folders)):
        return False
    return not (_HELPER_WORDS.intersection(name_words(path)) or is_test_settings(path) or is_test_file(path))


def is_parsed(path: str) -> bool:
    return source_language(path) in ("python", "javascript") and is_product(path)


def is_tooling(path: str) -> bool:
    """A script or a tool's settings: it may well name test files, and exit when it is done."""
    folders, name = split(path)
    return bool(_SCRIPT_FOLDERS.intersection(folders)) or name.startswith(_SCRIPT_NAMES) or ".config." in name


def _is_helper_folder(folder: str) -> bool:
    return not _HELPER_WORDS.isdisjoint(folder.replace("-", "_").split("_"))
