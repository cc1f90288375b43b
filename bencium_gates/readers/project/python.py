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
from bencium_gates.readers.project.stack import Action, Part, Setup, Stack, Tests
from bencium_gates.readers.project.tracked import TrackedFiles

_PIP = "python -m pip install"
_MANAGERS = {"uv.lock": "uv", "poetry.lock": "poetry", "pdm.lock": "pdm", "Pipfile.lock": "pipenv", "Pipfile": "pipenv"}
_TEST_GROUPS = ("test", "tests", "testing", "dev")
# Only such names go into a workflow, where quoting would not stop GitHub from expanding "${{".
_PLAIN = re.compile(r"\w[\w ./-]*")
_SAFE_REQUIREMENT = re.compile(r"""\w[\w .,;<>=!~*+()\[\]"'@:/-]*""")
_BENCHMARKS = ("bench", "benchmark", "benchmarks")
_TASK_FILES = re.compile(r"(?i)\.github/workflows/.*|\.gitlab-ci\.yml|makefile|justfile|tox\.ini|noxfile\.py")
_SAMPLED_TESTS = 20
_PYTEST = "python -m pytest"
_PYTEST_SETTINGS = ("pyproject.toml", "setup.cfg", "tox.ini", "pytest.ini")
_NEAR_TEXT_FILE = re.compile(r"(?:requirements/|tests/)?\w[\w .-]*\.txt")


def _tests(part: Part) -> Tests | None:
    runner, home = _runner(part), _home(part)
    if runner is None:
        return None
    lock = home.first(*_MANAGERS)
    why = f"the Python tests in {part.folder or 'the project'}" + (f", and {home.full(lock)}" if lock else "")
    command = runner + (_left_out(part) if runner == _PYTEST else "")
    if lock == "uv.lock":
        return Tests(f"uv run --frozen{_uv_options(part)}{_lent_pytest(part)} {command}", why)
    return Tests(f"{_MANAGERS[lock]} run {command}" if lock else command, why)


def _is_workspace(part: Part) -> bool:
    return "workspace" in table(_pyproject(part), "tool", "uv")


def _home(part: Part) -> Part:
    """The part whose lock file governs this one."""
    locked = next((one for one in part.upwards() if one.has(*_MANAGERS)), part)
    return locked if _is_workspace(locked) or not part.has("pyproject.toml") else part


def _left_out(part: Part) -> str:
    """pytest would collect benchmarks too, and the suites of other parts with the wrong settings."""
    if "testpaths" in part.text(*_PYTEST_SETTINGS):
        return ""
    folders = [child.folder.removeprefix(part.full("")) for child in part.children if _runner(child)]
    folders += [name for name in _BENCHMARKS if any(map(is_named_as_test, part.project.within(part.full(name)).paths))]
    return "".join(f" --ignore={folder}" for folder in folders)


def _runner(part: Part) -> str | None:
    tests = [path for path in part.paths if path.endswith(".py") and is_named_as_test(path)]
    if not tests:
        return None
    if any(map(_uses_pytest, part.upwards())):
        return _PYTEST
    return "python manage.py test" if part.has("manage.py") else _runner_by_content(part, tests)


def _uses_pytest(part: Part) -> bool:
    settings = (*_PYTEST_SETTINGS, "setup.py", "Pipfile", *_requirements_files(part))
    return part.has("pytest.ini", "conftest.py", "tests/conftest.py") or "pytest" in part.text(*settings)


def _runner_by_content(part: Part, tests: list[str]) -> str | None:
    sample = part.text(*tests[:_SAMPLED_TESTS])
    if re.search(r"(?m)^(?:import pytest|from pytest|(?:async )?def test)", sample):
        return _PYTEST  # unittest would find none of these, and pass
    if "unittest" not in sample:
        return None
    folder = tests[0].rpartition("/")[0]
    if not folder or part.has(f"{folder.partition('/')[0]}/__init__.py"):
        return "python -m unittest discover"
    return f"python -m unittest discover -s {shlex.quote(folder)}" if _PLAIN.fullmatch(folder) else None


def _setup(part: Part) -> Setup:
    inputs = {"python-version-file": part.full(".python-version")}
    actions = [Action("actions/setup-python@v7", inputs)] if part.has(".python-version") else []
    if _home(part) is not part:
        return Setup(actions=actions)
    manager = _MANAGERS.get(part.first(*_MANAGERS))
    venv = f"${{RUNNER_TEMP:-/tmp}}/{manager or 'project'}-venv"
    tools, paths = [f'python3 -m venv "{venv}"'], [f"{venv}/bin"]
    if manager is None:
        wanted = [*_pip_arguments(part), *(["pytest"] if _runner(part) == _PYTEST else [])]
        return Setup(tools, [f"{_PIP} {arguments}" for arguments in wanted], paths, actions)
    if manager == "uv" and not part.folder:
        paths.append("$PWD/.venv/bin")  # for commands that leave out `uv run`
    tools.append(f'command -v {manager} || "{venv}/bin/pip" install {manager}')
    return Setup(tools, _locked_install(part, manager), paths, actions)


def _locked_install(part: Part, manager: str) -> list[str]:
    if manager == "uv":
        return [f"uv sync --frozen{_uv_options(part)}"]
    install = {
        "poetry": f"install --no-interaction --all-extras{'' if _is_package(part) else ' --no-root'}",
        "pdm": "sync --group :all",
        "pipenv": "sync --dev" if part.has("Pipfile.lock") else "install --dev --skip-lock",
    }[manager]
    lacks_pytest = _runner(part) == _PYTEST and "pytest" not in part.text(*_MANAGERS)
    return [f"{manager} {install}", *([f"{manager} run {_PIP} pytest"] if lacks_pytest else [])]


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


def _uv_options(part: Part) -> str:
    document = _pyproject(part)
    group = _test_group(table(document, "dependency-groups"))
    extra = _test_group(table(document, "project", "optional-dependencies"))
    # Extras may conflict, so all of them are taken only on the project's own word.
    takes_all = "--all-extras" in part.project.text(*filter(_TASK_FILES.fullmatch, part.project.paths))
    options = {
        " --all-packages": _is_workspace(_home(part)),
        f" --group {group}": group not in (None, "dev"),
        " --all-extras" if takes_all else f" --extra {extra}": takes_all or extra,
    }
    return "".join(option for option, applies in options.items() if applies)


def _lent_pytest(part: Part) -> str:
    declared = (names("pyproject.toml", one.data("pyproject.toml")) or () for one in (part, _home(part)))
    return " --with pytest" if _runner(part) == _PYTEST and "pytest" not in chain(*declared) else ""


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


STACK = Stack(
    "python",
    ("Python",),
    r"pyproject\.toml|setup\.py|requirements[\w-]*\.txt|Pipfile|manage\.py|pytest\.ini|tox\.ini|(uv|poetry)\.lock",
    _tests,
    _setup,
    "python:3.13",
    needs_manifest=False,
)
