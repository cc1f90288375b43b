"""jest.config.*."""

from bencium_gates.readers.settings.javascript import apply_setting, settings_in
from bencium_gates.readers.settings.selection import Selection


def read(name: str, text: str, selection: Selection) -> None:
    for setting in settings_in(name, text):
        apply_setting(setting, selection, "jest")
