"""Compares the paths, globs and regexes of test settings, without knowing which of the three a runner takes."""

import re
from collections.abc import Iterable
from fnmatch import fnmatchcase

_LONGEST_GLOB = 200
# Groups, classes, escapes, a character that a regex may repeat no times, and the extension of a compiled test.
_UNCERTAIN = re.compile(r"[(\[{].*[)\]}]|\\+\w|\w[?*]|\.class$")


def covers(wide: str, narrow: str) -> bool:
    if wide in (narrow, ".", "") or narrow.startswith(wide + "/"):
        return True
    return len(wide) < _LONGEST_GLOB and fnmatchcase(narrow, wide.replace("**/", "*"))


def is_within(narrow: str, wide: str) -> bool:
    """Whether one pattern is the other, or a part of the folder that the other names."""
    folder = wide.removesuffix("/**")
    return bool(folder) and "|" not in narrow and f"{narrow}/".startswith(f"{folder}/")


def may_match(pattern: str, paths: Iterable[str]) -> bool:
    """False only if no path has the words that the pattern's last name spells out, read as a glob or as a regex."""
    if len(pattern) > _LONGEST_GLOB or "!" in pattern:
        return True
    certain = _UNCERTAIN.sub(" ", pattern).lower()
    if "|" in certain or re.search(r"\)\s*\||\|\s*\(", pattern):
        return True
    names = filter(None, (re.findall(r"\w+", name) for name in reversed(certain.split("/"))))
    words = next(names, [])
    return any(all(word in path for word in words) for path in map(str.lower, paths))
