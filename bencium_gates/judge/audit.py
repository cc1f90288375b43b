"""An audit: the ranges that it was asked for, and what it found in them."""

from __future__ import annotations

from collections.abc import Sequence

from bencium_gates.harness.paths import POLICY
from bencium_gates.judge.commits import Commits, Watcher
from bencium_gates.judge.forecast import Forecast
from bencium_gates.judge.past import Past, valid_policy
from bencium_gates.model import Finding, GateError
from bencium_gates.repo import history
from bencium_gates.repo.history import Step
from bencium_gates.repo.repository import Repository


class Audit:
    def __init__(self, repo: Repository, outside_signers: bytes | None = None, before_push: bool = False) -> None:
        self.repo, self._judge, self._before_push = repo, Commits(repo, outside_signers), before_push
        self.findings: list[Finding] = []
        self.notes = self._judge.notes
        self.ranges: list[str] = []
        self.commits = 0

    @property
    def passed(self) -> bool:
        return not any(finding.blocks for finding in self.findings)

    def line(self, base: str | None, tip: str, watcher: Watcher | None = None) -> None:
        """`base..tip`, or all of history when there is no base."""
        found = history.complete(self.repo, f"{base}..{tip}" if base else tip)
        steps = history.steps(found, tip)
        if base and base != tip and (not steps or steps[0].commit.parent != base):
            self.branch(base, tip)
            return
        self.ranges.append(f"{base[:12]}..{tip[:12]}" if base else tip[:12])
        self.commits += len(found)
        trust, past = self._judge.trust_at(base), Past(self.repo, base)
        for finding in self._judge.walk(steps, trust, past, self._excused(steps, tip), watcher=watcher):
            self._report(finding, (finding.commit or tip)[:12])

    def branch(self, target: str, tip: str) -> None:
        """`target...tip`: everything since the merge base as one change, under the target's policy."""
        found = history.complete(self.repo, f"{target}..{tip}")
        base = history.merge_base(target, tip)
        if base is None:
            raise history.too_shallow() if history.is_shallow() else GateError(f"{target} and {tip} share no history")
        self.ranges.append(span := f"{target[:12]}...{tip[:12]}")
        self.commits += len(found)
        if not found:
            return
        trust, past, made = self._judge.trust_at(target), Past(self.repo, base), list(reversed(found.values()))
        trust.at = made[-1].time
        findings = self._judge.judge(self._judge.as_one(base, made, onto=target), trust, past)
        is_refused = any(finding.blocks for finding in findings)
        # A push does not say where its branch will land: it may be stacked on another, or meant for a fork's parent.
        is_honest = is_refused and self._before_push and self._judge.passes_stepwise(found, tip, trust, past)
        for finding in findings:
            finding.commit = tip
            if is_honest:
                finding.severity = "warning"
                finding.headline = f"a pull request to the default branch would be refused: {finding.headline}"
            self._report(finding, span)
        if not is_refused:
            self.findings += Forecast(self._judge, target, base, made, trust, past).warnings()

    def _excused(self, steps: Sequence[Step], tip: str) -> int:
        """How many of the first steps lie at or before `audit.since`."""
        policy = valid_policy(self.repo.tree(tip))
        if policy is None or policy.since is None:
            return 0
        since = self.repo.find(policy.since)
        if since is None and history.is_shallow():
            raise history.too_shallow()
        if since is None or history.merge_base(since, tip) != since:
            way_out = 'name a commit of the default branch, stage that, then: bencium-gates waive "<why>"'
            raise GateError(f"audit.since names {policy.since}, which is not in this history", way_out, POLICY)
        for number, step in enumerate(steps):
            if any(commit.id == since for commit in step.brought_in):
                return number + (step.commit.id == since)
        return 0

    def _report(self, finding: Finding, revision: str) -> None:
        """Turn advice for a staged change into advice for one already made."""
        waive, is_step = f"bencium-gates waive --for {revision} ", "..." not in revision
        acknowledge = f'{waive}"<why>"'
        if "bencium-gates waive " in finding.help:
            finding.help = finding.help.replace("bencium-gates waive ", waive)
            if finding.cured is None and is_step:
                finding.help = (
                    f"git revert it if it was a mistake; either way, a person must acknowledge it: {acknowledge}"
                )
        elif finding.rule == "plan/unapproved":
            finding.help += (
                "\nan approval that comes afterwards records these files as already changed, and clears this"
            )
        elif finding.rule == "decision/invalid" and not finding.path:
            finding.help = f"reword the commit, or if it is already shared: {acknowledge}"
        elif finding.rule == "acceptance/unproved" and is_step:
            finding.help += f"\nif the row does not hold, a person must acknowledge the tick: {acknowledge}"
        self.findings.append(finding)
