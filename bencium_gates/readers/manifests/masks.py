"""Masks versions, so that two files which differ in nothing else compare equal."""

import re

from bencium_gates.readers.manifests.tables import Table, table

VERSION = "\0version"  # stands where a version was; no text file spells it

_RANGE_SEPARATORS = re.compile(r"[\s,|^~<>=!()\[\]]+")
_VERSION_WORD = re.compile(r"[vV]?\d[\w.+*-]*(?:@[a-zA-Z]+)?|[*xX+-]|", re.ASCII)
_EXACT = (
    r"v?(?:\d++\.\d++\.\d++-[\w.-]++"  # a semantic version's pre-release may be called anything
    r"|\d++(?:\.\d++)*+(?:[-._]?(?:alpha|beta|preview|pre|post|dev|rc|snapshot|[abt])(?:[-._]?\d++)?)*+)"
    r"(?:\+[\w.-]++)?"
)
_ARCHIVES = (".tgz", ".gz", ".tar", ".zip", ".whl")  # "1.tgz" is a file to npm and pip


def is_version(spec: object) -> bool:
    """Whether this is a version or a range of them, as opposed to a URL, a path, an alias or a branch."""
    return isinstance(spec, str) and all(
        _VERSION_WORD.fullmatch(word) and not word.lower().endswith(_ARCHIVES) for word in _RANGE_SEPARATORS.split(spec)
    )


def is_exact_version(text: object) -> bool:
    """One version and no range, for places where a string could be anything else."""
    return isinstance(text, str) and bool(re.fullmatch(_EXACT, text, re.ASCII | re.IGNORECASE)) and is_version(text)


def masked(spec: object) -> object:
    return VERSION if is_version(spec) else spec


def mask(holder: Table, *keys: str) -> None:
    for key in keys:
        if key in holder:
            holder[key] = masked(holder[key])


def mask_entry(holder: Table, key: str) -> None:
    """Mask `key = "1.0"` or `key = { version = "1.0" }`."""
    mask(holder, key)
    mask(table(holder, key), "version")
