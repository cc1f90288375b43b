"""Matches by likeness the tests that neither name nor code has matched."""

import re
from functools import cache
from itertools import chain, islice

from bencium_gates.readers.syntax import without_comments
from bencium_gates.readers.tests.body import unformatted
from bencium_gates.readers.tests.likeness import Likeness, of_names, share, words_of
from bencium_gates.readers.tests.outline import Case, Outline
from bencium_gates.readers.tests.survivors import Helpers, spellings

Pair = tuple[Case, Case]

# Shares of a test's words, weighted by their rarity in its file, that a successor must hold.
_RENAMED = 0.6
_RETITLED = 0.3  # where the names are alike too
_PARAMETRISED = 0.15  # where the successor is a table too
_MERGED = 0.85
_WHOLE = 0.99

_AKIN = 0.5  # likeness of two names
_NEARLY = 0.9  # of the closest neighbour's likeness, which is enough where the names are akin
_VARIATION = 0.85  # of its likeness to its own closest neighbour, which a new test must have to the old one

MAX_CANDIDATES = 40  # for each test, so that the work stays linear
_MAX_NEIGHBOURS = 300


def can_replace(old: Case, new: Case) -> bool:
    return new.standing >= old.standing and old.dialect is new.dialect


def shadows(old: Case, new: Case) -> bool:
    return (old.outline.path, old.qualified) == (new.outline.path, new.qualified)


class Rewrites:
    def __init__(self, fresh: list[Case], pairs: list[Pair], after: Helpers, likeness: Likeness) -> None:
        self.likeness = likeness
        self.survivors = {old for old, _ in pairs}
        self.earlier = {new: old for old, new in pairs if _has_grown(old, new)}  # only such a test can take in another
        self.words = {case: self._reach(case, after) for case in chain(fresh, self.earlier)}
        for case in reversed(fresh):
            if case.parent in self.words and case.parent not in self.earlier:
                self.words[case.parent] |= self.words[case]
        self.holders: dict[str, list[Case]] = {}
        for case, words in self.words.items():
            for word in words:
                self.holders.setdefault(word, []).append(case)
        self.nearest = cache(self._nearest)
        self.spelt = cache(lambda case: unformatted(case.text))
        self.loops = cache(_loops)
        self.assertions = cache(lambda case: spellings(case.body.live))

    def match(self, gone: list[Case]) -> dict[Case, Case | None]:
        candidates = {old: self._candidates(old) for old in gone if self.holders}
        successors = self._renamed(candidates)
        for old in (case for case in candidates if case not in successors):
            host = next((new for new in candidates[old] if self._absorbs(new, old)), None)
            if host is not None or self._is_split(old, candidates[old]):
                successors[old] = host
        return successors

    def _reach(self, case: Case, after: Helpers) -> frozenset[str]:
        head = words_of(" ".join(map(without_comments, case.whole))) if case.parametrised else frozenset()
        reached = after.reached_from(case) if after.is_any_named_in(case) else [case]
        return head.union(*map(self.likeness.words, reached))

    def _candidates(self, old: Case) -> list[Case]:
        holders = sorted((self.holders.get(word, []) for word in self.likeness.weights(old)), key=len)
        nearest = dict.fromkeys(islice(chain.from_iterable(holders), MAX_CANDIDATES * 10))
        return [new for new in nearest if can_replace(old, new)][:MAX_CANDIDATES]

    def _renamed(self, candidates: dict[Case, list[Case]]) -> dict[Case, Case | None]:
        """One new test for one old, the likeliest first."""
        successors: dict[Case, Case | None] = {}
        scored = [(self._score(old, new), old, new) for old, news in candidates.items() for new in news]
        taken = set(self.earlier)
        for score, old, new in sorted(scored, key=lambda entry: -entry[0]):
            if score >= 1 and old not in successors and new not in taken and self._stands_out(old, new):
                successors[old] = new
                taken.add(new)
        return successors

    def _share(self, old: Case, new: Case) -> float:
        return share(self.likeness.weights(old), self.words[new])

    def _became_table(self, old: Case, new: Case) -> bool:
        return new.parametrised > old.parametrised or self.loops(new) > self.loops(old)

    def _score(self, old: Case, new: Case) -> float:
        """1 or more if `new` is `old` renamed. The more alike the names, the more the body may have changed."""
        kept = self._share(old, new)
        if shadows(old, new):
            return kept / _MERGED
        drawn = share(self.likeness.weights(new), self.likeness.words(old))  # a trimmed test holds little else
        lowest = _PARAMETRISED if self._became_table(old, new) else _RETITLED
        return max(kept, (kept + drawn) / 2) / (_RENAMED - (_RENAMED - lowest) * of_names(old, new))

    def _stands_out(self, old: Case, new: Case) -> bool:
        """A test that is no more like the old one than its surviving neighbours are is just one more neighbour."""
        kept, names = self._share(old, new), of_names(old, new)
        if new.parametrised > old.parametrised or kept > _WHOLE:
            return True
        if self.likeness.closeness(new, old) < self.nearest(new, old.outline) * _VARIATION:
            return False  # it is a variation of another test
        return kept + names / 2 > self.nearest(old, old.outline) * (_NEARLY if names >= _AKIN else 1)

    def _nearest(self, case: Case, outline: Outline) -> float:
        """How close the closest of a file's surviving tests comes."""
        neighbours = islice(filter(self.survivors.__contains__, outline.cases), _MAX_NEIGHBOURS)
        return max((self.likeness.closeness(case, neighbour) for neighbour in neighbours), default=0)

    def _absorbs(self, new: Case, old: Case) -> bool:
        """Whether `new` does the work of `old` beside other work."""
        if self._share(old, new) < _PARAMETRISED or shadows(old, new):
            return False
        if new.parametrised or self._became_table(old, new):
            return self._has_row_for(new, old)
        if new in self.earlier:
            return self._has_gained(new, old, self.words[new], _RENAMED if of_names(old, new) >= _AKIN else _MERGED)
        return self._share(old, new) >= _MERGED and self._stands_out(old, new)

    def _has_row_for(self, table: Case, old: Case) -> bool:
        outside = self.likeness.outside_tests  # where the rows may be
        words = self.words[table] | (outside(table.outline) - outside(old.outline))
        if table in self.earlier:
            return self._has_gained(table, old, words, _RENAMED)
        is_renamed = self._score(old, table) >= 1 and self._stands_out(old, table)
        return is_renamed or share(self.likeness.weights(old), words) >= _RENAMED

    def _has_gained(self, host: Case, old: Case, words: frozenset[str], needed: float) -> bool:
        """An edited test gets no credit for what it had."""
        weights, former = self.likeness.weights(old), self.earlier[host]
        had = self.likeness.words(former) | (words_of(former.text.decode()) if former.parametrised else set())
        lacked = {word: weight for word, weight in weights.items() if word not in had}
        has_gained = share(lacked, words) >= needed if lacked else not self.words[host] <= had
        return has_gained and share(weights, words) >= needed

    def _is_split(self, old: Case, candidates: list[Case]) -> bool:
        """Whether several tests share out the assertions of `old` between them."""
        assertions = self.assertions(old)
        holders = [new for new in candidates if any(map(self.spelt(new).__contains__, assertions))]  # spares bodies
        gains = {new: gained for new in holders if (gained := assertions & self._gained_assertions(new))}
        if len(gains) < 2 or len(set().union(*gains.values())) < max(2, _RENAMED * len(assertions)):
            return False
        return share(self.likeness.weights(old), frozenset().union(*(self.words[new] for new in gains))) >= _RENAMED

    def _gained_assertions(self, new: Case) -> set[bytes]:
        return self.assertions(new) - (self.assertions(self.earlier[new]) if new in self.earlier else set())


def _has_grown(old: Case, new: Case) -> bool:
    if old.text == new.text:
        return False
    has_more_rows = new.parametrised and (len(new.text) > len(old.text) or not old.parametrised)
    return has_more_rows or len(new.code) > len(old.code)


def _loops(case: Case) -> int:
    return len(re.findall(r"\bfor(?:Each)?\b", case.code))
