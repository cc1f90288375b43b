"""Text helpers that every reader shares. Patterns in this package must stay linear on hostile input."""

from __future__ import annotations

import re

VERSION = "\0version"  # stands where a version was; no text file spells it

_RANGE_SEPARATORS = re.compile(r"[\s,|^~<>=!()\[\]]+")
_VERSION_WORD = re.compile(r"[vV]?\d[\w.+*-]*(?:@[a-zA-Z]+)?|[*xX+-]|", re.ASCII)
_ARCHIVES = (".tgz", ".gz", ".tar", ".zip", ".whl")  # "1.tgz" is a file to npm and pip
_LONGEST_NAME = 300


def decode(data: bytes) -> str:
    return data.decode("utf-8-sig", "replace").replace("\r\n", "\n").replace("\r", "\n")


def is_version(spec: object) -> bool:
    """Whether this is a version or a range of them, as opposed to a URL, a path, an alias or a branch."""
    return isinstance(spec, str) and all(
        _VERSION_WORD.fullmatch(word) and not word.lower().endswith(_ARCHIVES) for word in _RANGE_SEPARATORS.split(spec)
    )


def masked(spec: object) -> object:
    return VERSION if is_version(spec) else spec


def one_line(text: str) -> str:
    """Bounded and safe to print, with one spelling for each accent."""
    text = " ".join(text[:_LONGEST_NAME].split())
    if not text.isascii():
        import unicodedata

        text = unicodedata.normalize("NFC", text)
    return text if text.isprintable() else "".join(char if char.isprintable() else "?" for char in text)


def resolve(folder: str, path: str) -> str | None:
    """The path from the repository's root ("" for the root itself), or None if it leads outside."""
    if path.startswith(("/", "~")):
        return None
    parts: list[str] = []
    for part in f"{folder}/{path}".split("/"):
        if part == "..":
            if not parts:
                return None
            parts.pop()
        elif part not in ("", "."):
            parts.append(part)
    return "/".join(parts)


def folder_of(path: str) -> str:
    return path.rpartition("/")[0]
