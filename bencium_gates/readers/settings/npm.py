"""package.json: its `test` script, and its sections for Jest and Mocha."""

import re

from bencium_gates.readers.settings.javascript import apply, read_command, settings_in
from bencium_gates.readers.settings.selection import Selection

_RUNNER = re.compile(r"\b(?:jest|vitest|_?mocha)\b([^&|;]*)")
_WORTH_PARSING = re.compile(r""""(?:jest|mocha)"\s*+:\s*+\{|"test"\s*+:\s*+"(?:[^"\\-]|\\.)*+-""")


def read(name: str, text: str, selection: Selection) -> None:
    if not _WORTH_PARSING.search(text):
        return
    for parents, _, option, values in settings_in(name, text):
        if (*parents, option) == ("scripts", "test"):
            for command in _RUNNER.findall(" ".join(values)):
                read_command(command, selection)
        elif parents[:1] in (("jest",), ("mocha",)):
            apply(option, values, selection)
