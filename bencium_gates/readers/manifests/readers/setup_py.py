"""setup.py. It is a program, so only literal lists of requirements are read."""

from __future__ import annotations

import re

from ..text import is_version
from .requirements import normalise, requirement

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..manifest import Manifest

_TOKEN = re.compile(r"""#.*|\b(\w++)\s*+=\s*+(?=[\[({"'])|("[^"\n]*+"|'[^'\n]*+')(\s*+:)?|([\[({])|([\])}])""")
_GROUPS = ("install_requires", "extras_require", "tests_require", "setup_requires")


def read(text: str, manifest: Manifest) -> object:
    if "setup(" not in text:  # some module of the same name
        return text
    shape: list[object] = []
    keyword = ""
    brackets: list[bool] = []  # those open inside a group, and whether each holds requirements or a call's arguments
    done = 0
    for match in _TOKEN.finditer(text):
        assigned, string, is_key, opening, closing = match.groups("")
        mask = None
        if assigned and not brackets:
            keyword = assigned.lower()
            continue
        if opening and (brackets or keyword in _GROUPS):
            before = text[match.start() - 1]
            brackets.append(not (before.isalnum() or before in "_)]") and all(brackets[-1:]))
        elif closing and brackets:
            brackets.pop()
        elif string and brackets and brackets[-1] and not is_key:
            name, mask = requirement(string[1:-1])
            manifest.add(name or "")
        elif string and keyword == "name" and manifest.name is None:
            manifest.describe(string[1:-1], key=normalise(string[1:-1]))
        elif string and keyword == "description":
            manifest.describe(None, string[1:-1])
        elif string and keyword == "version" and is_version(string[1:-1]):
            mask = ()
        keyword = ""
        if mask is not None:
            shape += [text[done : match.start()], mask]
            done = match.end()
    return [*shape, text[done:]]
