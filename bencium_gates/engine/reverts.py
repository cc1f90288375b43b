"""A path in which a revert undoes exactly what was done is exempt: going back must be no harder than going on."""

from collections.abc import Sequence
from itertools import accumulate, takewhile
from typing import NamedTuple

from bencium_gates.core.change import Change
from bencium_gates.core.finding import Finding
from bencium_gates.core.policy import Policy
from bencium_gates.core.tree import Deltas
from bencium_gates.formats.paths import POLICY, SIGNERS, is_bookkeeping, is_source
from bencium_gates.receipts import of_any_kind
from bencium_gates.receipts.edits import is_same_edit, pairs_of, total

_MOST_UNDONE = 20
UNRESTORABLE = ("", "")  # an entry that no tree holds


def fingerprint(deltas: Deltas, inverted: bool = False) -> int:
    """Equal for a step and its exact inverse. Bookkeeping is left out, as other work moves it all the time."""
    content = {path: sides for path, sides in deltas.items() if not is_bookkeeping(path)} or deltas
    return hash(frozenset((path, sides[::-1] if inverted else sides) for path, sides in content.items()))


class Revert(NamedTuple):
    change: Change
    policy: Policy
    reverted: Sequence[Deltas]  # what each reverted commit did
    is_declared: bool  # whether anyone called this a revert
    is_under_way: bool

    def exempt(self, findings: list[Finding]) -> list[Finding]:
        undone = {path: commits for path in self.change.deltas if (commits := self._undoing(path))}
        is_credible = self.is_declared or self._undoes_other_source(findings, list(undone))
        whole = {number for number in range(len(self.reverted)) if self._is_whole(number, undone)}

        def is_exempt(finding: Finding) -> bool:
            match finding.rule.revert:
                case "credible":
                    return is_credible
                case "whole":
                    return is_credible and whole >= set(undone[finding.path]) and not self._reopens(finding.path)
                case "under way":
                    return self.is_under_way
            return True

        return list(filter(is_exempt, (f for f in findings if f.path in undone and f.path not in (POLICY, SIGNERS))))

    def _undoing(self, path: str) -> list[int]:
        """The reverted commits that, undone in turn, lead from the path's old state exactly to its new one."""
        state, goal = self.change.deltas[path]
        steps = {number: deltas[path] for number, deltas in enumerate(self.reverted) if path in deltas}
        chain = []
        while state != goal:
            number = next((number for number, (_, made) in steps.items() if made == state), None)
            if number is None:
                return self._undoing_amid_other_edits(path)
            chain.append(number)
            state = steps.pop(number)[0]
        return chain

    def _undoing_amid_other_edits(self, path: str) -> list[int]:
        """The file was edited elsewhere since. A hook takes all recent commits for reverted, so the first may do."""
        change = self.change
        made = [(n, deltas[path]) for n, deltas in enumerate(self.reverted) if path in deltas][:_MOST_UNDONE]
        made = list(takewhile(lambda one: one[1][0] != UNRESTORABLE, made))
        undoing = (pairs_of(change, path, (new, old)) for _, (old, new) in made)
        for length, pairs in enumerate(accumulate(undoing, lambda *parts: total(parts)), 1):
            if is_same_edit(pairs_of(change, path), pairs):
                return [number for number, _ in made[:length]]
        return []

    def _undoes_other_source(self, findings: list[Finding], undone: list[str]) -> bool:
        """Deleting a test that was committed alone, or ticking a row again, is an exact inverse too.

        If nobody calls that a revert, it passes only together with the code that it belonged to.
        """
        guarded = {finding.path for finding in findings if finding.rule.revert in ("credible", "whole")}
        return any(is_source(path, self.policy) for path in undone if path not in guarded)

    def _is_whole(self, number: int, undone: dict[str, list[int]]) -> bool:
        return all(number in undone.get(path, ()) for path in self.reverted[number] if is_source(path, self.policy))

    def _reopens(self, path: str) -> bool:
        return any(receipt.holds_shut(self.change.new, self.policy) for receipt in of_any_kind(self.change.old, [path]))
