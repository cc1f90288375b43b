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


def matching(pattern: str, paths: Iterable[str]) -> list[str]:
    """The paths that have the words which the pattern's last name spells out: all that it matches, and some more."""
    certain = _UNCERTAIN.sub(" ", pattern[:_LONGEST_GLOB]).lower()
    if len(pattern) > _LONGEST_GLOB or re.search(r"[|!]", re.sub(r"\([^()]*\)", "", pattern)):
        certain = ""
    names = filter(None, (re.findall(r"\w+", name) for name in reversed(certain.split("/"))))
    words = next(names, [])
    return [path for path in paths if all(word in path.lower() for word in words)]
