"""Content that is up for release, and the one receipt that decides its fate."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain, takewhile
from typing import NamedTuple

from bencium_gates.core.tree import Tree
from bencium_gates.receipts.rollback import Rollback
from bencium_gates.receipts.trust import Trust
from bencium_gates.receipts.verify import Verify


class Candidate(NamedTuple):
    tree: Tree
    trust: Trust
    digest: str
    # At most one of these four is set.
    passed: Verify | None = None
    doubted: Verify | None = None
    failed: Verify | None = None
    rollback: Rollback | None = None
    changed_since: Callable[[str], list[str]] = lambda _: []  # the paths that differ from what a receipt verified
    rerun_failures: Sequence[str] = ()

    @property
    def is_unverified(self) -> bool:
        return not (self.passed or self.doubted or self.failed or self.rollback)


def examine(tree: Tree, trust: Trust, digest: str, rollback: Rollback | None) -> Candidate:
    candidate, since = Candidate(tree, trust, digest), rollback.time if rollback else ""
    doubted: list[Verify] = []

    def counted() -> Iterator[Verify]:
        """A failure counts signed or not, as it can only shut the gate."""
        for receipt in takewhile(lambda receipt: receipt.time > since, Verify.each(tree, digest)):
            if receipt.passed and not trust.counts(receipt):
                doubted.append(receipt)
            else:
                yield receipt

    decisive = _decisive(counted(), is_rolled_back=rollback is not None)
    if decisive and decisive.passed:
        return candidate._replace(passed=decisive)
    if doubted:
        return candidate._replace(doubted=doubted[0])
    return candidate._replace(failed=decisive) if decisive else candidate._replace(rollback=rollback)


def _decisive(receipts: Iterator[Verify], is_rolled_back: bool) -> Verify | None:
    """The newest word decides, but only a person's pass reopens what was rolled back."""
    newest = next(receipts, None)
    if newest and newest.passed and is_rolled_back:
        is_reopened = any(one.passed and not one.facts.get("unattended") for one in chain([newest], receipts))
        return newest if is_reopened else None
    return newest
