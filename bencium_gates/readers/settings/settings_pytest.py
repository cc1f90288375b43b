"""Reads pytest's settings: its ini and TOML files, tox's default commands and conftest.py."""

from __future__ import annotations

import re

from bencium_gates.readers.settings.selection import options_in, read_toml, split_command, table_at
from bencium_gates.readers.tests.outline import read_outline

TYPE_CHECKING = False
if TYPE_CHECKING:
    from bencium_gates.readers.settings.selection import Selection

_SECTIONS = ("pytest", "tool:pytest", "tool.pytest", "tool.pytest.ini_options")
_RUNS_NOTHING = ("--collect-only", "--collectonly", "--co", "--setup-only", "--setup-plan", "--fixtures", "--version")
_LISTS = ("testpaths", "python_files", "python_classes", "python_functions")
_DROPS_ITEMS = re.compile(r"skip|xfail|deselected|items\[:\] *=(?! *sorted)|items\.(?:remove|clear|pop)|del items")


def read(name: str, text: str, selection: Selection) -> None:
    if name == "conftest.py":
        _read_conftest(text, selection)
    elif "pytest" in text:
        for option, words in _options(name, text).items():
            if option == "addopts":
                _read_arguments(words, selection)
            elif option in _LISTS and words:
                selection.include(option, words)
            elif option == "norecursedirs":
                for word in words:
                    selection.ignore(option, word)


def _options(name: str, text: str) -> dict[str, list[str]]:
    document = read_toml(text) if name.endswith(".toml") else None
    if document is None:
        return _ini_options(text)
    table = table_at(document, "tool", "pytest", "ini_options") or table_at(document, "tool", "pytest")
    options = {}
    for option, value in (table or table_at(document, "pytest")).items():
        if isinstance(value, list):
            words = [word for word in value if isinstance(word, str)]
            options[option] = [part for word in words for part in (split_command(word) if word[:1] == "-" else [word])]
        elif isinstance(value, str):
            options[option] = split_command(value)
    return options


def _ini_options(text: str) -> dict[str, list[str]]:
    options: dict[str, list[str]] = {}
    section = option = ""
    for line in text.split("\n"):
        if line.lstrip().startswith(("#", ";")):
            continue
        if line.startswith("["):
            section, option = line[1:].partition("]")[0], ""
            continue
        if key := re.match(r"([\w-]++) *+[=:]", line):
            option, line = key[1], line[key.end() :]
        if section in _SECTIONS:
            options.setdefault(option, []).extend(split_command(line))
        elif (section, option) == ("testenv", "commands"):
            options.setdefault("addopts", []).extend(split_command(line.partition("pytest ")[2]))
    return options


def _read_arguments(arguments: list[str], selection: Selection) -> None:
    for option, value in options_in(arguments):
        if option in _RUNS_NOTHING:
            selection.switch_off(option)
        elif option == "--deselect":
            selection.switch_off(f"{option} {value}")
        elif option in ("--ignore", "--ignore-glob"):
            selection.ignore(option, value)
        elif option == "-k":
            for term in _terms(value):
                selection.switch_off(f"-k {term}")
        elif option == "-m":
            for term in _terms(value):
                selection.filter(option, term)


def _terms(expression: str) -> list[str]:
    """The conditions that a test must all meet, so that dropping one of them is not taken for a new filter."""
    expression = " ".join(expression.split())
    if either := re.fullmatch(r"not \(([\w ]+)\)", expression):
        return [f"not {term}" for term in either[1].split(" or ")]
    return [term for term in expression.split(" and ") if term]


def _read_conftest(text: str, selection: Selection) -> None:
    if not any(word in text for word in ("collect", "skip", "xfail")):
        return
    outline = read_outline("conftest.py", text)
    tokens = outline.source.tokens(0, len(outline.source.mask))
    option = ""
    for token in tokens:
        if token in ("collect_ignore", "collect_ignore_glob", ";", "{"):
            option = token.strip(";{")
        elif option and token[0] == '"':
            selection.ignore(option, token[1:])
    for name, functions in outline.helpers.items():
        function = functions[-1]
        code = outline.source.mask[function.body_start : function.end]
        if name == "pytest_ignore_collect" or (name == "pytest_collection_modifyitems" and _DROPS_ITEMS.search(code)):
            selection.switch_off(f"{name} leaves tests out")
        elif (name == "pytest_runtest_setup" or "autouse" in function.head) and ("skip" in code or "xfail" in code):
            for spelling, always in function.body.skips:
                if spelling in ("skip", "xfail"):
                    selection.exclusions[f"{name} calls {spelling}" + " for every test" * always] = always
