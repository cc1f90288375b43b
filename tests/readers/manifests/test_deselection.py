import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bencium_gates.core.change import Change
from bencium_gates.core.tree import Tree
from bencium_gates.readers.settings.compare import newly_deselected
from bencium_gates.readers.settings.existing_tests import ExistingTests

INI = "[pytest]\n%s\n"
TOML = "[tool.pytest.ini_options]\n%s\n"
SUREFIRE = "<plugin><artifactId>maven-surefire-plugin</artifactId><configuration>%s</configuration></plugin>"
VITEST = "export default defineConfig({ test: { %s } })"
PROJECTS = VITEST % "projects: [{ test: { %s } }, { test: { include: ['all/**'] } }, { test: { %s } }]"
INCLUDE, EXCLUDE = "include: ['a.test.ts']", "exclude: ['a.test.ts']"
AUTOUSE = "@pytest.fixture(autouse=True)\ndef off():\n    %s\n"


@pytest.mark.parametrize(
    ("path", "frame", "old", "new", "expected"),
    [
        ("pytest.ini", INI, "", "addopts = -q\n  --deselect tests/a.py::b", "--deselect tests/a.py::b"),
        ("pytest.ini", INI, "", "addopts = --ignore=tests/api", "--ignore tests/api"),
        ("pytest.ini", INI, "", "addopts = --collect-only", "--collect-only"),
        ("pytest.ini", INI, "", "addopts = -ra --ignore=docs\n# addopts = -k x", None),
        ("pytest.ini", INI, "addopts = -m 'not a'", "addopts = -m 'not (a or b)'", "-m not b"),
        ("pytest.ini", INI, "addopts = -m 'not a and not b'", "addopts = -m 'not a'", None),
        ("setup.cfg", "[flake8]\n%s\n# pytest", "", "addopts = --ignore=E501", None),
        ("tox.ini", "[testenv]\ncommands = %s", "pytest", "python -m pytest -k fast", "-k fast"),
        ("pyproject.toml", TOML, "", "addopts = \"-k 'not refund'\"", "-k not refund"),
        ("pyproject.toml", TOML, "", 'addopts = ["-m", "not slow"]', "-m not slow"),
        ("pyproject.toml", TOML, 'testpaths = ["tests"]', 'testpaths = ["tests/a"]', "testpaths narrowed to tests/a"),
        ("pyproject.toml", TOML, 'testpaths = ["a", "b"]', 'testpaths = ["a"]', "testpaths narrowed to a"),
        ("pyproject.toml", TOML, 'testpaths = ["tests/a"]', 'testpaths = ["tests"]', None),
        ("pyproject.toml", TOML, 'testpaths = ["test"]', 'testpaths = ["tests"]', None),
        ("pyproject.toml", TOML, "", 'testpaths = ["tests"]', None),
        ("tests/conftest.py", "%s\n", "", "collect_ignore = ['test_a.py']", "collect_ignore test_a.py"),
        ("conftest.py", "def pytest_collection_modifyitems(items):\n    %s\n", "pass", "items.sort()", None),
        (
            "conftest.py",
            "def pytest_collection_modifyitems(items):\n    %s\n",
            "pass",
            "items.clear()",
            "pytest_collection_modifyitems leaves tests out",
        ),
        ("package.json", '{"jest": {%s}}', "", '"testPathIgnorePatterns": ["api"]', "testPathIgnorePatterns api"),
        ("package.json", '{"jest": {%s}}', "", '"testPathIgnorePatterns": ["/node_modules/"]', None),
        ("package.json", '{"nyc": {%s}}', "", '"exclude": ["test"]', None),
        ("package.json", '{"scripts": {"test": "%s"}}', "mocha", "mocha --grep fast", "grep fast"),
        ("package.json", '{"scripts": {"test": "%s"}}', "mocha", "nyc --exclude test mocha", None),
        ("vitest.config.ts", VITEST, "", "exclude: ['src/a.test.ts']", "exclude src/a.test.ts"),
        ("vitest.config.ts", VITEST, "", "coverage: { exclude: ['src/a.test.ts'] }", None),
        ("vitest.config.ts", VITEST, "include: ['**/*.ts']", "include: ['a/*.ts']", "include narrowed to a/*.ts"),
        (".mocharc.yml", "%s\n", "", "ignore:\n  - 'test/a.js'", "ignore test/a.js"),
        ("pom.xml", "<properties>%s</properties>", "", "<skipTests>true</skipTests>", "skipTests"),
        ("pom.xml", "<profile>%s</profile>", "", "<skipTests>true</skipTests>", None),
        ("pom.xml", SUREFIRE, "", "<excludes><exclude>**/ATest.java</exclude></excludes>", "exclude **/ATest.java"),
        ("pom.xml", "<plugin>%s</plugin>", "", "<skip>true</skip><exclude>a</exclude>", None),
        ("build.gradle", "test { %s }", "", "exclude '**/ATest*'", "exclude **/ATest*"),
        ("build.gradle", "%s", "", "test.enabled = false", "enabled false"),
        ("build.gradle", "jar { %s }", "", "exclude 'a'", None),
        ("build.gradle.kts", "tasks.withType<Test> { %s }", "", 'excludeTags("slow")', "excludeTags slow"),
        (".mocharc.js", "module.exports = { %s }", "", "grep: /fast/i", "grep /fast/"),
        ("jest.config.json", "{%s}", "", r'"testPathIgnorePatterns": ["a\\.js"]', r"testPathIgnorePatterns a\\.js"),
        ("conftest.py", AUTOUSE, "pass", "pytest.skip()", "off calls skip for every test"),
        ("conftest.py", AUTOUSE, "pass", "if slow: pytest.xfail()", "off calls xfail"),
        ("conftest.py", AUTOUSE, "pass", "query.skip(1)", None),
        ("pytest.ini", INI, "norecursedirs = tests/old", "addopts = --ignore=tests/old/test_a.py", None),
        ("pytest.ini", INI, "norecursedirs = tests/old/a", "norecursedirs = tests/old", "norecursedirs tests/old"),
        ("vitest.config.ts", PROJECTS, ("", ""), (EXCLUDE, INCLUDE), None),
        ("vitest.config.ts", PROJECTS, ("", ""), (EXCLUDE, "include: ['b/*.ts']"), "exclude a.test.ts"),
        ("vitest.config.ts", PROJECTS, ("", INCLUDE), (EXCLUDE, f"{INCLUDE}, {EXCLUDE}"), "exclude a.test.ts"),
        ("vitest.config.ts", VITEST, INCLUDE, f"{INCLUDE}, {EXCLUDE}", "exclude a.test.ts"),
        ("Cargo.toml", "[lib]\n%s\n", "", "test = false", "lib: test = false"),
        ("Cargo.toml", "[[bench]]\n%s\n", "", "harness = false", None),
    ],
)
def test_what_deselects(path, frame, old, new, expected):
    assert newly_deselected(path, (frame % old).encode(), (frame % new).encode()) == ([expected] if expected else [])


def test_first_settings_may_filter_by_category_but_not_name_a_test():
    assert newly_deselected("pytest.ini", None, b"[pytest]\ntestpaths = tests/unit\naddopts = -m 'not slow'") == []
    assert newly_deselected("pytest.ini", None, b"[pytest]\naddopts = --ignore test_a.py") == ["--ignore test_a.py"]


def test_settings_may_move_to_another_file():
    moved = (TOML % "addopts = \"-k 'not a'\"").encode()
    others = [("setup.cfg", b"[tool:pytest]\naddopts = -k 'not a'")]
    assert newly_deselected("pyproject.toml", b"", moved, others) == []
    assert newly_deselected("pyproject.toml", b"", moved) == ["-k not a"]


def test_an_ignored_file_may_be_named_from_another_folder():
    moved, others = b"collect_ignore = ['test_a.py']", [("conftest.py", b"collect_ignore = ['tests/test_a.py']")]
    assert newly_deselected("tests/conftest.py", None, moved, others) == []
    assert newly_deselected("api/conftest.py", None, moved, others) == ["collect_ignore test_a.py"]


def test_a_sibling_package_is_no_earlier_version():
    wide, narrow = b"export default { roots: ['src', 'lib'] }", b"export default { roots: ['src'] }"
    assert newly_deselected("a/jest.config.js", b"", narrow, [("b/jest.config.js", wide)]) == []
    assert newly_deselected("a/jest.config.js", b"", narrow, [("jest.config.js", wide)]) == ["roots narrowed to src"]


class Files(Tree):
    def __init__(self, texts):
        super().__init__()
        self.texts = texts

    def files(self):
        return {path: ("100644", text) for path, text in self.texts.items()}

    def entry(self, path):
        return self.files().get(path)

    def blob(self, entry, path, limit):
        return entry[1].encode()

    names = remember = None


def among(texts):
    return ExistingTests(Change(Files(texts), Files(texts), {}))


OLD_FILES = {"art/logo.svg": "", "src/helpers.js": "", "src/cart.test.js": "", "checks/refund.js": "it('refunds', f)"}


@pytest.mark.parametrize(
    ("pattern", "is_flagged"),
    [
        *[(pattern, False) for pattern in ("art/logo", "src/helpers.js", "**/new.test.js", "sandbox/**")],
        *[(pattern, True) for pattern in ("src", "**/cart.*", "{a,cart}.test.js", "cart|new", "carts?", "/a/b/src/")],
        *[(pattern, True) for pattern in ("(a)|cart|(b)", r"\\w+.test", "refund", "!new")],
    ],
)
def test_leaving_out_what_held_no_test_passes(pattern, is_flagged):
    frame = "export default { testMatch: ['**/*.test.js', 'checks/*'], testPathIgnorePatterns: [%s] }"
    old, new = (frame % "").encode(), (frame % f"'{pattern}'").encode()
    assert newly_deselected("jest.config.js", old, new)
    assert bool(newly_deselected("jest.config.js", old, new, tests=among(OLD_FILES))) == is_flagged


def test_with_doctests_any_file_may_hold_tests():
    old = b"[pytest]\naddopts = --doctest-modules"
    tests = among({"pytest.ini": old.decode(), "a.py": "'>>> 1'"})
    assert newly_deselected("pytest.ini", old, old + b" --ignore=a.py", tests=tests) == ["--ignore a.py"]


@pytest.mark.parametrize(
    ("folder", "old", "is_flagged"),
    [("new", None, False), ("examples/a", b"", False), ("src", None, True), ("config", b"", True)],
)
def test_settings_of_a_new_part_or_an_example_leave_out_no_old_test(folder, old, is_flagged):
    found = newly_deselected(f"{folder}/.mocharc.yml", old, b"grep: fast", tests=among(OLD_FILES))
    assert bool(found) == is_flagged


DESELECTING = {
    "pytest.ini": INI % "addopts = -k fast",
    "pyproject.toml": TOML % "addopts = '-k fast'",
    "conftest.py": "collect_ignore = ['test_a.py']\n",
    "package.json": '{"scripts": {"test": "jest -t fast"}}\n',
    "vitest.config.ts": VITEST % EXCLUDE + ";\n",
    ".mocharc.yml": "grep: fast\nbail:\n",
    "pom.xml": SUREFIRE % "<skip>true</skip>",
    "build.gradle": "test { enabled = false }\n",
    "Cargo.toml": "[lib]\ntest = false\n",
}


@pytest.mark.parametrize("path", DESELECTING)
@settings(derandomize=True, deadline=None, max_examples=30, database=None)
@given(tail=st.binary(max_size=30) | st.sampled_from([b"(", b"[", b"{", b"<a>", b"'"]).map(lambda part: part * 2000))
def test_no_encoding_or_rubbish_after_it_hides_a_deselection(path, tail):
    data = DESELECTING[path].replace("\n", "\r\n").encode("utf-8-sig") + tail
    assert newly_deselected(path, b"", data)
    assert newly_deselected(path, data, data) == []


def test_a_conftest_does_not_say_which_files_are_tests():
    new = b"collect_ignore = ['old.py', 'new.py']"
    assert newly_deselected("conftest.py", b"", new, tests=among({"old.py": "def test_a(): f()"})) == [
        "collect_ignore old.py"
    ]
