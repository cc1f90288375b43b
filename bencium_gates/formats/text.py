"""Text as people save it."""

import re
from unicodedata import normalize

from bencium_gates.core.errors import BadFile


def decode(data: bytes) -> str:
    """For reading: no BOM, and LF line ends."""
    return re.sub(r"\r\n?", "\n", verbatim(data).removeprefix("\ufeff"))


def verbatim(data: bytes) -> str:
    """For editing: every byte survives the way back."""
    try:
        text = data.decode()
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise BadFile(f"line {line} is not UTF-8", "save the file as UTF-8") from None
    if "\0" in text:
        raise BadFile("holds NUL bytes, so it is not UTF-8 text", "save the file as UTF-8")
    return text


def tidy(text: str) -> str:
    """One line, single spaces and composed accents: the form in which texts are compared."""
    return normalize("NFC", " ".join(text.split()))


def slug(title: str) -> str:
    words = "-".join(re.findall(r"[^\W_]+", tidy(title).lower()))
    return words[:50].strip("-") or "untitled"


def has_placeholder(text: str) -> bool:
    """`{{name}}` was never filled in. `${{ x }}` and `{{.Field}}` belong to other tools."""
    return re.search(r"(?<!\$)\{\{\s*[^\W\d][^{}]*\}\}", text) is not None


def as_code(text: str) -> str:
    """The code span that holds this text."""
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    return f"{fence} {text} {fence}" if "`" in text else f"`{text}`"


def sha256(data: bytes) -> str:
    import hashlib  # which an ordinary commit never needs

    return hashlib.sha256(data).hexdigest()


def without_boxes(data: bytes) -> bytes:
    """Takes out each list item's box and one space after it. Part of the digest's definition: never change it."""
    return re.sub(rb"(?m)^((?:\xef\xbb\xbf)?[ \t>]*+(?:(?:[-*+]|[0-9]++[.)])[ \t]++)++)\[[ xX!~]\] ?", rb"\1", data)
