"""The floor of coverage.py, in its own file or in one that it shares."""

import re

from bencium_gates.readers.manifests import ini_syntax, toml_syntax
from bencium_gates.readers.manifests.tables import table
from bencium_gates.readers.settings.selection import Selection

_OPTION = re.compile(r"""--(cov-)?fail-under[="', ]++([\d.]++)""")


def read(name: str, text: str, selection: Selection) -> None:
    if name == ".coveragerc":
        selection.claims.add("coverage")
    if "fail_under" in text:
        selection.floor("fail_under", _toml_floor(text) if name.endswith(".toml") else _ini_floor(text), "coverage")
    for line in text.split("\n") if "fail-under" in text else ():
        _read_command(re.split(r"#|^\s*+;", line)[0], "" if name == "tox.ini" else "pytest", selection)


def _read_command(line: str, tool: str, selection: Selection) -> None:
    for is_of_pytest, number in _OPTION.findall(line):
        if is_of_pytest or "coverage" in line:  # linters have such an option too
            selection.floor("fail_under", number, tool if is_of_pytest else "")


def _toml_floor(text: str) -> str:
    document, _ = toml_syntax.load_shared(text)
    return str((table(document, "tool", "coverage", "report") or table(document, "report")).get("fail_under"))


def _ini_floor(text: str) -> str:
    places = (("report", "fail_under"), ("coverage:report", "fail_under"))
    return next((line for section, key, line in ini_syntax.lines(text) if (section, key) in places), "")
