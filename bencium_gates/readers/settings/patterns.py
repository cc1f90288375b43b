"""Compares the paths, globs and regexes of test settings, without knowing which of the three a runner takes."""

import re
from fnmatch import fnmatchcase
from functools import lru_cache

from bencium_gates.readers.paths.globs import alternatives

_LONGEST_GLOB = 200
# What a glob and a regex read differently, what is filled in later, and the extension of a compiled test.
_UNCERTAIN = re.compile(r"\[.*\]|\$?\{.*\}|<\w+>/?|\\+\w|\.\.?/|\.class$|\*\*/|[\w.]?[?*]|%.|[\^$+\\]")


def covers(wide: str, narrow: str) -> bool:
    if wide in (narrow, ".", "") or narrow.startswith(wide + "/"):
        return True
    return len(wide) < _LONGEST_GLOB and fnmatchcase(narrow, wide.replace("**/", "*"))


def is_within(narrow: str, wide: str) -> bool:
    """Whether one pattern is the other, or a part of the folder that the other names."""
    folder = wide.removesuffix("/**")
    return bool(folder) and "|" not in narrow and f"{narrow}/".startswith(f"{folder}/")


def is_below(folder: str, path: str) -> bool:
    return not folder or path.startswith(f"{folder}/")


def may_match(pattern: str, path: str) -> bool:
    """True of every path that the pattern matches, from whatever folder, and of some more."""
    return any(fnmatchcase(f"/{path.lower()}/", glob) for glob in _loosened(pattern))


def surely_matches(glob: str, path: str) -> bool:
    """Whether a glob, taken from the root, matches the path or a folder above it."""
    return any(_fits(parts, path.split("/")) for parts in _spelt_out(glob))


@lru_cache(maxsize=512)
def _loosened(pattern: str) -> list[str]:
    choices = [] if re.search(r"!|\(\?|%regex|\)[?*{]", pattern) else alternatives(pattern.lower())
    globs = [_UNCERTAIN.sub("*", part).replace(".", "?") for choice in choices for part in choice.split("|")]
    # An absolute path starts with folders that are above the root.
    tails = [glob[slash.start() :] for glob in globs if pattern[0] == "/" for slash in re.finditer(r"/(?=\w)", glob)]
    return [*(f"*{glob}*" for glob in globs), *(f"{tail}*" for tail in tails)] or ["*"]


@lru_cache(maxsize=512)
def _spelt_out(glob: str) -> list[list[str]]:
    return [[part for part in choice.split("/") if part not in ("", ".")] for choice in alternatives(glob)]


def _fits(parts: list[str], names: list[str]) -> bool:
    reached = {0}
    for part in parts:
        if part == "**":
            reached = set(range(min(reached), len(names) + 1))
        else:
            reached = {at + 1 for at in reached if at < len(names) and fnmatchcase(names[at], part)}
        if not reached:
            return False
    return True
