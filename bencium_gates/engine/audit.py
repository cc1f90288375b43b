"""An audit: the ranges that it was asked for, and what it found in them."""

from collections.abc import Sequence
from functools import partial

from bencium_gates.core.change import Change
from bencium_gates.core.errors import GateError
from bencium_gates.core.finding import Finding, Occasion, refuses
from bencium_gates.core.fix import Fix, ours
from bencium_gates.core.policy import Policy
from bencium_gates.engine.excuses import OWN_HISTORY, REQUEST, Grounds, excused
from bencium_gates.engine.forecast import Forecast
from bencium_gates.engine.judge import Judge, OnStep
from bencium_gates.engine.past import Past
from bencium_gates.engine.pulls import reviewed
from bencium_gates.engine.requests import asked_for
from bencium_gates.formats.paths import POLICY
from bencium_gates.git import history
from bencium_gates.git.history import Step
from bencium_gates.git.repository import Repository
from bencium_gates.receipts.pull_request import PullFacts
from bencium_gates.receipts.request import Request
from bencium_gates.receipts.trust import Trust
from bencium_gates.rules.hearing import Hearing
from bencium_gates.rules.policy import valid_policy


class Audit:
    def __init__(self, repo: Repository, outside_signers: bytes | None = None, before_push: bool = False) -> None:
        self.repo, self._judge, self._before_push = repo, Judge(repo, outside_signers), before_push
        self.findings: list[Finding] = []  # the excused ones too
        self.notes, self.pulls, self.trust_at = self._judge.notes, self._judge.pulls, self._judge.trust_at
        self.ranges: list[str] = []
        self.commits = 0
        self.heard: list[Hearing] = []  # each branch, as one change
        self.pull_request: PullFacts | None = None  # that the branch is, if the forge has told of it

    @property
    def passed(self) -> bool:
        return not refuses(self.findings)

    def trusts_of_a_waiver(self) -> list[Trust]:
        """Besides today's, a waiver must satisfy a branch's target, and the policy and keys before a change to them."""
        guarding = {f.commit for f in self.findings if f.blocks and f.rule.guards_policy and not self.heard}
        targets = [hearing.trust._replace(at=None) for hearing in self.heard]
        return [*targets, *(self.trust_at(self.repo.find(f"{commit}^")) for commit in guarding)]

    def line(self, base: str | None, tip: str, on_step: OnStep = lambda *_: None) -> None:
        """`base..tip`, or all of history when there is no base."""
        found = history.complete(self.repo, f"{base}..{tip}" if base else tip)
        steps = history.steps(found, tip)
        if base and base != (steps[0].commit.parent if steps else tip):
            self.branch(base, tip)
            return
        self.ranges.append(f"{base[:12]}..{tip[:12]}" if base else tip[:12])
        self.commits += len(found)
        trust, past = self._judge.trust_at(base), Past(self.repo, base)
        for finding in self._judge.walk(steps, trust, past, self._before_since(steps, tip), on_step=on_step):
            self.findings.append(finding.advised(_occasion(str(finding.commit)[:12], is_step=True)))

    def branch(self, target: str, tip: str, *, is_pull_request: bool = True, is_from_fork: bool = False) -> None:
        """`target...tip`: everything since the merge base as one change, under the target's policy.

        Any other branch may be a release, or stacked, or meant for a fork's parent. Its own history is enough.
        """
        found = history.complete(self.repo, f"{target}..{tip}")
        base = history.fork_point(target, tip)
        self.ranges.append(span := f"{target[:12]}...{tip[:12]}")
        self.commits += len(found)
        if not found:
            return
        judge, past, made = self._judge, Past(self.repo, base), list(reversed(found.values()))
        trust = judge.trust_at(target)._replace(at=made[-1].time)
        change = judge.as_one(base, made, onto=target)
        trust = trust.with_fork(change) if is_from_fork else trust
        self.heard.append(hearing := Hearing(change, trust))
        findings = judge.hear(
            hearing, past, {**self._while_unfinished(hearing.change), **reviewed(self.pull_request, trust)}
        )
        findings = [f._replace(commit=tip).advised(_occasion(span, is_step=False)) for f in findings]
        if refuses(findings) and judge.passes_alone(found, tip, self._trust_of_line(trust, base, tip), past):
            findings = _behind(findings) if is_pull_request else _only_warning(findings)
        elif not any(finding.needs_a_yes for finding in findings):
            findings += self._foreseen(Forecast(judge, target, base, made, trust, past))
        self.findings += findings

    def _foreseen(self, forecast: Forecast) -> list[Finding]:
        """A review holds however the branch is merged."""
        return [f for f in excused(forecast.warnings(), reviewed(self.pull_request, forecast.trust)) if f.stands]

    def _while_unfinished(self, change: Change) -> Grounds:
        """A branch that waits for a yes must be pushed before anyone can review it."""
        return {REQUEST: partial(asked_for, Request.added(change))} if self._before_push else {}

    def _trust_of_line(self, targets: Trust, base: str, tip: str) -> Trust:
        """A maintenance branch from before the adoption can still be pushed."""
        is_ungated = self._before_push and not any(self.repo.tree(end).has(POLICY) for end in (base, tip))
        return Trust(Policy(), b"") if is_ungated else targets

    def _before_since(self, steps: Sequence[Step], tip: str) -> int:
        """How many of the first steps lie at or before `audit.since`."""
        since = self._since(tip)
        for number, step in enumerate(steps if since else ()):
            if any(commit.id == since for commit in step.brought_in):
                return number + (step.commit.id == since)
        return 0

    def _since(self, tip: str) -> str | None:
        policy = valid_policy(self.repo.tree(tip))
        if policy is None or policy.since is None:
            return None
        since = self.repo.find(policy.since)
        if since is None and history.is_shallow():
            raise history.too_shallow()
        if since is None or history.merge_base(since, tip) != since:
            fix = Fix("name a commit of the default branch, stage that, then", ours("waive", "<why>"))
            raise GateError(f"audit.since names {policy.since}, which is not in this history", fix, path=POLICY)
        return since


def _occasion(revisions: str, is_step: bool) -> Occasion:
    return Occasion(ours("waive", "--for", revisions, "<why>"), is_committed=True, is_step=is_step)


def _behind(findings: list[Finding]) -> list[Finding]:
    first = "the branch passes on its own history, so first merge the default branch into it, or rebase it; then"
    return [finding._replace(help=(first, *finding.help)) for finding in findings]


def _only_warning(findings: list[Finding]) -> list[Finding]:
    lead = "a pull request to the default branch would be refused"
    warned = excused(_behind(findings), {OWN_HISTORY: lambda shown: shown})
    return [f._replace(headline=f"{lead}: {f.headline}") if f.excuse == OWN_HISTORY else f for f in warned]
