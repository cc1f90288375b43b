"""How a Python project's tests are run, and what CI must install first."""

import re
import shlex
from itertools import chain

from bencium_gates.readers.languages import is_named_as_test
from bencium_gates.readers.manifests import toml_syntax
from bencium_gates.readers.manifests.dependencies import names
from bencium_gates.readers.manifests.requirement import requirement
from bencium_gates.readers.manifests.tables import Table, strings, table
from bencium_gates.readers.paths.manifests import REQUIREMENTS, manifest_format
from bencium_gates.readers.paths.names import name_words
from bencium_gates.readers.project.tracked import Tests, TrackedFiles

_VENV = '"$RUNNER_TEMP/project-venv"'
_PIP = '"$RUNNER_TEMP/project-venv/bin/python" -m pip install'
_ON_PATH = 'echo "$RUNNER_TEMP/project-venv/bin" >> "$GITHUB_PATH"'
_TEST_GROUPS = ("test", "tests", "testing", "dev")
# Only such names go into a workflow, where quoting would not stop GitHub from expanding "${{".
_PLAIN = re.compile(r"\w[\w ./-]*")
_SAFE_REQUIREMENT = re.compile(r"""\w[\w .,;<>=!~*+()\[\]"'@:/-]*""")
_SAMPLED_TESTS = 20
_PYTEST = "python -m pytest"
_NEAR_TEXT_FILE = re.compile(r"(?:requirements/|tests/)?\w[\w .-]*\.txt")


def python_tests(project: TrackedFiles) -> Tests | None:
    tests = sorted(path for path in project.paths if path.endswith(".py") and is_named_as_test(path))
    runner = _runner(project, tests) if tests else None
    if runner is None:
        return None
    setup = python_setup(project, needs_pytest=runner == _PYTEST)
    if project.has("uv.lock"):
        return f"uv run --frozen{_uv_options(project, runner)} {runner}", setup
    return f"poetry run {runner}" if project.has("poetry.lock") else runner, setup


def _runner(project: TrackedFiles, tests: list[str]) -> str | None:
    settings = ("pyproject.toml", "setup.cfg", "setup.py", "tox.ini", *_requirements_files(project))
    if project.has("pytest.ini", "conftest.py", "tests/conftest.py") or "pytest" in project.text(*settings):
        return _PYTEST
    if project.has("manage.py"):
        return "python manage.py test"
    sample = project.text(*tests[:_SAMPLED_TESTS])
    if re.search(r"(?m)^(?:import pytest|from pytest|(?:async )?def test)", sample):
        return _PYTEST  # unittest would find none of these, and pass
    if "unittest" not in sample:
        return None
    folder = tests[0].rpartition("/")[0]
    if not folder or project.has(f"{folder.partition('/')[0]}/__init__.py"):
        return "python -m unittest discover"
    return f"python -m unittest discover -s {shlex.quote(folder)}" if _PLAIN.fullmatch(folder) else None


def python_setup(project: TrackedFiles, needs_pytest: bool = False) -> list[str]:
    if project.has("uv.lock"):
        location = 'echo "UV_PROJECT_ENVIRONMENT=$RUNNER_TEMP/project-venv" >> "$GITHUB_ENV"'
        return ["pipx install uv", location, f"UV_PROJECT_ENVIRONMENT={_VENV} uv sync --frozen", _ON_PATH]
    lines = [f"python3 -m venv {_VENV}", _ON_PATH]
    if project.has("poetry.lock"):
        # Poetry uses the virtualenv that VIRTUAL_ENV names, now and in later steps.
        lines += ["pipx install poetry", 'echo "VIRTUAL_ENV=$RUNNER_TEMP/project-venv" >> "$GITHUB_ENV"']
        root = "" if _is_package(project) else " --no-root"
        lines.append(f"VIRTUAL_ENV={_VENV} poetry install --no-interaction --all-extras{root}")
    else:
        lines += [f"{_PIP} {arguments}" for arguments in _pip_arguments(project)]
    return [*lines, f"{_PIP} pytest"] if needs_pytest else lines


def _pyproject(project: TrackedFiles) -> Table:
    return toml_syntax.load(project.text("pyproject.toml"))[0]


def _is_package(project: TrackedFiles) -> bool:
    return project.has("setup.py") or "build-system" in _pyproject(project)


def _test_group(groups: Table) -> str | None:
    """The group that holds pytest, else the one whose name says that it is for tests."""
    usual = [name for name in _TEST_GROUPS if name in groups]
    candidates = [*usual, *(name for name in groups if re.fullmatch(r"\w[\w.-]*", name))]
    return next((name for name in candidates if "pytest" in _names_in(groups[name])), usual[0] if usual else None)


def _names_in(entries: object) -> list[str | None]:
    return [requirement(entry)[0] for entry in strings(entries)]


def _uv_options(project: TrackedFiles, runner: str) -> str:
    document = _pyproject(project)
    group = _test_group(table(document, "dependency-groups"))
    extra = _test_group(table(document, "project", "optional-dependencies"))
    declared = names("pyproject.toml", project.data("pyproject.toml")) or set()
    missing = "pytest" if runner == _PYTEST and "pytest" not in declared else None
    options = {"--group": None if group == "dev" else group, "--extra": extra, "--with": missing}
    return "".join(f" {option} {value}" for option, value in options.items() if value)


def _requirements_files(project: TrackedFiles) -> list[str]:
    """The base file, and the one for tests, or failing that for development."""
    by_purpose: dict[str, str] = {}
    for path in sorted(filter(_NEAR_TEXT_FILE.fullmatch, project.paths)):
        if manifest_format(path) == REQUIREMENTS:
            purpose = "-".join(word for word in name_words(path) if word != "requirements")
            by_purpose.setdefault(purpose or ("tests" if path.startswith("tests/") else "base"), path)
    for_tests = next(filter(by_purpose.get, _TEST_GROUPS), "")
    return [by_purpose[name] for name in ("base", for_tests) if name in by_purpose]


def _pip_arguments(project: TrackedFiles) -> list[str]:
    document = _pyproject(project)
    found = [f"-r {shlex.quote(path)}" for path in _requirements_files(project)]
    extras = table(document, "project", "optional-dependencies")
    extra = _test_group(extras)
    if _is_package(project):
        extra = extra or _setuptools_extra(project)
        found.append(f"-e {shlex.quote(f'.[{extra}]' if extra else '.')}")
    else:  # an application, which setuptools may well refuse to build
        lists = (table(document, "project").get("dependencies"), extras.get(extra or ""))
        specs = list(filter(_SAFE_REQUIREMENT.fullmatch, chain(*map(strings, lists))))
        found += [shlex.join(specs)] if specs else []
    if group := _test_group(table(document, "dependency-groups")):
        found += ["--upgrade pip", f"--group {group}"]  # --group came with pip 25.1
    return found


def _setuptools_extra(project: TrackedFiles) -> str | None:
    in_py = project.text("setup.py").partition("extras_require")[2]
    in_cfg = project.text("setup.cfg").partition("[options.extras_require]")[2].partition("\n[")[0]
    extras = re.findall(r"""["'](\w++)["']\s*+:""", in_py) + re.findall(r"(?m)^(\w++)\s*+=", in_cfg)
    return next((name for name in _TEST_GROUPS if name in extras), None)
