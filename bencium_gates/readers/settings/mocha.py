""".mocharc.* and mocha.opts."""

from bencium_gates.readers.settings import jest
from bencium_gates.readers.settings.javascript import apply, apply_switch, read_command, yaml_options
from bencium_gates.readers.settings.selection import Selection


def read(name: str, text: str, selection: Selection) -> None:
    if name.endswith(".opts"):
        read_command(text, selection)
    elif name.endswith((".yml", ".yaml")):
        for option, values in yaml_options(text).items():
            apply(option, values, selection)
            apply_switch(option, "".join(values), selection)
    else:
        jest.read(name, text, selection)  # both export one plain object
