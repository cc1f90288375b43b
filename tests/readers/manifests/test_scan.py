import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bencium_gates.readers.project.scan import Scan, scan

PYTEST = {"tests/test_a.py": "def test_a(): ..."}
NODE = {"package.json": '{"scripts": {"test": "jest"}}'}
PACKAGE = '[build-system]\n[project]\nname = "shop"\n[project.optional-dependencies]\nqa = ["pytest"]\n'


def scan_of(files):
    return scan(list(files), {path: text.encode() for path, text in files.items()}.get)


def test_an_empty_project_has_no_facts():
    found = scan_of({})
    assert found == Scan(None, None, [], [], {}, None, [], None, None, None, found.files)


def test_the_facts_of_a_mixed_project():
    found = scan_of(
        {
            "package.json": '{"name": "tooling", "devDependencies": {"prettier": "3"}}',
            "pyproject.toml": '\ufeff[project]\r\nname = "Café"\r\ndescription = "Sells coffee"\r\n',
            "requirements.in": "Flask",
            "requirements.txt": "flask==3\njinja2==3",
            **dict.fromkeys(["src/a.py", "src/b.py", "src/c.js", "node_modules/x/a.js", "node_modules/x/b.js"], ""),
            **dict.fromkeys(["docs/adr/0001-x.md", "docs/qa/Acceptance.MD", "src/decisions/README.md"], ""),
        }
    )
    assert (found.name, found.description) == ("Café", "Sells coffee")
    assert found.languages == ["Python", "JavaScript"]
    assert found.layout == [("src", 4), ("docs", 2)]
    assert found.dependencies == {"package.json": ["prettier"], "requirements.in": ["flask"]}
    assert (found.adr_dir, found.acceptance_file) == ("docs/adr", "docs/qa/Acceptance.MD")


@pytest.mark.parametrize(
    ("files", "command", "in_setup"),
    [
        (PYTEST, "python -m pytest", "pip install pytest"),
        ({**PYTEST, "pyproject.toml": PACKAGE}, "python -m pytest", "-e '.[qa]'"),
        ({**PYTEST, "pyproject.toml": '[project]\ndependencies = ["a>=1"]'}, "python -m pytest", "install 'a>=1'"),
        ({**PYTEST, "requirements/dev.txt": ""}, "python -m pytest", "-r requirements/dev.txt"),
        (
            {**PYTEST, "pyproject.toml": PACKAGE, "uv.lock": ""},
            "uv run --frozen --extra qa python -m pytest",
            "uv sync",
        ),
        ({**PYTEST, "poetry.lock": ""}, "poetry run python -m pytest", "poetry install"),
        ({"tests/test_a.py": "import unittest"}, "python -m unittest discover -s tests", "$GITHUB_PATH"),
        ({"manage.py": "", "shop/tests.py": ""}, "python manage.py test", "$RUNNER_TEMP"),
        (NODE, "npm test", "npm install --no-package-lock"),
        ({**NODE, "package-lock.json": ""}, "npm test", "npm ci"),
        ({**NODE, "yarn.lock": "__metadata:"}, "yarn test", "--immutable"),
        ({**NODE, "bun.lock": ""}, "bun run test", "--frozen-lockfile"),
        ({**NODE, "go.mod": "", "a_test.go": ""}, "go test ./...", ""),
        ({"Cargo.toml": "", "Cargo.lock": ""}, "cargo test --locked", ""),
        ({"pom.xml": "<java.version>21</java.version>", "mvnw": ""}, "./mvnw -B test", "JAVA_HOME_21_X64"),
        ({"build.gradle.kts": ""}, "gradle test", ""),
        ({"Makefile": "test:\n\t./run"}, "make test", ""),
    ],
)
def test_the_test_command_and_its_setup(files, command, in_setup):
    found = scan_of(files)
    setup = "\n".join(found.ci_setup)
    assert found.test_command == command
    assert in_setup in setup
    assert subprocess.run(["bash", "-n", "-c", setup]).returncode == 0


@pytest.mark.parametrize(
    "files",
    [
        {"package.json": '{"scripts": {"test": "echo \\"Error: no test specified\\" && exit 1"}}'},
        {"package.json": '{"scripts": {"test": "echo later"}}'},
        {"pyproject.toml": PACKAGE},
        {"go.mod": "", "main.go": ""},
        {"Makefile": ".PHONY: test\ntest-data:\n"},
    ],
)
def test_no_tests_means_no_command(files):
    assert scan_of(files).test_command is None


def test_nothing_from_the_project_can_inject_into_a_workflow():
    pyproject = (
        "[project]\ndependencies = [\"a; '${{ secrets.X }}'\", 'b']\n[dependency-groups]\n'${{ x }}' = ['pytest']"
    )
    setup = "\n".join(scan_of({**PYTEST, "pyproject.toml": pyproject, "requirements-${{ x }}.txt": ""}).ci_setup)
    assert "pip install b\n" in setup
    assert "${{" not in setup


@pytest.mark.parametrize(
    ("files", "command"),
    [
        ({"package.json": '{"scripts": {"deploy": "x"}}', "pnpm-lock.yaml": "", "fly.toml": ""}, "pnpm run deploy"),
        ({"Makefile": "deploy:\n\tx"}, "make deploy"),
        ({"fly.toml": ""}, "fly deploy"),
        ({"examples/fly.toml": ""}, None),
    ],
)
def test_the_deploy_command(files, command):
    assert scan_of(files).deploy_command == command


@settings(derandomize=True, deadline=None, max_examples=50, database=None)
@given(st.dictionaries(st.sampled_from(["package.json", "pyproject.toml", "Makefile", "uv.lock"]), st.binary()))
def test_unreadable_files_do_not_hide_the_tests(files):
    files["tests/test_a.py"] = b"def test_a(): ..."
    assert scan(list(files), files.get).test_command.endswith("python -m pytest")
