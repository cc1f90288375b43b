import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bencium_gates.readers.project.scan import Scan, scan
from bencium_gates.readers.project.stack import Setup

PYTEST = {"tests/test_a.py": "def test_a(): ..."}
NODE = {"package.json": '{"scripts": {"test": "jest"}}'}
PACKAGE = '[build-system]\n[project]\nname = "shop"\n[project.optional-dependencies]\nqa = ["pytest"]\n'


def under(folder, files):
    return {f"{folder}/{path}": text for path, text in files.items()}


def scan_of(files):
    return scan(list(files), {path: text.encode() for path, text in files.items()}.get)


def commands_of(files):
    return [suite.command for suite in scan_of(files).suites]


def script_of(files):
    setup = scan_of(files).setup
    return "".join(f"{line}\n" for line in (*setup.tools, *setup.lines))


def test_an_empty_project_has_no_facts():
    found = scan_of({})
    assert found == Scan(None, None, [], [], {}, [], Setup(), [], None, None, None, found.files)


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
        ({"tests/test_a.py": "import unittest"}, "python -m unittest discover -s tests", "-m venv"),
        ({"manage.py": "", "shop/tests.py": ""}, "python manage.py test", "-m venv"),
        (NODE, "npm test", "npm install --no-package-lock"),
        ({**NODE, "package-lock.json": ""}, "npm test", "npm ci"),
        ({**NODE, "yarn.lock": "__metadata:"}, "yarn test", "--immutable"),
        ({**NODE, "bun.lock": ""}, "bun run test", "--frozen-lockfile"),
        ({**PYTEST, "Pipfile.lock": ""}, "pipenv run python -m pytest", "pipenv sync --dev"),
        ({**PYTEST, "pdm.lock": ""}, "pdm run python -m pytest", "pdm sync"),
        ({**NODE, ".nvmrc": "22"}, "npm test", "node-version-file"),
        ({"package.json": '{"scripts": {"test": "jest --watch", "test:ci": "jest"}}'}, "npm run test:ci", ""),
        ({"package.json": '{"scripts": {"test": "react-scripts test"}}'}, "CI=true npm test", ""),
        ({"go.mod": "", "a_test.go": ""}, "go test ./...", ""),
        ({"Gemfile": "", "spec/a_spec.rb": ""}, "bundle exec rspec", "ruby/setup-ruby"),
        ({"composer.json": "{}", "phpunit.xml.dist": ""}, "vendor/bin/phpunit", "composer install"),
        ({"Shop.sln": "", "tests/Shop.Tests/Shop.Tests.csproj": ""}, "dotnet test Shop.sln", ""),
        ({"mix.exs": ""}, "mix test", "mix deps.get"),
        ({"Cargo.toml": "", "Cargo.lock": ""}, "cargo test --locked", ""),
        ({"pom.xml": "<java.version>21</java.version>", "mvnw": ""}, "./mvnw -B test", "'java-version': '21'"),
        ({"build.gradle.kts": ""}, "gradle test", ""),
        ({"Makefile": "test:\n\t./run"}, "make test", ""),
    ],
)
def test_the_test_command_and_its_setup(files, command, in_setup):
    setup = script_of(files)
    assert commands_of(files) == [command]
    assert in_setup in f"{setup}{scan_of(files).setup.actions}"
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
    assert commands_of(files) == []


def test_nothing_from_the_project_can_inject_into_a_workflow():
    pyproject = (
        "[project]\ndependencies = [\"a; '${{ secrets.X }}'\", 'b']\n[dependency-groups]\n'${{ x }}' = ['pytest']"
    )
    setup = script_of(
        {**PYTEST, "pyproject.toml": pyproject, "requirements-${{ x }}.txt": "", **under("${{ x }}", NODE)}
    )
    assert "pip install b\n" in setup
    assert "${{" not in setup


GO = {"go.mod": "", "a_test.go": ""}
API = {"pyproject.toml": PACKAGE, **PYTEST}
MEMBERS = under("packages/a", NODE) | under("packages/b", NODE)


@pytest.mark.parametrize(
    ("files", "commands"),
    [
        (NODE | GO, ["npm test", "go test ./..."]),
        (NODE | under("api", API), ["npm test", "cd api && python -m pytest"]),
        (API | under("api", API), ["python -m pytest --ignore=api", "cd api && python -m pytest"]),
        (GO | under("cli", GO) | under("examples/one", GO), ["go test ./...", "cd cli && go test ./..."]),
        ({"Cargo.toml": "[workspace]", "crates/a/Cargo.toml": ""}, ["cargo test --workspace"]),
        (under("tests/examples", PYTEST) | {"bench/test_a.py": ""}, ["python -m pytest --ignore=bench"]),
        (API | {"uv.lock": "", "Justfile": "uv run --all-extras"}, ["uv run --frozen --all-extras python -m pytest"]),
        ({"pom.xml": "", "core/pom.xml": ""}, ["mvn -B test"]),
        ({"package.json": '{"workspaces": ["packages/*"]}', **MEMBERS}, ["npm test --workspaces --if-present"]),
        ({"package.json": "{}", "pnpm-workspace.yaml": "", **MEMBERS}, ["pnpm --recursive test"]),
        ({**NODE, "pnpm-workspace.yaml": "", **MEMBERS}, ["pnpm test"]),
        (
            {"package.json": '{"workspaces": []}', "yarn.lock": "", **MEMBERS},
            ["cd packages/a && yarn test", "cd packages/b && yarn test"],
        ),
        (
            {"pyproject.toml": "[tool.uv.workspace]", "uv.lock": "", **under("api", API)},
            ["cd api && uv run --frozen --all-packages --extra qa python -m pytest"],
        ),
    ],
)
def test_every_suite_is_found_once(files, commands):
    assert commands_of(files) == commands and scan_of(files).unrun == []


def test_a_workspace_is_installed_once_at_its_root():
    files = {"package.json": '{"workspaces": []}', "yarn.lock": "", **MEMBERS}
    assert script_of(files) == "corepack enable\nyarn install --frozen-lockfile\n"


def test_a_stray_python_test_does_not_make_a_python_project():
    files = {"Gemfile": "", "bin/rails": "", "a.rb": "", "test/a_test.rb": "", "script/test_data.py": "def test(): ..."}
    assert commands_of(files) == ["bin/rails test"] and script_of(files) == "bundle install\n"
    assert scan_of(files).unrun == ["script/test_data.py"]


@settings(derandomize=True, deadline=None, max_examples=50, database=None)
@given(st.dictionaries(st.sampled_from(["package.json", "pyproject.toml", "Makefile", "uv.lock"]), st.binary()))
def test_unreadable_files_do_not_hide_the_tests(files):
    files["tests/test_a.py"] = b"def test_a(): ..."
    assert scan(list(files), files.get).suites[0].command.endswith("python -m pytest")
