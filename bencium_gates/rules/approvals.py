"""The approvals that speak for a change."""

from collections.abc import Iterator

from bencium_gates.core.change import Change
from bencium_gates.formats.plans import open_plans, read_plan_digest
from bencium_gates.receipts.approval import Approval
from bencium_gates.receipts.done import Done
from bencium_gates.rules.hearing import Hearing


def covering(hearing: Hearing) -> Iterator[Approval]:
    change, plans = hearing.change, set()
    for digest in _live_digests(hearing):
        if (approval := approval_of(hearing, digest)) and not Done.closes(change.onto, digest):
            plans.add(approval.facts["plan"])
            yield approval
    # A branch can hold work done under an earlier approved wording of a plan that is still approved.
    for earlier in Approval.added(change):
        if earlier.facts["plan"] in plans and hearing.counts(earlier) and not Done.closes(change.onto, earlier.digest):
            yield earlier


def approval_of(hearing: Hearing, digest: str) -> Approval | None:
    return next(filter(hearing.counts, Approval.intact(hearing.change.result, digest, hearing.change)), None)


def digest_of_plan(change: Change, path: str) -> str | None:
    return change.tolerate(lambda: read_plan_digest(change.result, path))


def _live_digests(hearing: Hearing) -> Iterator[str]:
    """Of the plans that are open, and those that this very change finishes."""
    change = hearing.change
    yield from filter(None, (digest_of_plan(change, path) for path in open_plans(change.result)))
    for done in Done.added(change):
        if hearing.counts(done) and digest_of_plan(change, done.facts["archived"]) == done.digest:
            yield done.digest
