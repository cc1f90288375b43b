"""Measures how much of one test lives on in another.

The tests of a file share their boilerplate, so each word counts for more the rarer it is in that file.
"""

import re
from collections import Counter
from collections.abc import Callable
from functools import cache, lru_cache
from itertools import chain

from bencium_gates.readers.tests.outline import Case, Function, Outline

Weights = dict[str, float]

_RARITY = 0.7  # a word that n tests of the file hold weighs 1 / n ** _RARITY
_LITERAL = 0.4  # the weight of a number, a whole string or a single letter, which are the first things to change
_WORD = r"\w+"
_STRING = r"""(["'`])([^"'`\n]{0,200})\1"""
_NAME_PART = r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+|[^\W\d_]+"
_FILLER = frozenset(
    """assert self def function const let var async await return true false none nil null test tests should it t
    testing func err if for in is not with as new to be the a an and of when expect equal equals eq errorf fatalf
    got want done mut void public that strict""".split()  # noqa: SIM905
)


@lru_cache(maxsize=4096)  # most tests are the same from one version of a file to the next
def words_of(code: str) -> frozenset[str]:
    """The parts of names, numbers, the words in strings, and whole strings."""
    strings = frozenset('"' + content for _, content in re.findall(_STRING, code))
    return strings.union(*map(_parts, set(re.findall(_WORD, code))))


def share(weights: Weights, words: frozenset[str]) -> float:
    return sum(weight for word, weight in weights.items() if word in words) / (sum(weights.values()) or 1)


def of_names(old: Case, new: Case) -> float:
    left, right = _stems(old.name), _stems(new.name)
    return 2 * len(left & right) / max(1, len(left) + len(right))


class Likeness:
    """Keeps what it has worked out, as each test is compared with many."""

    def __init__(self) -> None:
        self.words: Callable[[Function], frozenset[str]] = cache(lambda function: words_of(function.code))
        self.weights = cache(self._weights)
        self.outside_tests = cache(_words_outside_tests)
        self.names = cache(lambda outline: Counter(case.name for case in outline.cases))
        self._counts = cache(lambda outline: Counter(chain.from_iterable(map(self.words, outline.cases))))

    def closeness(self, case: Case, other: Case) -> float:
        return share(self.weights(case), self.words(other)) + of_names(case, other) / 2

    def _weights(self, case: Case) -> Weights:
        counts = self._counts(case.outline)
        return {word: _meaning(word) / counts[word] ** _RARITY for word in sorted(self.words(case))}


def _meaning(word: str) -> float:
    return _LITERAL if len(word) < 2 or word.isdigit() or word[0] == '"' else 1


@lru_cache(maxsize=8192)
def _parts(name: str) -> frozenset[str]:
    return frozenset(map(str.lower, re.findall(_NAME_PART, name))) - _FILLER


@lru_cache(maxsize=8192)
def _stems(name: str) -> frozenset[str]:
    """Crude stems, so that `nested_prefix` is like `nesting_prefixes`."""
    return frozenset(part[:4] for part in _parts(name))


def _words_outside_tests(outline: Outline) -> frozenset[str]:
    tests = b" ".join(case.text for case in outline.cases if case.parent is None)
    everywhere, inside = (Counter(re.findall(_WORD, data.decode(errors="replace"))) for data in (outline.data, tests))
    return words_of(" ".join(everywhere - inside))
