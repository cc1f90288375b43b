import pytest

from bencium_gates.readers.settings.compare import newly_deselected

INI = "[pytest]\n%s\n"
TOML = "[tool.pytest.ini_options]\n%s\n"
SUREFIRE = "<plugin><artifactId>maven-surefire-plugin</artifactId><configuration>%s</configuration></plugin>"
VITEST = "export default defineConfig({ test: { %s } })"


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
