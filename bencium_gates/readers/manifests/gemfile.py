"""Gemfile and gemspec. They are programs, so only literal `gem` and `add_dependency` calls are read."""

import re

from bencium_gates.readers.manifests.manifest import Manifest
from bencium_gates.readers.manifests.masks import is_version

_GEM = re.compile(r"""(?:(?<![\w.])gem|\.add_(?:runtime_|development_)?dependency)[\s(]++["']([\w.-]++)["']?""")
_CONSTRAINT = re.compile(r"""\s*+,\s*+["']([^"']*+)["']""")
_FOLDER = re.compile(r"""\bpath(?::|\s*+=>)\s*+["']([^"']*+)""")


def read(text: str, manifest: Manifest) -> object:
    shape: list[object] = []
    in_comment = False
    for line in filter(None, map(str.strip, text.split("\n"))):
        in_comment = line.startswith("=begin") or (in_comment and not line.startswith("=end"))
        code = "" if in_comment else line.partition("#")[0]
        calls = list(_GEM.finditer(code))
        folder = _FOLDER.search(code) if len(calls) == 1 else None
        for call in calls:
            manifest.add(call[1], folder and folder[1])
        shape.append(_without_versions(line, calls[0].end()) if calls else line)
    return shape


def _without_versions(line: str, name_end: int) -> str:
    end = name_end
    while (constraint := _CONSTRAINT.match(line, end)) and is_version(constraint[1]):
        end = constraint.end()
    return line[:name_end] + line[end:]
