"""Users' text on its way to a terminal or a log, where it must stay text."""

import re
from collections.abc import Sequence

_UNSAFE = r"[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"


def printable(text: str) -> str:
    """One line, with control characters and direction overrides spelled out."""
    return text if text.isprintable() else re.sub(_UNSAFE, lambda match: ascii(match[0])[1:-1], text)


def inert(text: str) -> str:
    """Printable lines, none of which a CI runner would take for a command."""
    lines = (printable(line).replace("##[", "## [") for line in text.split("\n"))
    return "\n".join(line.replace("::", ": :", 1) if line.lstrip().startswith("::") else line for line in lines)


def as_markdown(text: str) -> str:
    """Character references keep Markdown and HTML from reading anything into it. Joiners break mentions and links."""
    lines = (re.sub(r"[@#]|:(?=//)|(?<=www)\b", "\\g<0>\u2060", line) for line in inert(text).split("\n"))
    return "<br>".join(
        re.sub(r"[^\w ,.'\"/=+():;-]|_|^[\d +-]", lambda match: f"&#{ord(match[0])};", line) for line in lines
    )


def count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def listed(items: Sequence[str], most: int | None = 10) -> str:
    """Indented lines, to follow a colon."""
    shown = list(items[:most])
    if len(shown) < len(items):
        shown.append(f"and {len(items) - len(shown)} more")
    return "".join(f"\n  {printable(line)}" for line in shown)


def first_few(items: Sequence[str], most: int) -> str:
    """On one line."""
    return ", ".join(items[:most]) + (f" and {len(items) - most} more" if len(items) > most else "")


def joined(*parts: str | None, by: str = "\n") -> str:
    """The parts that are not empty."""
    return by.join(filter(None, parts))
