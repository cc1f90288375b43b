"""Tells when a change lowers a coverage floor, or drops a switch that makes a runner strict."""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import zip_longest

from bencium_gates.core.change import Change, Sides
from bencium_gates.core.tree import Tree
from bencium_gates.readers.paths.settings import is_test_settings
from bencium_gates.readers.settings.reading import content, read_settings
from bencium_gates.readers.settings.selection import CHECKING, MEASURING, Floor
from bencium_gates.readers.text import folder_of

# A tool reads the first of these that has settings for it, and no later one.
_PRECEDENCE = (
    *(".coveragerc", "pytest.toml", ".pytest.toml", "pytest.ini", ".pytest.ini", "vitest.config."),
    *("pyproject.toml", "tox.ini", "setup.cfg"),
)
_OMITTING = rb"omit|exclude_lines|exclude_also|coveragePathIgnorePatterns"
_UNMEASURED = rb"""\b(?:%b)["']?\s*[=:][ \t]*(\[[^\]]*|.*(?:\r?\n[ \t]+.*)*)""" % _OMITTING
_NYC_DEFAULT = Floor("lines", 90, "nyc")

_Altered = Mapping[str, tuple[set[Floor], set[Floor]]]  # path: old, new


def lowered_floors(change: Change, files: Mapping[str, Sides]) -> Iterator[tuple[str, str, str]]:
    """Each as a path, what holds now, and what held before. `files` are the change's settings."""
    altered = {}
    for path, sides in files.items():
        old, new = (read_settings(path, side) for side in sides)
        if (old.floors, old.claims) != (new.floors, new.claims):
            altered[path] = old.floors, new.floors
    for folder in sorted(set(map(folder_of, altered))):
        yield from _lowered_in(folder, change, altered)


def unmeasured(data: bytes | None) -> set[bytes]:
    """The entries of the lists that keep code out of coverage."""
    return set(re.findall(rb"""[^\s,"'\[]+""", b" ".join(re.findall(_UNMEASURED, data or b""))))


def _lowered_in(folder: str, change: Change, altered: _Altered) -> Iterator[tuple[str, str, str]]:
    here = [path for path in altered if folder_of(path) == folder]
    moved = [floor for path, (old, new) in altered.items() if path not in here for floor in new - old]
    holders = {floor.name: path for path in here for floor in set.symmetric_difference(*altered[path])}
    for name, now, was in _lowered(_in_force(change.old, folder), _in_force(change.new, folder), moved):
        yield holders.get(name, here[0]), now, was


def _in_force(tree: Tree, folder: str) -> set[Floor]:
    """A file can override its neighbours, so a folder's settings are read together."""
    floors: set[Floor] = set()
    claimed: set[str] = set()
    for name in sorted(filter(is_test_settings, tree.names(folder)), key=_rank):
        path = f"{folder}/{name}".lstrip("/")
        selection = read_settings(path, content(tree, path))
        floors |= {floor for floor in selection.floors if floor.tool not in claimed}
        claimed |= selection.claims
    if Floor(CHECKING, None, "nyc") in floors and not _heights(floors, "lines"):
        floors.add(_NYC_DEFAULT)
    return floors


def _rank(name: str) -> tuple[int, str]:
    return next((rank for rank, start in enumerate(_PRECEDENCE) if name.startswith(start)), len(_PRECEDENCE)), name


def _lowered(old: set[Floor], new: set[Floor], moved: list[Floor]) -> Iterator[tuple[str, str, str]]:
    for name in sorted({floor.name for floor in old}):
        before, after = _heights(old, name), _heights(new, name) or _heights(moved, name)
        if not before:
            if _is_missed(name, [*new, *moved]):
                yield name, f"{name} is no longer on", ""
        elif not after:
            if any(before) or name.endswith("missed"):
                yield name, f"the floor {name} is gone", _spelt(before)
        elif _falls(name, before, after):
            yield name, f"the floor {name} is now {_spelt(after)}", _spelt(before)


def _is_missed(switch: str, floors: list[Floor]) -> bool:
    if any(floor.name == switch for floor in floors):
        return False
    tools = {floor.tool for floor in floors if floor.height}
    if switch == CHECKING:  # Jest and Vitest check without being told to
        return bool(tools) and tools.isdisjoint(("jest", "vitest"))
    return bool(tools) or switch != MEASURING


def _falls(name: str, before: list[float], after: list[float]) -> bool:
    """JaCoCo applies every rule. Elsewhere, a lower number beside the old one may override it."""
    pairs = zip_longest(before, after[: len(before)], fillvalue=after[-1])
    return any(new < old for old, new in pairs) or (after[-1] < before[-1] and not name.startswith("JaCoCo"))


def _heights(floors: Iterable[Floor], name: str) -> list[float]:
    return sorted({it.height for it in floors if it.name == name and it.height is not None}, reverse=True)


def _spelt(heights: list[float]) -> str:
    return " and ".join(f"{abs(height):g}" for height in heights)
