"""integrity/policy-changed: the policy may only get plainly stricter, and the signers never change unnoticed."""

from __future__ import annotations

from collections.abc import Iterator

from bencium_gates.gates.integrity import lowered
from bencium_gates.harness.decisions import record_number
from bencium_gates.harness.paths import POLICY, SIGNERS
from bencium_gates.harness.policy import read_policy
from bencium_gates.harness.text import sha256
from bencium_gates.model import Change, Finding, Policy, Tree


def findings(change: Change, in_force: Policy) -> list[Finding]:
    found = []
    if POLICY in change.deltas:
        headline, repair = "the policy changes in a way that is not plainly stricter", "keep the policy as it was"
        facts = list(_policy_facts(change, in_force))
        found += [lowered("policy-changed", headline, POLICY, fact, fact, repair) for fact in facts]
    if SIGNERS in change.deltas:
        old, new = (data and data.replace(b"\r\n", b"\n") for data in change.sides(SIGNERS))
        if old != new or new is None:
            subject = "deleted" if new is None else sha256(new)
            found.append(
                lowered("policy-changed", "the trusted keys change", SIGNERS, "", subject, "keep them as they were")
            )
    return found


def _policy_facts(change: Change, in_force: Policy) -> Iterator[str]:
    before = change.tolerate(lambda: read_policy(change.old))
    after = change.tolerate(lambda: read_policy(change.new))
    if after is None or not after.exists:
        yield "it cannot be read" if after is None else "it is deleted"
    else:
        yield from _loosenings(before if before and before.exists else in_force, after, change.old)


def _loosenings(old: Policy, new: Policy, tree: Tree) -> Iterator[str]:
    if old.plan_required and not new.plan_required:
        yield "plan.required is now false"
    if old.require_receipt and not new.require_receipt:
        yield "acceptance.require_receipt is now false"
    if not _matches_no_more(new.free, old.free):
        yield f"plan.free is now {new.free}"
    if not _matches_no_more(old.decision_paths, new.decision_paths):
        yield f"decisions.paths is now {new.decision_paths}"
    for folder in sorted(set(old.decision_dirs) ^ set(new.decision_dirs)):
        if folder not in new.decision_dirs:
            if old.exists or tree.children(folder):
                yield f"decisions.dirs loses {folder}"
        elif old.exists or not any(map(record_number, tree.children(folder))):
            yield f"decisions.dirs gains {folder}"
    if old.acceptance_file != new.acceptance_file and (old.exists or tree.entry(old.acceptance_file)):
        yield f"acceptance.file is now {new.acceptance_file}"
    yield from (f"relayed gains {kind}" for kind in new.relayed if kind not in old.relayed)
    yield from (f"signed loses {kind}" for kind in old.signed if kind not in new.signed)
    yield from (f"disable gains {rule}" for rule in new.disable if rule not in old.disable)
    if new.since and new.since != old.since:
        yield f"audit.since is now {new.since}"


def _matches_no_more(narrow: list[str], wide: list[str]) -> bool:
    """True if `narrow` is `wide` less some patterns and plus some `!` ones. Order matters only beside a `!`."""
    if not any(pattern.startswith("!") for pattern in wide):
        return all(pattern in wide or pattern.startswith("!") for pattern in narrow)
    kept = [pattern for pattern in narrow if pattern in wide or not pattern.startswith("!")]
    return kept == [pattern for pattern in wide if pattern in narrow or pattern.startswith("!")]
