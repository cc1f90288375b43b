"""The catalogs of pnpm-workspace.yaml."""

import re

from bencium_gates.readers.manifests import npm
from bencium_gates.readers.manifests.manifest import Manifest
from bencium_gates.readers.manifests.masks import VERSION, is_version
from bencium_gates.readers.manifests.pins import YamlLine, yaml_lines


def read(text: str, manifest: Manifest) -> object:
    return [_entry(line, manifest) if isinstance(line, YamlLine) else line for line in yaml_lines(text)]


def _entry(line: YamlLine, manifest: Manifest) -> object:
    if not line.key or (line.parents != ("catalog",) and line.parents[:-1] != ("catalogs",)):
        return line.text
    npm.add_dependency(line.key, line.value, manifest)
    if not (re.match(r"[\^~<>=v ]*+\d", line.value) and is_version(line.value)):
        return line.text
    key, _, rest = line.text.partition(":")
    return key, rest.replace(line.value, VERSION, 1)
