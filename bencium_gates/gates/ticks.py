"""acceptance/unproved: a tick needs evidence."""

from __future__ import annotations

from collections import Counter

from bencium_gates.harness.acceptance import Row, read_rows
from bencium_gates.harness.receipts import Counts, added_receipts, intact, receipt_paths, time_in_name
from bencium_gates.model import Change, Finding, Later, Policy


def findings(change: Change, policy: Policy, counts: Counts, guard_deployed: bool) -> list[Finding]:
    """`guard_deployed` judges [deployed] rows where the policy asks for no receipts; only hooks know to."""
    path = policy.acceptance_file
    before = Counter(row.key for row in change.tolerate(lambda: read_rows(change.old, path)) or () if row.ticked)
    proofs = {kind: list(filter(counts, added_receipts(change, kind))) for kind in ("verify", "smoke")}
    found = []
    for row in change.tolerate(lambda: read_rows(change.new, path)) or ():
        before[row.key] -= row.ticked
        is_judged = policy.require_receipt or (guard_deployed and row.deployed)
        is_new_tick = row.ticked and before[row.key] < 0
        if is_new_tick and is_judged and not any(receipt.row_verdict(row.text) for receipt in proofs[_kind(row)]):
            found.append(_unproved(change, path, row))
    return found


def _kind(row: Row) -> str:
    return "smoke" if row.deployed else "verify"


def _unproved(change: Change, path: str, row: Row) -> Finding:
    def cured(later: Later) -> bool:
        proofs = intact(later.tree, receipt_paths(later.tree, _kind(row)))
        if not any(
            same.ticked for same in change.tolerate(lambda: read_rows(later.tree, path)) or () if same.key == row.key
        ):
            # Proved once and honestly unticked since, as a rollback does: that must not block the fix.
            return any(r.row_verdict(row.text) and not change.old.entry(r.path) and later.counts(r) for r in proofs)
        for receipt in proofs:
            verdict = receipt.row_verdict(row.text)
            if verdict is not None and (not verdict or later.counts(receipt)):
                rollbacks = receipt_paths(later.tree, "rollback")[:1]
                return verdict and not any(time_in_name(name) > time_in_name(receipt.path) for name in rollbacks)
        return False

    headline = f"a row is ticked, and no {_kind(row)} receipt in this change passes it"
    way_out = f"commit the row unticked, and let the evidence tick it: bencium-gates {_kind(row)} --commit"
    return Finding("acceptance/unproved", headline, path, row.text, way_out, row.text, cured)
