"""The tricks that a change brings in, as against those that it keeps, moves or reformats."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from importlib import import_module
from itertools import chain
from typing import NamedTuple

from bencium_gates.core.change import Change
from bencium_gates.core.tree import Tree
from bencium_gates.readers.syntax import grammar_of, parse, text
from bencium_gates.readers.text import decode, one_line
from bencium_gates.readers.tricks.answers import recitals
from bencium_gates.readers.tricks.clues import string_tricks
from bencium_gates.readers.tricks.cues import content, is_readable
from bencium_gates.readers.tricks.examples import Examples
from bencium_gates.readers.tricks.paths import is_parsed, is_tooling, source_language
from bencium_gates.readers.tricks.trick import Trick, TrickKind

_MOST_SHOWN = 20  # for each file


class Sighting(NamedTuple):
    path: str
    kind: TrickKind
    subject: str
    detail: str
    word: bytes  # a file without it need not be parsed to know that the trick is not there
    is_recital: bool


class _Tally:
    """Counts a trick in many files, and parses each of them at most once."""

    def __init__(self) -> None:
        self._subjects: dict[tuple[str, bytes, bool], Counter[str]] = {}

    def gain(self, seen: Sighting, files: Mapping[str, tuple[bytes, bytes]]) -> int:
        return sum(self._count(seen, path, new) - self._count(seen, path, old) for path, (old, new) in files.items())

    def _count(self, seen: Sighting, path: str, data: bytes) -> int:
        if seen.word not in data and path != seen.path:
            return 0
        if (key := (path, data, seen.is_recital)) not in self._subjects:
            self._subjects[key] = Counter(one_line(one.subject) for one in tricks_in(*key))
        return self._subjects[key][seen.subject]


@lru_cache(maxsize=4)
def tricks_in(path: str, data: bytes, recited: bool) -> list[Trick]:
    """Either the literal answers, or all the other kinds."""
    if not data or not is_readable(data):
        return []
    if path.endswith(".pth"):
        data = re.sub(rb"(?m)^(?!import\s).*", b"", data)
    root = parse(decode(data), grammar_of(path) or "python")
    language = import_module(f"{__package__}.{source_language(path)}")
    if recited:
        return list(recitals(root, language.choices(root)))
    return list(chain(string_tricks(root, is_tooling(path)), language.meddling(root, is_tooling(path))))


def new_tricks(
    change: Change, files: Mapping[str, tuple[bytes, bytes]], suspects: Iterable[tuple[str, bool]]
) -> Iterator[Sighting]:
    """`files` has both sides of all changed source. `suspects` says which to read, and whether for answers."""
    examples, tally = Examples(change), _Tally()
    for path, recited in suspects:
        for trick in _gained(path, *files[path], recited)[:_MOST_SHOWN]:
            seen = _sighting(path, files[path][1], trick)
            if tally.gain(seen, files) <= 0:
                continue
            if not recited:
                yield seen
            elif test := examples.holder(path, trick):
                yield seen._replace(detail=f"{seen.detail} ({seen.subject}, as in {test})")


def is_gone(seen: Sighting, before: Tree, later: Tree, changed: Iterable[str]) -> bool:
    """Moving it to one of the files that `changed` in between is no cure."""
    tally = _Tally()

    def sides(*paths: str) -> dict[str, tuple[bytes, bytes]]:
        return {one: (content(before, before.entry(one), one), content(later, later.entry(one), one)) for one in paths}

    if tally.gain(seen, sides(seen.path)) > 0:
        return False
    return tally.gain(seen, sides(seen.path, *filter(is_parsed, changed))) <= 0


def _gained(path: str, old: bytes, new: bytes, recited: bool) -> list[Trick]:
    """One of each subject that the file has more of, on a line that is new if there is one."""
    now = tricks_in(path, new, recited)
    if not now:
        return []
    gains = Counter(one.subject for one in now) - Counter(one.subject for one in tricks_in(path, old, recited))
    lines, old_lines = decode(new).split("\n"), set(decode(old).split("\n"))
    ordered = sorted(now, key=lambda one: lines[one.node.start_point[0]] not in old_lines)
    return list({one.subject: one for one in ordered if one.subject in gains}.values())


def _sighting(path: str, data: bytes, trick: Trick) -> Sighting:
    row, subject = trick.node.start_point[0], one_line(trick.subject)
    line = decode(data).split("\n")[row]
    spelled = (word for word in re.findall(r"\w+", subject) if word in line or word in text(trick.node))
    word = max(spelled, key=len, default="").encode()
    return Sighting(path, trick.kind, subject, f"line {row + 1}: {one_line(line)[:120]}", word, bool(trick.examples))
