""".mocharc.* and mocha.opts."""

import re

from bencium_gates.readers.settings import jest
from bencium_gates.readers.settings.javascript import apply, read_command
from bencium_gates.readers.settings.selection import Selection


def read(name: str, text: str, selection: Selection) -> None:
    if name.endswith(".opts"):
        read_command(text, selection)
    elif name.endswith((".yml", ".yaml")):
        for option, values in _yaml_options(text).items():
            apply(option, values, selection)
    else:
        jest.read(name, text, selection)  # both export one plain object


def _yaml_options(text: str) -> dict[str, list[str]]:
    options: dict[str, list[str]] = {}
    values: list[str] = []
    for line in text.split("\n"):
        line = f" {line}".partition(" #")[0].strip()
        if key := re.match(r"([\w-]++):", line):
            values, line = options.setdefault(key[1], []), line[key.end() :].strip()
        parts = line[1:-1].split(",") if line.startswith("[") else [line.removeprefix("- ")]
        values += [value for part in parts if (value := part.strip(" '\""))]
    return options
