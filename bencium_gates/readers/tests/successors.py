"""Finds what takes the place of a test that is gone from its file: it moved, was renamed, merged or split."""

from itertools import chain, islice

from bencium_gates.readers.syntax import tokens
from bencium_gates.readers.tests.likeness import Likeness, share, words_of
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
_LOOPS = ("for", "forEach")
_MAX_NEIGHBOURS = 300
_MAX_CANDIDATES = 40  # for each test, so that the work stays linear


def find_successors(
    gone: list[Case], fresh: list[Case], kept: list[tuple[Case, Case]], before: Helpers, after: Helpers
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
        pairs = kept + [(old, new) for old, new in successors.items() if new]
        successors |= _Matcher(list(free), pairs, before, after).match(rest)
    return successors


def _has_grown(old: Case, new: Case) -> bool:
    """Only a test that has grown can have taken in another."""
    return len(new.text) > len(old.text) or new.parametrised > old.parametrised


def _name(case: Case) -> object:
    return case.name


def _code(case: Case) -> object:
    start = case.tokens.index("{") if case.tokens[-1:] == ["}"] and "{" in case.tokens else 0
    return tuple(token for token in case.tokens[start:] if token not in ",;()")


def _name_and_code(case: Case) -> object:
    return case.name, _code(case)


def _can_replace(old: Case, new: Case) -> bool:
    return new.standing >= old.standing and old.dialect is new.dialect


def _is_in_place(old: Case, new: Case) -> bool:
    return (old.outline.path, old.qualified) == (new.outline.path, new.qualified)


def _is_namesake(old: Case, new: Case) -> bool:
    """A namesake in the same place is the duplicate that shadows the test. Elsewhere it must share something."""
    if _is_in_place(old, new):
        return False
    return " " not in old.name or len(old.name) > 30 or not words_of(old.tokens).isdisjoint(words_of(new.tokens))


class _Matcher:
    """Matches by likeness the tests that neither name nor code has matched."""

    def __init__(self, fresh: list[Case], pairs: list[tuple[Case, Case]], before: Helpers, after: Helpers) -> None:
        self.before, self.after = before, after
        self.likeness = Likeness()
        self.earlier = {new: old for old, new in pairs if _has_grown(old, new)}
        self.survivors: dict[Outline, list[Case]] = {}
        for old, new in pairs:
            self.survivors.setdefault(old.outline, []).append(new)
        self.words = {case: self._reach(case) for case in chain(fresh, self.earlier)}
        self.holders: dict[str, list[Case]] = {}
        for case, words in self.words.items():
            for word in words:
                self.holders.setdefault(word, []).append(case)
        self.weights: dict[Case, dict[str, float]] = {}
        self.bars: dict[Case, float] = {}
        self.gains: dict[Case, set[str]] = {}

    def match(self, gone: list[Case]) -> dict[Case, Case | None]:
        successors: dict[Case, Case | None] = {}
        self.weights = {old: self.likeness.weights(old) for old in gone}
        candidates = {old: self._candidates(old) for old in gone}
        scored = [(self._score(old, new), old, new) for old in gone for new in candidates[old]]
        taken = set(self.earlier)
        for score, old, new in sorted(scored, key=lambda entry: -entry[0]):
            if score >= 1 and old not in successors and new not in taken and self._stands_out(old, new):
                successors[old] = new
                taken.add(new)
        for old in (case for case in gone if case not in successors):
            host = next((new for new in candidates[old] if self._absorbs(new, old)), None)
            if host is not None or self._is_split(old, candidates[old]):
                successors[old] = host
        return successors

    def _reach(self, case: Case) -> set[str]:
        words = words_of(tokens(*case.whole)) if case.parametrised else set()
        return words.union(*(words_of(function.tokens) for function in self.after.reached_from(case)))

    def _candidates(self, old: Case) -> list[Case]:
        holders = sorted((self.holders.get(word, []) for word in self.weights[old]), key=len)
        nearest = dict.fromkeys(islice(chain.from_iterable(holders), _MAX_CANDIDATES * 10))
        return [new for new in nearest if _can_replace(old, new)][:_MAX_CANDIDATES]

    def _share(self, old: Case, new: Case) -> float:
        return share(self.weights[old], self.words[new])

    def _score(self, old: Case, new: Case) -> float:
        """1 or more if `new` is `old` renamed. The more alike the names, the more the body may have changed."""
        if _is_in_place(old, new):
            return self._share(old, new) / _MERGED  # a duplicate that shadows it
        lowest = _PARAMETRISED if new.parametrised > old.parametrised else _RETITLED
        return self._share(old, new) / (_RENAMED - (_RENAMED - lowest) * self.likeness.of_names(old, new))

    def _stands_out(self, old: Case, new: Case) -> bool:
        """A test that is no more like the old one than its surviving neighbours are is just one more neighbour."""
        if new.parametrised > old.parametrised or self._share(old, new) > _WHOLE:
            return True
        if old not in self.bars:
            neighbours = self.survivors.get(old.outline, [])[:_MAX_NEIGHBOURS]
            self.bars[old] = max((self._closeness(old, other) for other in neighbours), default=0)
        margin = _NEARLY if self.likeness.of_names(old, new) >= _AKIN else 1
        return self._closeness(old, new, self._share(old, new)) > self.bars[old] * margin

    def _closeness(self, old: Case, other: Case, at_least: float = 0) -> float:
        body = max(at_least, self.likeness.of_text(self.weights[old], other))
        return body + self.likeness.of_names(old, other) / 2

    def _absorbs(self, new: Case, old: Case) -> bool:
        """Whether `new` does the work of `old` beside other work. An edited test gets no credit for what it had."""
        weights, words = self.weights[old], self.words[new]
        if self._share(old, new) < _PARAMETRISED:
            return False
        if new not in self.earlier and new.parametrised > old.parametrised and self._score(old, new) >= 1:
            return True
        is_table = new.parametrised or any(new.tokens.count(loop) > old.tokens.count(loop) for loop in _LOOPS)
        if is_table:
            words = words | {word for word in weights if self.likeness.moved_to_table(word, old, new)}
        is_akin = new in self.earlier and self.likeness.of_names(old, new) >= _AKIN
        needed = _RENAMED if is_table or is_akin else _MERGED
        if former := self.earlier.get(new):
            had = words_of(tokens(*former.whole))
            lacked = {word: weight for word, weight in weights.items() if word not in had}
            if share(lacked, words) < needed if lacked else self.words[new] <= had:
                return False
        return share(weights, words) >= needed and (is_table or self._stands_out(old, new))

    def _is_split(self, old: Case, candidates: list[Case]) -> bool:
        """Whether several tests share out the assertions of `old` between them."""
        assertions = spellings(self.before.assertions(old)[0])
        gains = {
            new: assertions.intersection(self._gained_assertions(new)) for new in candidates if len(assertions) > 1
        }
        parts = [new for new, gained in gains.items() if gained]
        found = set().union(*gains.values())
        words = set().union(*(self.words[new] for new in parts))
        return (
            len(parts) > 1 and len(found) >= _RENAMED * len(assertions) and share(self.weights[old], words) >= _RENAMED
        )

    def _gained_assertions(self, new: Case) -> set[str]:
        if new not in self.gains:
            had = self.before.assertions(self.earlier[new])[0] if new in self.earlier else []
            self.gains[new] = spellings(self.after.assertions(new)[0]) - spellings(had)
        return self.gains[new]
