"""plan/phase: no source changes while planning."""

from __future__ import annotations

from bencium_gates.harness.paths import is_source
from bencium_gates.harness.plans import plan_slug
from bencium_gates.harness.state import CLOSED_PHASES
from bencium_gates.harness.text import shell_word
from bencium_gates.model import Change, Finding, Policy


def findings(change: Change, policy: Policy, phase: str | None, open_plan: str | None) -> list[Finding]:
    if phase not in CLOSED_PHASES:
        return []
    if open_plan:
        way_out = f"ask for the plan to be approved: bencium-gates approve {shell_word(plan_slug(open_plan))}"
    elif policy.plan_required:
        way_out = 'write a plan, and ask for its approval: bencium-gates next "<title>"'
    else:
        way_out = "when the plan is agreed: bencium-gates phase build"
    way_out += "\nuntil then, unstage these files; documents and _prototype/ can be committed"
    headline = f"source cannot change in the {phase} phase"
    return [
        Finding("plan/phase", headline, path, "added" if not old else "changed" if new else "deleted", way_out)
        for path, (old, new) in change.deltas.items()
        if is_source(path, policy)
    ]
