"""The one judge. Hooks, pre-push and CI all pass their changes through here."""

from __future__ import annotations

from bencium_gates.harness.messages import citations
from bencium_gates.harness.receipts import added_receipts
from bencium_gates.model import Change, Finding, Policy

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from bencium_gates.evidence.trust import Trust
    from bencium_gates.harness.receipts import Counts, Receipt

POLICY_CHANGED = "integrity/policy-changed"


def counting(change: Change, trust: Trust) -> Counts:
    """Whether a receipt counts; a note says why one does not."""

    def counts(receipt: Receipt) -> bool:
        doubt = trust.doubt(receipt)
        if doubt:
            change.notes.append(f"{receipt.path} does not count: {doubt}")
        return doubt is None

    return counts


def content_findings(change: Change, trust: Trust, guard_deployed: bool = False) -> list[Finding]:
    """The rules that need no message."""
    from bencium_gates.gates import integrity, plan

    policy, counts = trust.policy, counting(change, trust)
    found = plan.findings(change, policy, counts) + integrity.findings(change, policy)
    if policy.acceptance_file in change.deltas:
        from bencium_gates.gates import ticks

        found += ticks.findings(change, policy, counts, guard_deployed)
    return found


def decision_findings(change: Change, policy: Policy) -> list[Finding]:
    from bencium_gates.gates.triggers import triggers

    triggered = triggers(change, policy)
    cited = [citation for message in change.messages for citation in citations(message)]
    if not (triggered or cited or any(path.rpartition("/")[0] in policy.decision_dirs for path in change.deltas)):
        return []
    from bencium_gates.gates import decision

    return decision.findings(change, policy, triggered, cited)


def all_findings(change: Change, trust: Trust) -> list[Finding]:
    return content_findings(change, trust) + decision_findings(change, trust.policy)


def settle(
    found: list[Finding], change: Change, trust: Trust, without_reverted: Callable[[list[Finding]], list[Finding]]
) -> list[Finding]:
    """Apply what can excuse a finding: the policy, the change's own waivers, and the revert rule."""
    found = [finding for finding in found if finding.rule not in trust.policy.disable]
    if not found:
        return found
    from bencium_gates.gates.waivers import lift

    for finding in found:
        if not trust.policy.exists and finding.rule.startswith("integrity/") and finding.rule != POLICY_CHANGED:
            finding.severity = "warning"
    lift(found, filter(counting(change, trust), added_receipts(change, "waiver")))
    kept = found if all(finding.waived for finding in found) else without_reverted(found)
    change.exempted = {finding.key for finding in found} - {finding.key for finding in kept}
    return kept
