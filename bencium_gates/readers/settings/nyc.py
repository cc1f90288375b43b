"""The settings of nyc and c8, and the options that set a floor on any JavaScript command line."""

import re

from bencium_gates.readers.settings.javascript import METRICS, read_floor, settings_in, yaml_options
from bencium_gates.readers.settings.selection import CHECKING, Selection

_MEASURES = re.compile(r"\b(?:nyc|c8|tap|istanbul)\b|coverage")
_OPTION = re.compile(rf"[-. ](no-)?({'|'.join(METRICS)}|(?<=[-.])100|{CHECKING})\b(?:[= ](false|[\d.]++))?")


def read(name: str, text: str, selection: Selection) -> None:
    if name.endswith((".yml", ".yaml")):
        for option, values in yaml_options(text).items():
            read_floor((), option, "".join(values), selection, "nyc")
    else:
        for setting in settings_in(name, text):
            read_floor(setting.parents, setting.option, setting.text, selection, "nyc")


def read_command(command: str, selection: Selection) -> None:
    if _MEASURES.search(command):
        tool = "nyc" if re.search(r"\b(?:nyc|c8)\b", command) else ""
        for negation, option, value in _OPTION.findall(command):
            read_floor((), option, "false" if negation else value or "true", selection, tool)
