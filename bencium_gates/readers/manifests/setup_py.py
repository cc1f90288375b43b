"""setup.py. It is a program, so only literal lists of requirements are read."""

import re
from collections.abc import Iterator

from bencium_gates.readers.manifests.manifest import Manifest
from bencium_gates.readers.manifests.masks import VERSION, is_version
from bencium_gates.readers.manifests.requirement import normalise, requirement

_TOKEN = re.compile(r"""#.*|\b(\w++)\s*+=\s*+(?=[\[({"'])|("[^"\n]*+"|'[^'\n]*+')(\s*+:)?|([\[({])|([\])}])""")
_GROUPS = ("install_requires", "extras_require", "tests_require", "setup_requires")
_LISTED = "a requirement"


def read(text: str, manifest: Manifest) -> object:
    if "setup(" not in text:  # some module of the same name
        return text
    shape: list[object] = []
    done = 0
    for keyword, match in _strings(text):
        mask = _read_string(keyword, match[2][1:-1], manifest)
        if mask is not None:
            shape += [text[done : match.start()], mask]
            done = match.end()
    return [*shape, text[done:]]


def _strings(text: str) -> Iterator[tuple[str, re.Match[str]]]:
    """Each string, with the keyword that it is assigned to, or _LISTED if it stands in a list of requirements."""
    keyword = ""
    brackets: list[bool] = []  # those open inside a group, and whether each holds requirements or a call's arguments
    for match in _TOKEN.finditer(text):
        assigned, string, is_key, opening, closing = match.groups("")
        if opening and (brackets or keyword in _GROUPS):
            brackets.append(not re.match(r"[\w)\]]", text[match.start() - 1]) and all(brackets[-1:]))
        elif closing:
            del brackets[-1:]
        elif string:
            yield _LISTED if (brackets[-1:], is_key) == ([True], "") else keyword, match
        keyword = "" if brackets else assigned.lower()


def _read_string(keyword: str, string: str, manifest: Manifest) -> object:
    """What stands for the string in the shape, or None if it stays."""
    if keyword == _LISTED:
        name, shape = requirement(string)
        manifest.add(name or "")
        return shape
    if keyword == "name" and manifest.name is None:
        manifest.describe(string, key=normalise(string))
    elif keyword == "description":
        manifest.describe(None, string)
    return VERSION if keyword == "version" and is_version(string) else None
