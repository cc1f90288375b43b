"""TOML manifests, whole or broken."""

import re
import tomllib
from contextlib import suppress
from functools import lru_cache

from bencium_gates.readers.manifests.tables import Table

# tomllib takes seconds over megabytes, and quadratic time over a key with thousands of parts.
_LARGEST_PARSED = 1_000_000
_ENDLESS_KEY = re.compile(r"""\.(?:[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*"|'[^'\n]*+')[ \t]*+\.){32}""")
_DEEPEST_KEY = 8

_HEADER = r"""\[{1,2}\s*+([A-Za-z][^\[\]#]*+)\]*+\s*+(?:#.*)?|([A-Za-z][\w.-]*+)\]"""
_ASSIGNMENT = r"""((?:[\w.-]++|"[\w.-]++")(?:\."?[\w-]++"?){0,8})(?:\s*+=(?!=)|\s++(?=["\[{]))\s*+(.*)"""
_VALUE_TOKEN = r"""#.*|([\w-]++)\s*+=\s*+(?=["'t])|"([^"]*+)"?|'([^']*+)'?|([\w][^\s,"'\]}]*+)"""


def load(text: str) -> tuple[Table, bool]:
    """The document, and whether it parses. Of a broken one, as much as is legible."""
    document, parses = load_shared(text)
    return {key: _copy(value) for key, value in document.items()}, parses


@lru_cache(maxsize=2)  # pyproject.toml is read as test settings, and then as a manifest
def load_shared(text: str) -> tuple[Table, bool]:
    """For callers that do not change the document."""
    if len(text) <= _LARGEST_PARSED and not _ENDLESS_KEY.search(text):
        with suppress(ValueError, RecursionError):
            return tomllib.loads(text), True
    return _salvage(text), False


def _copy(value: object) -> object:
    if isinstance(value, dict):
        return {key: _copy(entry) for key, entry in value.items()}
    return list(map(_copy, value)) if isinstance(value, list) else value


def comments(text: str) -> list[str]:
    """Parsing drops them, yet an edit to one is more than a version."""
    return [line.partition("#")[2].strip() for line in text.split("\n") if "#" in line]


def _salvage(text: str) -> Table:
    """Read a line at a time, so that a fault spoils only its own line."""
    document: Table = {}
    section = document
    array: list[object] | None = None
    for line in filter(None, map(str.strip, text.split("\n"))):
        if match := re.fullmatch(_HEADER, line):
            section, array = _descend(document, _parts(match[1] or match[2])), None
        elif match := re.fullmatch(_ASSIGNMENT, line):
            *parents, key = _parts(match[1])
            holder = _descend(section, parents)
            value = holder[key] = _value(match[2], holder.get(key))
            array = value if isinstance(value, list) else None
        elif array is not None:
            array.extend(_values(line)[0])
    return document


def _value(text: str, earlier: object) -> object:
    strings, fields = _values(text)
    if text.startswith("{"):
        return fields
    if text[:1] not in ("[", ""):
        return strings[0] if strings else ""
    array = earlier if isinstance(earlier, list) else []  # the other half of a merge conflict
    array.extend(strings)
    return array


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
