"""setup.cfg."""

from __future__ import annotations

from ..text import masked
from .requirements import normalise, requirement

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..manifest import Manifest

_GROUPS = ("install_requires", "tests_require", "setup_requires")


def read(text: str, manifest: Manifest) -> object:
    shape: list[object] = []
    section = key = ""
    for line in text.split("\n"):
        value = line.strip()
        if line.startswith("["):
            section, key = value.strip("[]").lower(), ""
        elif value and value[0] not in "#;" and not line[0].isspace():
            key, _, value = (part.strip() for part in line.partition("="))
        value, _, comment = value.partition("#")
        entry: object = value
        if key and (section == "options.extras_require" or (section == "options" and key in _GROUPS)):
            name, requirement_shape = requirement(value)
            manifest.add(name or "")
            entry = requirement_shape or value
        elif section == "metadata" and key == "name":
            manifest.describe(value, key=normalise(value.strip()))
        elif section == "metadata" and key == "description":
            manifest.describe(None, value or manifest.description)
        elif section == "metadata" and key == "version" and value:
            entry = masked(value)
        if line.strip():
            shape.append((section, key, entry, comment))
    return shape
