"""All that can excuse a finding, in the order in which it is tried."""

from collections.abc import Callable, Iterable, Mapping

from bencium_gates import rules
from bencium_gates.core.finding import Excuse, Finding
from bencium_gates.receipts.waiver import Waiver
from bencium_gates.rules.hearing import Hearing

EXCUSES = (
    BEFORE_SINCE := Excuse("audit.since"),  # the step lies at or before it
    DISABLED := Excuse("disable"),  # the policy lists the rule there
    NO_POLICY := Excuse("no policy", "warning"),  # the project has not adopted us
    WAIVER := Excuse("waiver", "waived"),  # one in the change itself
    REVERT := Excuse("revert"),  # the change restores the path exactly
    BRANCH := Excuse("branch"),  # in a hook: the branch as a whole has no such finding
    PULL := Excuse("pull"),  # the merge of a `git pull` brought it in, in steps that pass
    LATER_WAIVER := Excuse("later waiver", "waived"),
    CURE := Excuse("cure"),  # a later step put it right
    STEPWISE := Excuse("passes step by step", "warning"),  # before a push, which does not say where it will land
)

# A ground is given the findings that are still shown, and answers with those that its excuse covers.
Grounds = Mapping[Excuse, Callable[[list[Finding]], Iterable[Finding]]]


def excused(findings: list[Finding], grounds: Grounds) -> list[Finding]:
    """The same findings, each marked with what excuses it. One that only warns can still be excused outright."""
    for excuse in EXCUSES:
        if excuse in grounds and any(finding.stands for finding in findings):
            covered = set(grounds[excuse]([finding for finding in findings if finding.label]))
            findings = [_marked(f, excuse) if f.stands and f in covered else f for f in findings]
    return findings


def _marked(finding: Finding, excuse: Excuse) -> Finding:
    return finding._replace(excuse=excuse, severity="warning" if excuse.shows_as == "warning" else finding.severity)


def judge(hearing: Hearing, concerns: rules.Concerns, grounds: Grounds) -> list[Finding]:
    """Hooks, pre-push and CI all pass their changes through here. They differ only in the grounds that they add."""
    found, policy = rules.check(hearing, concerns), hearing.policy

    def waived(shown: list[Finding]) -> Iterable[Finding]:
        waivers = filter(hearing.counts, Waiver.added(hearing.change))
        return (finding for waiver in waivers for finding in shown if waiver.lifts(finding))

    everywhere: Grounds = {
        DISABLED: lambda shown: (f for f in shown if f.rule.id in policy.disable),
        NO_POLICY: lambda shown: (
            f for f in shown if f.rule.guards_bar and not (policy.exists or f.rule.guards_policy)
        ),
        WAIVER: waived,
    }
    return found and excused(found, {**everywhere, **grounds})
