"""No source changes while planning."""

from collections.abc import Iterator

from bencium_gates.core.finding import Finding, Occasion, Rule
from bencium_gates.core.fix import Fix, Help, ours
from bencium_gates.formats.paths import is_source
from bencium_gates.formats.plans import plan_slug
from bencium_gates.rules.hearing import Hearing, LocalState

_MEANWHILE = "until then, unstage these files; documents and _prototype/ can be committed"


def _check(hearing: Hearing) -> Iterator[Finding]:
    phase, plan = hearing.local or LocalState()
    if plan:
        fix = Fix("ask for the plan to be approved", ours("approve", plan_slug(plan)))
    elif hearing.policy.plan_required:
        fix = Fix("write a plan, and ask for its approval", ours("next", "<title>"))
    else:
        fix = Fix("when the plan is agreed", ours("phase", "build"))
    for path, (old, new) in hearing.change.deltas.items():
        if is_source(path, hearing.policy):
            fate = "added" if not old else "changed" if new else "deleted"
            headline = f"source cannot change in the {phase} phase"
            yield Finding(RULE, headline, path, fate, help=(fix, _MEANWHILE), edited_in=hearing.change)


def _advise(finding: Finding, occasion: Occasion) -> Help:
    return *finding.help, occasion.small_change


# Undoing the last commit by hand is still coding, so only `git revert` itself passes.
RULE = Rule("plan/phase", _check, _advise, revert="under way", is_local=True, approval_lifts=True)
