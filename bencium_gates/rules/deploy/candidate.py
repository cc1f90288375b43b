"""Content that is up for release, and the one receipt that decides its fate."""

from collections.abc import Callable, Sequence
from itertools import islice
from typing import NamedTuple

from bencium_gates.core.tree import Tree
from bencium_gates.receipts.trust import Trust
from bencium_gates.receipts.verify import Verify


class Candidate(NamedTuple):
    tree: Tree
    trust: Trust
    digest: str
    # At most one of these three is set.
    passed: Verify | None = None
    doubted: Verify | None = None
    failed: Verify | None = None
    changed_since: Callable[[str], list[str]] = lambda _: []  # the paths that differ from what a receipt verified
    rerun_failures: Sequence[str] = ()

    @property
    def is_unverified(self) -> bool:
        return not (self.passed or self.doubted or self.failed)


def examine(tree: Tree, trust: Trust, digest: str) -> Candidate:
    """A failure counts signed or not, as it can only shut the gate. It stands until a pass that knew of it."""
    candidate = Candidate(tree, trust, digest)
    receipts = [*islice(Verify.each(tree, digest), 1), *Verify.intact_at(tree, Verify.paths(tree, digest)[1:])]
    failures = [one for one in receipts if not one.passed and one.digest == digest]
    passes = [one for one in receipts if one.passed and one.digest == digest and all(map(one.follows, failures))]
    if trusted := next(filter(trust.counts, passes), None):
        return candidate._replace(passed=trusted)
    return candidate._replace(doubted=passes[0]) if passes else candidate._replace(failed=next(iter(failures), None))
