"""What the classifiers share: a path's parts, and the names that say whose a file is."""

from bencium_gates.readers.languages import is_named_as_test

YAML = (".yml", ".yaml")
CODE = (
    *(".py", ".js", ".mjs", ".cjs", ".ts", ".mts", ".cts", ".rb", ".php"),
    *(".go", ".rs", ".java", ".kt", ".cs", ".exs"),
)
TEST_FOLDERS = {"test", "tests", "__tests__", "spec", "testing"}
DOC_FOLDERS = {"doc", "docs", "documentation"}
_FOREIGN_FOLDERS = {
    *("node_modules", "bower_components", "vendor", "_vendor", "third_party", "site-packages", ".venv"),
    *("fixtures", "__fixtures__", "test-fixtures", "test_fixtures", "testdata", "test-data", "test_data"),
}
_SPEC_MARKS = (".test.", ".spec.", "_test.", "_spec.")


def split(path: str) -> tuple[list[str], str]:
    """The folders and the file's name, in lower case."""
    *folders, name = path.lower().split("/")
    return folders, name


def name_words(path: str) -> list[str]:
    """["requirements", "dev"] for tools/Requirements-dev.txt."""
    return split(path)[1].replace("_", ".").replace("-", ".").split(".")[:-1]


def is_foreign(path: str) -> bool:
    """Other people's code, or a test's data. A test project (tests/e2e/package.json) has real dependencies."""
    folders = split(path)[0]
    if not _FOREIGN_FOLDERS.isdisjoint(folders):
        return True
    return not TEST_FOLDERS.isdisjoint(folders) and not {"resources", "data", "samples"}.isdisjoint(folders)


def is_test_case(name: str) -> bool:
    """Whether this file's name is a test's, also in a language whose tests we do not read, such as a_spec.rb."""
    if name.rpartition(".")[0] in ("test", "tests"):  # as often the script that starts the tests
        return False
    if name.endswith(CODE) and not name.endswith(".py") and any(mark in name for mark in _SPEC_MARKS):
        return True
    return is_named_as_test(name)
