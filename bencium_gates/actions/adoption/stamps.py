"""Tells whether a workflow is still as we wrote it, so that `upgrade` may write it anew."""

import re

from bencium_gates import __version__
from bencium_gates.formats.text import sha256

_STAMP = re.compile(r"\A# Written by bencium-gates (\S+) \((\w+)\)\..*\n")
_PINS = re.compile(r"(?m)(?<=uses: )\S+@.*$|git\+\w+://[^\s\"']+")  # which update bots move
_BRANCH = re.compile(r"(?m)(?<=branches: )\[[^,\n]*\]$")
_SET_UP = re.compile(r"(?ms)^ *# The project's set-up begins\..*?# The project's set-up ends\.\n")
_UNSTAMPED_SET_UP = re.compile(
    r"(?m)^ {6}(?:- name: Set up the project\n(?: {8}if: .*\n)? {8}run: \|\n((?: {10}.*\n)+)|# Add the steps that .*\n)"
)
# What 0.1.0 wrote, which has no stamp: the shapes of each of its templates, with the project's own parts left out.
_UNSTAMPED = {
    *("247670d57824", "3b868b5de705", "4505db11ee26", "6c9b2dd0dac6", "809fae707338", "83b4affc9b4c"),
    *("a2361806aded", "c3fe00da7491", "d042b7915c81", "e0c8d2f5e916", "f104b6017e34", "f4341c9441ac"),
}


def stamped(text: str) -> str:
    return (
        f"# Written by bencium-gates {__version__} ({_shape(text)}). `upgrade` renews it, unless you edit it.\n{text}"
    )


def is_as_written(text: str) -> bool:
    if stamp := _STAMP.match(text):
        return stamp[2] == _shape(text[stamp.end() :]) and len(set(_SET_UP.findall(text))) < 2
    return len(set_ups_in(text)) < 2 and unstamped_shape(text) in _UNSTAMPED


def with_set_up_of(old: str, fresh: str) -> str:
    own = _SET_UP.search(old)
    return _SET_UP.sub(lambda _: own[0], fresh) if own else fresh


def has_stamp(text: str) -> bool:
    return bool(_STAMP.match(text))


def is_from_this_release(text: str) -> bool:
    stamp = _STAMP.match(text)
    return stamp is not None and stamp[1] == __version__


def set_ups_in(text: str) -> list[list[str]]:
    """Of a workflow with no stamp. Users were told to edit these lines, so they are carried over."""
    blocks = () if has_stamp(text) else dict.fromkeys(filter(None, _UNSTAMPED_SET_UP.findall(text)))
    return [[line[10:] for line in block.splitlines()] for block in blocks]


def unstamped_shape(text: str) -> str:
    return _shape(_BRANCH.sub("", _UNSTAMPED_SET_UP.sub("", text)))


def _shape(text: str) -> str:
    """Spacing at the ends of lines and the kind of quotes are a formatter's doing."""
    lines = (
        line.rstrip().replace('"', "").replace("'", "") for line in _PINS.sub("", _SET_UP.sub("", text)).splitlines()
    )
    return sha256("\n".join(filter(None, lines)).encode())[:12]
