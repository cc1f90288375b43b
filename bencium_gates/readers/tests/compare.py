"""Compares the tests on the two sides of a change."""

from __future__ import annotations

from bencium_gates.readers.tests.excerpt import excerpts
from bencium_gates.readers.tests.outline import COLLECTED, UNCOLLECTED, read_outline
from bencium_gates.readers.tests.source import decode
from bencium_gates.readers.tests.survivors import Helpers, lost_assertions, new_skip, weakened_helpers

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Mapping

    from bencium_gates.readers.tests.outline import Case, Outline


class Weakening:
    __slots__ = ("detail", "name", "path", "rule", "test")

    def __init__(self, rule: str, path: str, test: str, name: str, detail: str) -> None:
        self.rule, self.path, self.test, self.name, self.detail = rule, path, test, name, detail

    def __repr__(self) -> str:
        return f"Weakening({self.rule!r}, {self.path!r}, {self.test!r}, {self.name!r}, {self.detail!r})"


def weakenings(files: Mapping[str, tuple[bytes | None, bytes | None]]) -> tuple[list[Weakening], list[str]]:
    """What a change does to weaken tests, and notes on files that do not parse. `files` maps path to (old, new)."""
    texts = {path: (decode(old), decode(new)) for path, (old, new) in sorted(files.items())}
    doubtful = {path: sides for path, sides in texts.items() if not _is_harmless(path, *sides)}
    if not doubtful:
        return [], []
    outlines = [(read_outline(path, old), read_outline(path, new)) for path, (old, new) in doubtful.items()]
    found = list(_compare(outlines))
    if found and len(doubtful) < len(texts):  # a lost test may have moved into a file that was set aside
        outlines += [
            (read_outline(p, old), read_outline(p, new)) for p, (old, new) in texts.items() if p not in doubtful
        ]
        found = list(_compare(outlines))
    broken = [old.path for old, new in outlines if not (old.source.parses and new.source.parses)]
    unique = {(weakening.path, weakening.test, weakening.rule): weakening for weakening in found}
    return list(unique.values()), [f"{path} does not parse; compared as text" for path in broken]


def _is_harmless(path: str, old_text: str, new_text: str) -> bool:
    """Whether the tests around the edit show, by the same rules, that the rest of the file need not be read."""
    if old_text == new_text or (
        path.endswith(".rs") and "test" not in old_text + new_text and "assert" not in old_text
    ):
        return True
    cuts = excerpts(old_text, new_text)
    if cuts is None:
        return False
    old, new = read_outline(path, cuts[0]), read_outline(path, cuts[1])
    if not (old.cases and old.source.parses and new.source.parses):
        return False
    if old.text_outside_tests().split() != new.text_outside_tests().split():
        return False
    pairs, gone, fresh = _pair_in_place(old, new)
    if gone or any(case.focused or new_text.count(f"def {case.name}(") > 1 for case in fresh[:50]) or fresh[50:]:
        return False
    return not any(_needs_context(*pair) for pair in pairs) and not any(_compare([(old, new)]))


def _needs_context(old: Case, new: Case) -> bool:
    """What a decorator or a helper does is written outside the excerpt."""
    return old.text != new.text and (old.head != new.head or not (new.body.live or old.body.calls <= new.body.calls))


def _compare(outlines: list[tuple[Outline, Outline]]) -> Iterator[Weakening]:
    before, after = Helpers(old for old, _ in outlines), Helpers(new for _, new in outlines)
    pairs: list[tuple[Case, Case]] = []
    gone: list[Case] = []
    fresh: list[Case] = []
    suspects: set[str] = set()
    for old_file, new_file in outlines:
        kept, lost, added = _pair_in_place(old_file, new_file)
        pairs += kept
        gone += lost
        fresh += added
        suspects |= weakened_helpers(old_file, new_file)
    if gone:
        from bencium_gates.readers.tests.successors import find_successors

        successors = find_successors(gone, fresh, pairs, before, after)
        pairs += [(old, new) for old, new in successors.items() if new is not None]
        standings = {case.name: case.standing for case in fresh if case.standing < COLLECTED}
        for old in gone:
            if old not in successors:
                is_hidden = standings.get(old.name, COLLECTED) < old.standing
                yield _weakening("test-removed", old, "no longer collected" if is_hidden else "removed")
    for old, new in pairs:
        if detail := new_skip(old, new):
            yield _weakening("test-skipped", old, detail)
        elif (suspects or old.text != new.text) and (detail := lost_assertions(old, new, before, after)):
            yield _weakening("assertion-weakened", old, detail)
    yield from _outshone(pairs, fresh)


def _pair_in_place(old_file: Outline, new_file: Outline) -> tuple[list[tuple[Case, Case]], list[Case], list[Case]]:
    """(Pairs with one qualified name, old tests with no partner, new tests with none). Equal texts pair first."""
    pairs, displaced = [], []
    olds = [case for case in old_file.cases if case.standing != UNCOLLECTED]
    news = new_file.cases
    for exact in (True, False):
        waiting: dict[tuple[str, str], list[Case]] = {}
        for new in sorted(news, key=lambda case: (case.standing, -case.start)):  # the best is popped first
            waiting.setdefault((new.qualified, new.text if exact else ""), []).append(new)
        unpaired = []
        for old in olds:
            queue = waiting.get((old.qualified, old.text if exact else ""))
            if not queue:
                unpaired.append(old)
            elif queue[-1].standing < old.standing:
                displaced.append(old)
            else:
                pairs.append((old, queue.pop()))
        paired = {new for _, new in pairs}
        olds, news = unpaired, [new for new in news if new not in paired]
    return pairs, displaced + olds, news


def _outshone(pairs: list[tuple[Case, Case]], fresh: list[Case]) -> Iterator[Weakening]:
    """A new test that is marked `only` switches off the old ones of its file."""
    files = {case.outline for case in fresh if case.focused}
    if files:
        files -= {new.outline for _, new in pairs if new.focused}
        for old, new in pairs:
            if new.outline in files and old.outline.path == new.outline.path:
                yield _weakening("test-skipped", old, "a new test in its file is marked only")


def _weakening(rule: str, case: Case, detail: str) -> Weakening:
    return Weakening(rule, case.outline.path, case.qualified, case.name, detail)
