"""Turns users' bytes into text, and their relative paths into ours."""

import unicodedata

_LONGEST_NAME = 300


def decode(data: bytes | None) -> str:
    """Text with no BOM and one kind of line end. Bytes that are not UTF-8 are replaced, and no file is empty text."""
    return (data or b"").decode("utf-8-sig", "replace").replace("\r\n", "\n").replace("\r", "\n")


def one_line(text: str) -> str:
    """Bounded and safe to print, with one spelling for each accent."""
    text = unicodedata.normalize("NFC", " ".join(text[:_LONGEST_NAME].split()))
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
