"""A path that a revert restores exactly is exempt: going back must never be harder than going on."""

from __future__ import annotations

from collections.abc import Sequence

from bencium_gates.harness.digest import content_digest
from bencium_gates.harness.paths import POLICY, SIGNERS, is_bookkeeping, is_source
from bencium_gates.harness.receipts import intact, is_receipt, receipt_paths
from bencium_gates.model import Change, Deltas, Finding, Policy


def fingerprint(deltas: Deltas, inverted: bool = False) -> int:
    """Equal for a step and its exact inverse. Bookkeeping is left out, as other work moves it all the time."""
    content = {path: sides for path, sides in deltas.items() if not is_bookkeeping(path)} or deltas
    return hash(frozenset((path, sides[::-1] if inverted else sides) for path, sides in content.items()))


def not_exempt(
    findings: list[Finding], change: Change, policy: Policy, reverted: Sequence[Deltas], declared: bool
) -> list[Finding]:
    """`reverted` holds what each reverted commit did; `declared` is whether anyone called this a revert."""
    undone = {path: _undoing(path, change, reverted) for path in change.deltas}
    whole = [
        all(index in undone.get(path, ()) for path in deltas if is_source(path, policy))
        for index, deltas in enumerate(reverted)
    ]
    # Deleting a test that was committed alone, or re-ticking a row, is an exact inverse too. If nobody calls it a
    # revert, it passes only together with the code that it belonged to.
    guarded = {finding.path for finding in findings if finding.rule.startswith(("integrity/", "acceptance/"))}
    credible = declared or any(undone[path] and is_source(path, policy) for path in undone.keys() - guarded)

    def is_exempt(finding: Finding) -> bool:
        commits = undone.get(finding.path)
        if not commits or finding.path in (POLICY, SIGNERS):
            return False
        if not finding.rule.startswith("integrity/"):
            return credible or not finding.rule.startswith("acceptance/")
        return credible and all(whole[index] for index in commits) and not _revives(change, policy, finding.path)

    return [finding for finding in findings if not is_exempt(finding)]


def _undoing(path: str, change: Change, reverted: Sequence[Deltas]) -> list[int]:
    """The reverted commits that, undone in turn, lead from the path's old state exactly to its new one."""
    state, goal = change.deltas[path]
    steps = {index: deltas[path] for index, deltas in enumerate(reverted) if path in deltas}
    chain = []
    while state != goal:
        index = next((index for index, (_, made) in steps.items() if made == state), None)
        if index is None:
            return []
        chain.append(index)
        state = steps.pop(index)[0]
    return chain


def _revives(change: Change, policy: Policy, path: str) -> bool:
    """Whether losing this receipt would reopen what it shut."""
    if not is_receipt(path):
        return False
    for receipt in intact(change.old, [path]):
        if receipt.kind == "done":
            return bool(receipt_paths(change.new, "approval", receipt.digest))
        if receipt.kind == "rollback" or (receipt.kind in ("verify", "smoke", "deploy") and not receipt.passed):
            digest = change.new.derived("digest", lambda: content_digest(change.new, policy.acceptance_file))
            return receipt.digest == digest
    return False
