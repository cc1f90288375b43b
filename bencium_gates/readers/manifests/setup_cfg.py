"""setup.cfg."""

from bencium_gates.readers.manifests import ini_syntax
from bencium_gates.readers.manifests.manifest import Manifest
from bencium_gates.readers.manifests.masks import masked
from bencium_gates.readers.manifests.requirement import normalise, requirement

_GROUPS = ("install_requires", "tests_require", "setup_requires")


def read(text: str, manifest: Manifest) -> object:
    shape = []
    for section, key, line in ini_syntax.lines(text):
        value, _, comment = line.partition("#")
        shape.append((section, key, _read_value(section.lower(), key, value, manifest), comment))
    return shape


def _read_value(section: str, key: str, value: str, manifest: Manifest) -> object:
    if _lists_requirements(section, key):
        name, shape = requirement(value)
        manifest.add(name or "")
        return shape or value
    if (section, key) == ("metadata", "name"):
        manifest.describe(value, key=normalise(value.strip()))
    elif (section, key) == ("metadata", "description") and value:
        manifest.describe(None, value)
    return masked(value) if value and (section, key) == ("metadata", "version") else value


def _lists_requirements(section: str, key: str) -> bool:
    return key in _GROUPS if section == "options" else bool(key) and section == "options.extras_require"
