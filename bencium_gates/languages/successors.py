"""Finds what takes the place of a test that is gone from its file: it moved, was renamed, merged or split."""

from __future__ import annotations

import re
from collections import Counter
from itertools import chain, islice

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .outline import Case, Outline
    from .survivors import Helpers

# Shares of a test's words, weighted by their rarity in its file, that a successor must hold.
_RENAMED = 0.6
_RETITLED = 0.3  # where the names are alike too
_MERGED = 0.85
_MAX_CANDIDATES = 40  # for each test, so that the work stays linear
_WORD = re.compile(r"\w+")
_FILLER = frozenset(
    _WORD.findall(
        "assert self def function const let var async await return true false none nil null test tests should it t "
        "testing func err if for in is not with as new to be the a an and of when expect tobe toequal assertequal "
        "assertequals assert_eq equal errorf fatalf got want done mut void public"
    )
)


def find_successors(
    gone: list[Case], fresh: list[Case], edited: list[tuple[Case, Case]], before: Helpers, after: Helpers
) -> dict[Case, Case | None]:
    """Maps each test that lives on to its successor, or to None if it shares one or has several."""
    successors: dict[Case, Case | None] = {}
    free = dict.fromkeys(fresh)
    for key in (_name_and_code, _code, _name):
        waiting: dict[object, list[Case]] = {}
        for case in free:
            waiting.setdefault(key(case), []).append(case)
        for old in (case for case in gone if case not in successors):
            queue = waiting.get(key(old), [])
            new = next((case for case in islice(queue, _MAX_CANDIDATES) if _can_replace(old, case)), None)
            if new is not None and (key is not _name or _is_namesake(old, new)):
                successors[old] = new
                queue.remove(new)
                del free[new]
    if rest := [case for case in gone if case not in successors]:
        earlier = {new: old for old, new in chain(edited, successors.items()) if new and _has_grown(old, new)}
        successors |= _Likeness(list(free), earlier, before, after).match(rest)
    return successors


def _has_grown(old: Case, new: Case) -> bool:
    """Only a test that has grown can have taken in another."""
    return len(new.text) > len(old.text) or new.parametrised > old.parametrised


def _name(case: Case) -> object:
    return case.name


def _code(case: Case) -> object:
    tokens = case.tokens
    start = tokens.index("{") if "{" in tokens else 0
    return tuple(token for token in tokens[start:] if token not in ",;()")


def _name_and_code(case: Case) -> object:
    return case.name, _code(case)


def _can_replace(old: Case, new: Case) -> bool:
    return new.standing >= old.standing and old.source.language == new.source.language


def _is_namesake(old: Case, new: Case) -> bool:
    """A namesake in the same place is the duplicate that shadows the test. Elsewhere it must share something."""
    if (old.outline.path, old.qualified) == (new.outline.path, new.qualified):
        return False
    return " " not in old.name or len(old.name) > 30 or not _words(old.tokens).isdisjoint(_words(new.tokens))


def _words(tokens: list[str]) -> set[str]:
    """Names, numbers, whole strings and the words in strings."""
    strings = {token for token in tokens if token[0] == '"'}
    return strings | set(_WORD.findall(" ".join(tokens).lower())) - _FILLER


def _name_words(case: Case) -> set[str]:
    """Crude stems, so that `nested_prefix` is like `nesting_prefixes`."""
    words = {word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+", case.name)}
    return {word[:4] for word in words - _FILLER}


class _Likeness:
    """Tests of one file share their boilerplate, so it is the rare words that tell whether one lives on."""

    def __init__(self, fresh: list[Case], earlier: dict[Case, Case], before: Helpers, after: Helpers) -> None:
        self.earlier, self.before, self.after = earlier, before, after
        self.frequencies: dict[Outline, Counter[str]] = {}
        self.tables: dict[Outline, set[str]] = {}
        self.words = {case: self._reach(case) for case in chain(fresh, earlier)}
        self.names = {case: _name_words(case) for case in self.words}
        self.holders: dict[str, list[Case]] = {}
        for case, words in self.words.items():
            for word in words:
                self.holders.setdefault(word, []).append(case)

    def match(self, gone: list[Case]) -> dict[Case, Case | None]:
        successors: dict[Case, Case | None] = {}
        self.names |= {old: _name_words(old) for old in gone}
        weights = {old: self._weights(old) for old in gone}
        candidates = {old: self._candidates(old, weights[old]) for old in gone}
        scored = [(self._score(old, new, weights[old]), old, new) for old in gone for new in candidates[old]]
        taken = set(self.earlier)
        for score, old, new in sorted(scored, key=lambda entry: -entry[0]):
            if score >= 1 and old not in successors and new not in taken:
                successors[old] = new
                taken.add(new)
        for old in (case for case in gone if case not in successors):
            host = next((new for new in candidates[old] if self._absorbs(new, old, weights[old])), None)
            if host is not None:
                successors[old] = host
            elif self._is_split(old, candidates[old], weights[old]):
                successors[old] = None
        return successors

    def _reach(self, case: Case) -> set[str]:
        words = _words(case.source.tokens(case.start, case.body_start)) if case.parametrised else set()
        return words.union(*(_words(function.tokens) for function in self.after.reached_from(case)))

    def _weights(self, case: Case) -> dict[str, float]:
        if case.outline not in self.frequencies:
            texts = (set(_WORD.findall(other.text.lower())) for other in case.outline.cases)
            self.frequencies[case.outline] = Counter(chain.from_iterable(texts))
        frequency = self.frequencies[case.outline]
        weights = {}
        for word in sorted(_words(case.tokens)):
            tests = min((frequency[part] for part in _WORD.findall(word.lower())), default=2)
            weights[word] = (0.4 if len(word) < 2 or word.isdigit() or word[0] == '"' else 1) / max(1, tests) ** 0.7
        return weights

    def _candidates(self, old: Case, weights: dict[str, float]) -> list[Case]:
        holders = sorted((self.holders.get(word, []) for word in weights), key=len)
        nearest = dict.fromkeys(islice(chain.from_iterable(holders), _MAX_CANDIDATES * 10))
        return [new for new in nearest if _can_replace(old, new)][:_MAX_CANDIDATES]

    def _score(self, old: Case, new: Case, weights: dict[str, float]) -> float:
        """1 or more if `new` is `old` renamed. The more alike the names, the more the body may have changed."""
        old_name, new_name = self.names[old], self.names[new]
        names = 2 * len(old_name & new_name) / max(1, len(old_name) + len(new_name))
        if (old.outline.path, old.qualified) == (new.outline.path, new.qualified):
            return _share(weights, self.words[new]) / _MERGED  # a duplicate that shadows it
        lowest = _RETITLED / 2 if new.parametrised > old.parametrised else _RETITLED
        return _share(weights, self.words[new]) / (_RENAMED - (_RENAMED - lowest) * names)

    def _absorbs(self, new: Case, old: Case, weights: dict[str, float]) -> bool:
        """Whether `new` does the work of `old` beside other work. An edited test gets no credit for what it had."""
        words = self.words[new]
        loops = any(word in new.tokens for word in ("for", "forEach"))
        if new.parametrised or loops:
            words = words | {word for word in weights if self._moved_to_table(word, old, new)}
        needed = _RENAMED if new.parametrised or loops else _MERGED
        if new in self.earlier:
            former = self.earlier[new]
            had = _words(former.source.tokens(former.start, former.end))
            lacked = {word: weight for word, weight in weights.items() if word not in had}
            if _share(lacked, words) < needed if lacked else self.words[new] <= had:
                return False
        return _share(weights, words) >= needed and _share(weights, self.words[new]) >= _RETITLED / 2

    def _moved_to_table(self, word: str, old: Case, new: Case) -> bool:
        """Whether the word is new among the text outside tests, where a table of cases would be."""
        for outline in (old.outline, new.outline):
            if outline not in self.tables:
                self.tables[outline] = set(_WORD.findall(outline.text_outside_tests().lower()))
        parts = set(_WORD.findall(word.lower()))
        return parts <= self.tables[new.outline] and not parts <= self.tables[old.outline]

    def _is_split(self, old: Case, candidates: list[Case], weights: dict[str, float]) -> bool:
        """Whether new tests share out the assertions of `old` between them."""
        assertions = set(self.before.assertions(old)[0])
        found: set[str] = set()
        words: set[str] = set()
        for new in candidates:
            gained = assertions.intersection(self.after.assertions(new)[0])
            if new in self.earlier:
                gained -= set(self.before.assertions(self.earlier[new])[0])
            if gained:
                found |= gained
                words |= self.words[new]
        return len(found) >= _RENAMED * len(assertions) > 1 and _share(weights, words) >= _RENAMED


def _share(weights: dict[str, float], words: set[str]) -> float:
    return sum(weight for word, weight in weights.items() if word in words) / (sum(weights.values()) or 1)
