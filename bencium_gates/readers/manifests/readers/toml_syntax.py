"""TOML manifests, whole or broken."""

from __future__ import annotations

import re
import tomllib

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..manifest import Manifest
    from . import Table

# tomllib takes seconds over megabytes, and quadratic time over a key with thousands of parts.
_LARGEST_PARSED = 1_000_000
_ENDLESS_KEY = re.compile(r"""\.(?:[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*"|'[^'\n]*+')[ \t]*+\.){32}""")
_DEEPEST_KEY = 8

_HEADER = r"""\[{1,2}\s*+([A-Za-z][^\[\]#]*+)\]*+\s*+(?:#.*)?|([A-Za-z][\w.-]*+)\]"""
_ASSIGNMENT = r"""((?:[\w.-]++|"[\w.-]++")(?:\."?[\w-]++"?){0,8})(?:\s*+=(?!=)|\s++(?=["\[{]))\s*+(.*)"""
_VALUE_TOKEN = r"""#.*|([\w-]++)\s*+=\s*+(?=["'t])|"([^"]*+)"?|'([^']*+)'?|([\w][^\s,"'\]}]*+)"""


def load(text: str, manifest: Manifest) -> Table:
    if len(text) <= _LARGEST_PARSED and not _ENDLESS_KEY.search(text):
        try:
            return tomllib.loads(text)
        except (ValueError, RecursionError):
            pass
    manifest.parses = False
    return _salvage(text)


def comments(text: str) -> list[str]:
    """Parsing drops them, yet an edit to one is more than a version."""
    return [line.partition("#")[2].strip() for line in text.split("\n") if "#" in line]


def _salvage(text: str) -> Table:
    """Read a line at a time, so that a fault spoils only its own line."""
    document: Table = {}
    section = document
    array: list[object] | None = None
    header, assignment = re.compile(_HEADER), re.compile(_ASSIGNMENT)
    for line in map(str.strip, text.split("\n")):
        if not line:
            continue
        if match := header.fullmatch(line):
            section, array = _descend(document, _parts(match[1] or match[2])), None
        elif match := assignment.fullmatch(line):
            *parents, key = _parts(match[1])
            holder = _descend(section, parents)
            strings, fields = _values(match[2])
            array = None
            if match[2].startswith("{"):
                holder[key] = fields
            elif match[2].startswith("[") or not match[2]:
                earlier = holder.get(key)  # the other half of a merge conflict
                array = holder[key] = earlier if isinstance(earlier, list) else []
                array.extend(strings)
            else:
                holder[key] = strings[0] if strings else ""
        elif array is not None:
            array.extend(_values(line)[0])
    return document


def _parts(key: str) -> list[str]:
    return [part.strip(" \t\"'") for part in key.split(".", _DEEPEST_KEY)]


def _descend(holder: Table, keys: list[str]) -> Table:
    for key in keys:
        child = holder.get(key)
        if not isinstance(child, dict):
            child = holder[key] = {}
        holder = child
    return holder


def _values(line: str) -> tuple[list[str], Table]:
    """The strings that stand alone on this line, and those that follow a key."""
    strings: list[str] = []
    fields: Table = {}
    pending = ""
    for key, double, single, bare in re.findall(_VALUE_TOKEN, line):
        if value := (double or single or bare).rstrip(","):
            if pending:
                fields[pending] = value
            else:
                strings.append(value)
        pending = key
    return strings, fields
