"""All that can excuse a finding, in the order in which it is tried."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from itertools import chain

from bencium_gates import rules
from bencium_gates.core.finding import Excuse, Finding
from bencium_gates.core.tree import Tree
from bencium_gates.formats.changing_tests import lets_change
from bencium_gates.git.repository import Repository
from bencium_gates.receipts.approval import Approval
from bencium_gates.receipts.permission import permit
from bencium_gates.receipts.waiver import Waiver
from bencium_gates.rules.approvals import covering
from bencium_gates.rules.hearing import Hearing

EXCUSES = (
    BEFORE_SINCE := Excuse("audit.since"),  # the step lies at or before it
    DISABLED := Excuse("disable"),  # the policy lists the rule there
    NO_POLICY := Excuse("no policy", "warning"),  # the project has not adopted us
    APPROVAL := Excuse("approval"),  # of this very edit, by `approve --staged`
    WAIVER := Excuse("waiver", "waived"),  # one in the change itself
    PLAN := Excuse("plan", "waived"),  # an approved one lists the test under `## Tests that change`
    REVERT := Excuse("revert"),  # the change restores the path exactly
    BRANCH := Excuse("branch"),  # in a hook: the branch as a whole has no such finding
    MERGE := Excuse("merge"),  # a merge brought it in from a line that passes on its own history
    PULL_REQUEST := Excuse("pull request"),  # the ledger says what a squash or rebase was made on, and it passes there
    APPROVING_REVIEW := Excuse("approving review"),  # of the pull request, in place of a plan
    REVIEW := Excuse("review", "waived"),  # an approving one, with a `Waive:` line
    LATER_WAIVER := Excuse("later waiver", "waived"),
    CURE := Excuse("cure"),  # a later step put it right
    OWN_HISTORY := Excuse("own history", "warning"),  # a branch that is no pull request passes where it was made
    REQUEST := Excuse("request", "warning", is_for_now=True),  # off the default branch, and never in the audit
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
    found = rules.check(hearing, concerns)
    return found and excused(found, {**common_grounds(hearing), **grounds})


def common_grounds(hearing: Hearing) -> Grounds:
    policy = hearing.policy
    return {
        DISABLED: lambda shown: (f for f in shown if f.rule.id in policy.disable),
        NO_POLICY: lambda shown: (
            f for f in shown if f.rule.guards_bar and not (policy.exists or f.rule.guards_policy)
        ),
        APPROVAL: partial(_approved, hearing),
        WAIVER: partial(_waived, hearing),
        PLAN: partial(_planned, hearing),
    }


def _small_approvals(hearing: Hearing) -> list[Approval]:
    return [one for one in Approval.added(hearing.change) if not one.facts["plan"] and hearing.counts(one)]


def _approved(hearing: Hearing, shown: list[Finding]) -> Iterator[Finding]:
    return (f for f in shown if f.rule.approval_lifts and permit(hearing.once(_small_approvals), f))


def _waived(hearing: Hearing, shown: list[Finding]) -> Iterator[Finding]:
    waivers = list(filter(hearing.counts, Waiver.added(hearing.change)))
    # A yes to removing or skipping a test is also a yes to its failing.
    tests = [test for waiver in waivers for test in waiver.tests]
    for finding in shown:
        is_named = finding.rule.plan_lifts == "however approved" and lets_change(tests, finding.path, finding.tests)
        if is_named or (waivers and permit([*waivers, *hearing.once(_small_approvals)], finding)):
            yield finding


def _planned(hearing: Hearing, shown: list[Finding]) -> Iterator[Finding]:
    liftable = [finding for finding in shown if finding.rule.plan_lifts]
    approvals = list(covering(hearing)) if liftable else []
    for finding in liftable:
        enough = (one for one in approvals if finding.rule.plan_lifts == "however approved" or not one.is_relayed)
        if lets_change(chain.from_iterable(one.changing_tests for one in enough), finding.path, finding.tests):
            yield finding


def requested(repo: Repository, tree: Tree) -> Grounds:
    """For whatever judges unfinished work in `tree`."""

    def asked(shown: list[Finding]) -> Iterator[Finding]:
        from bencium_gates.engine.requests import asked_for, open_requests  # which a commit that passes never needs

        return asked_for(open_requests(repo, tree), (finding for finding in shown if finding.blocks))

    return {REQUEST: asked}
