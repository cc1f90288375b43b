"""Measures how much of one test lives on in another.

The tests of a file share their boilerplate, so each word counts for more the rarer it is in that file.
"""

import re
from collections import Counter
from itertools import chain

from bencium_gates.readers.syntax import text as source_of
from bencium_gates.readers.tests.outline import Case, Outline

_WORD = re.compile(r"\w+")
_NAME_PART = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")
_FILLER = frozenset(
    _WORD.findall(
        "assert self def function const let var async await return true false none nil null test tests should it t "
        "testing func err if for in is not with as new to be the a an and of when expect tobe toequal assertequal "
        "assertequals assert_eq equal errorf fatalf got want done mut void public"
    )
)


def words_of(tokens: list[str]) -> set[str]:
    """Names, numbers, whole strings and the words in strings."""
    strings = {token for token in tokens if token[0] == '"'}
    return strings | set(_WORD.findall(" ".join(tokens).lower())) - _FILLER


def share(weights: dict[str, float], words: set[str]) -> float:
    return sum(weight for word, weight in weights.items() if word in words) / (sum(weights.values()) or 1)


class Likeness:
    """Keeps what it has worked out, as each test is compared with many."""

    def __init__(self) -> None:
        self._frequencies: dict[Outline, Counter[str]] = {}
        self._tables: dict[Outline, set[str]] = {}
        self._stems: dict[str, set[str]] = {}
        self._bodies: dict[Case, tuple[str, set[str]]] = {}

    def weights(self, case: Case) -> dict[str, float]:
        if case.outline not in self._frequencies:
            bodies = (self._body(other)[1] for other in case.outline.cases)
            self._frequencies[case.outline] = Counter(chain.from_iterable(bodies))
        frequency = self._frequencies[case.outline]
        weights = {}
        for word in sorted(words_of(case.tokens)):
            tests = min((frequency[part] for part in _WORD.findall(word.lower())), default=2)
            weights[word] = (0.4 if len(word) < 2 or word.isdigit() or word[0] == '"' else 1) / max(1, tests) ** 0.7
        return weights

    def of_names(self, old: Case, new: Case) -> float:
        left, right = self._stems_of(old.name), self._stems_of(new.name)
        return 2 * len(left & right) / max(1, len(left) + len(right))

    def of_text(self, weights: dict[str, float], other: Case) -> float:
        """A rough `share`, for tests that are too many to cut into tokens."""
        text, words = self._body(other)
        return share(weights, words.union(word for word in weights if word[0] == '"' and word[1:] in text))

    def moved_to_table(self, word: str, old: Case, new: Case) -> bool:
        """Whether the word is new among the text outside tests, where a table of cases would be."""
        for outline in (old.outline, new.outline):
            if outline not in self._tables:
                self._tables[outline] = _words_outside_tests(outline)
        parts = set(_WORD.findall(word.lower()))
        return parts <= self._tables[new.outline] and not parts <= self._tables[old.outline]

    def _body(self, case: Case) -> tuple[str, set[str]]:
        if case not in self._bodies:
            text = " ".join(map(source_of, case.inside))
            self._bodies[case] = text, set(_WORD.findall(text.lower()))
        return self._bodies[case]

    def _stems_of(self, name: str) -> set[str]:
        """Crude stems, so that `nested_prefix` is like `nesting_prefixes`."""
        if name not in self._stems:
            self._stems[name] = {word[:4] for word in set(map(str.lower, _NAME_PART.findall(name))) - _FILLER}
        return self._stems[name]


def _words_outside_tests(outline: Outline) -> set[str]:
    tests = b" ".join(case.text for case in outline.cases if case.parent is None)
    counts = [Counter(_WORD.findall(data.decode(errors="replace").lower())) for data in (outline.data, tests)]
    return set(counts[0] - counts[1])
