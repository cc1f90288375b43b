"""pytest's INI and TOML files, and tox's default commands."""

import re
from collections import defaultdict

from bencium_gates.readers.manifests import ini_syntax, toml_syntax
from bencium_gates.readers.manifests.tables import strings, table
from bencium_gates.readers.scripts.shell import arguments, possible_options
from bencium_gates.readers.settings import coverage
from bencium_gates.readers.settings.selection import MEASURING, Selection

_SECTIONS = ("pytest", "tool:pytest", "tool.pytest", "tool.pytest.ini_options")
_RUNS_NOTHING = ("--collect-only", "--collectonly", "--co", "--setup-only", "--setup-plan", "--fixtures", "--version")
_LISTS = ("testpaths", "python_files", "python_classes", "python_functions")
_LENIENCIES = re.compile(
    r"--(?:snapshot-update|force-regen|regen-all|update-goldens?|accept|suppress-(?:tests-failed|no-test)-exit-code)"
    r"|--inline-snapshot=.*\b(?:fix|create)\b.*"
)
# Each switch, and the ways to write it: as an option, or as a key and its value.
_STRICT = {
    "warnings as errors": ("-W error", "filterwarnings error"),
    "strict xfail": ("xfail_strict true", "strict_xfail true", "strict true"),
    "strict markers": ("--strict", "--strict-markers", "strict_markers true", "strict true"),
    "running doctests": ("--doctest-modules",),
    MEASURING: ("--cov",),
}


def read(name: str, text: str, selection: Selection) -> None:
    if "pytest" in name or "pytest" in text:
        _read_options(_toml_options(text) if name.endswith(".toml") else _ini_options(text), name, selection)
    coverage.read(name, text, selection)


def _read_options(options: dict[str, list[str]], name: str, selection: Selection) -> None:
    if "pytest" in name or (options and name == "pyproject.toml"):
        selection.claims.add("pytest")
    selection.arguments = options.get("addopts", [])
    _read_arguments(selection.arguments, selection)
    _read_marker_filters(options.get("markers", []), selection)
    _read_strictness(options, "" if name == "tox.ini" else "pytest", selection)
    for option in filter(options.get, _LISTS):
        selection.include(option, options[option])
    for pattern in options.get("norecursedirs", []):
        selection.ignore("norecursedirs", pattern)


def _read_strictness(options: dict[str, list[str]], tool: str, selection: Selection) -> None:
    given = list(possible_options([word.removeprefix("{posargs:").rstrip("}") for word in selection.arguments]))
    pairs = [*given, *((key, value.lower()) for key, values in options.items() for value in values)]
    written = {*(option for option, _ in given), *map(" ".join, pairs)}
    if "--no-cov" in written:
        written.discard("--cov")
    for switch, spellings in _STRICT.items():
        if not written.isdisjoint(spellings):
            selection.demand(switch, tool)
    selection.leniencies.update(
        filter(_LENIENCIES.fullmatch, [*(option for option, _ in given), *map("=".join, given)])
    )


def _toml_options(text: str) -> dict[str, list[str]]:
    document, _ = toml_syntax.load_shared(text)
    tool = table(document, "tool", "pytest")
    options: dict[str, list[str]] = defaultdict(list)
    for option, value in (table(tool, "ini_options") or tool or table(document, "pytest")).items():
        for entry in strings("true" if value is True else value):
            options[option] += arguments(entry) if isinstance(value, str) or entry.startswith("-") else [entry]
    return options


def _ini_options(text: str) -> dict[str, list[str]]:
    options: dict[str, list[str]] = defaultdict(list)
    for section, option, line in ini_syntax.lines(text):
        if line.startswith(("#", ";")):
            continue
        if section in _SECTIONS:
            options[option] += [line] if option == "markers" else arguments(line)
        elif (section, option) == ("testenv", "commands"):
            options["addopts"] += arguments(line.partition("pytest ")[2])
    return options


def _read_arguments(words: list[str], selection: Selection) -> None:
    for option, value in possible_options(words):
        if option in _RUNS_NOTHING:
            selection.switch_off(option)
        elif option == "--deselect":
            selection.switch_off(f"{option} {value}")
        elif option in ("--ignore", "--ignore-glob"):
            selection.ignore(option, value)
        elif option == "-k":
            for term in _terms(value):
                selection.switch_off(f"-k {term}")


def _read_marker_filters(declarations: list[str], selection: Selection) -> None:
    """Plugins put their markers on tests unseen, so only one of the project's own can be looked for."""
    own = {f"not {name}" for line in declarations for name in re.findall(r"^(\w++) *+(?:[:(]|$)", line)}
    for option, value in possible_options(selection.arguments):
        for term in _terms(value) if option == "-m" else ():
            selection.filter(f"-m {term}", gate=term if term in own else "")


def _terms(expression: str) -> list[str]:
    """The conditions that a test must all meet, so that dropping one of them is not taken for a new filter."""
    expression = " ".join(expression.split())
    if either := re.fullmatch(r"not \(([\w ]+)\)", expression):
        return [f"not {term}" for term in either[1].split(" or ")]
    return [term for term in expression.split(" and ") if term]
