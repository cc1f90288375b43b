"""Spells out the choices in a pattern."""

import re

_LONGEST = 200
_MOST = 256
_CHOICE = re.compile(r"\{([^{}]*,[^{}]*)\}|([?*+@]?)\(([^()]*)\)")


def alternatives(pattern: str) -> list[str]:
    """What `{a,b}`, `(a|b)` and `?(a)` stand for. Empty if that is too much."""
    waiting = [pattern]
    found: list[str] = []
    while waiting:
        if len(pattern) > _LONGEST or len(waiting) + len(found) > _MOST:
            return []
        text = waiting.pop()
        if choice := _CHOICE.search(text):
            parts = choice[1].split(",") if choice[1] else choice[3].split("|") + [""] * (choice[2] in ("?", "*"))
            waiting += [text[: choice.start()] + part + text[choice.end() :] for part in reversed(parts)]
        else:
            found.append(text)
    return found
