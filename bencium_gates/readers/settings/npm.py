"""package.json: its `test` script, the floors in any script, and its sections for Jest, Mocha, nyc and c8."""

import re

from bencium_gates.readers.manifests.json_syntax import scripts_of
from bencium_gates.readers.settings import nyc
from bencium_gates.readers.settings.javascript import apply_setting, read_command, read_floor, settings_in
from bencium_gates.readers.settings.selection import Selection

_RUNNER = re.compile(r"\b(?:jest|vitest|_?mocha|node(?= [^&|;]{0,200}--test-update))\b([^&|;]*)")
_WORTH_PARSING = re.compile(r""""(?:(?:jest|mocha|nyc|c8)"\s*+:\s*+\{|test"\s*+:\s*+"(?:[^"\\-]|\\.)*+-)""")
_FLOOR_WORDS = ("lines", "branches", "functions", "statements", "-100", ".100", "check-coverage")


def read(name: str, text: str, selection: Selection) -> None:
    if any(word in text for word in _FLOOR_WORDS):
        for command in scripts_of(text).values():
            nyc.read_command(command, selection)
    for setting in settings_in(name, text) if _WORTH_PARSING.search(text) else ():
        section = "".join(setting.parents[:1])
        if (*setting.parents, setting.option) == ("scripts", "test"):
            for command in _RUNNER.findall(" ".join(setting.values)):
                read_command(command, selection)
        elif section in ("jest", "mocha"):
            apply_setting(setting, selection, section)
        elif section in ("nyc", "c8"):
            read_floor(setting.parents, setting.option, setting.text, selection, "nyc")
