"""Judges commits that are already made: a branch as one change, or a first-parent line step by step."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from bencium_gates.evidence.trust import Trust, signers_of
from bencium_gates.harness.messages import citations, reverted_commits, speaks_of_reverting
from bencium_gates.harness.paths import POLICY, SIGNERS
from bencium_gates.judge.change import POLICY_CHANGED, content_findings, decision_findings, settle
from bencium_gates.judge.cures import Aftermath
from bencium_gates.judge.past import Past, last_valid_policy, valid_policy
from bencium_gates.judge.replay import replay
from bencium_gates.model import Change, Finding, GateError
from bencium_gates.repo import history
from bencium_gates.repo.history import Commit, Step
from bencium_gates.repo.objects import GitTree
from bencium_gates.repo.repository import Repository

_SQUASH_ATTEMPTS = 12


class Audit:
    def __init__(self, repo: Repository, outside_signers: bytes | None = None) -> None:
        self.repo, self._outside_signers = repo, outside_signers
        self.findings: list[Finding] = []
        self.notes: dict[str, None] = {}
        self.ranges: list[str] = []
        self.commits = 0

    @property
    def passed(self) -> bool:
        return not any(finding.blocks for finding in self.findings)

    def line(self, base: str | None, tip: str) -> None:
        """`base..tip`, or all of history when there is no base."""
        found = history.complete(self.repo, f"{base}..{tip}" if base else tip)
        steps = history.steps(found, tip)
        if base and base != tip and (not steps or steps[0].commit.parent != base):
            self.branch(base, tip)
            return
        self.ranges.append(f"{base[:12]}..{tip[:12]}" if base else tip[:12])
        self.commits += len(found)
        self.findings += self._walk(steps, tip, self._trust_at(base), Past(self.repo, base))

    def branch(self, target: str, tip: str) -> None:
        """`target...tip`: everything since the merge base as one change, under the target's policy."""
        found = history.complete(self.repo, f"{target}..{tip}")
        base = history.merge_base(target, tip)
        if base is None:
            raise history.too_shallow() if history.is_shallow() else GateError(f"{target} and {tip} share no history")
        span = f"{target[:12]}...{tip[:12]}"
        self.ranges.append(span)
        self.commits += len(found)
        if not found:
            return
        trust, past, made = self._trust_at(target), Past(self.repo, base), list(reversed(found.values()))
        trust.at = made[-1].time
        findings = self._as_one(base, made, trust, past, onto=target)
        self.findings += [_attributed(finding, tip, span) for finding in findings]
        if not any(finding.blocks for finding in findings):
            self._warn_of_title_only_squash(base, made, trust, past, target)
            self._warn_of_rebase(made, trust, past)

    def _trust_at(self, commit: str | None) -> Trust:
        signers = self._outside_signers or signers_of(self.repo.tree(commit))
        return Trust(last_valid_policy(self.repo, commit), signers)

    def _judge(self, change: Change, trust: Trust, past: Past) -> list[Finding]:
        found = content_findings(change, trust) + decision_findings(change, trust.policy)
        found = settle(found, change, trust, partial(past.without_reverted, change=change, policy=trust.policy))
        self.notes.update(dict.fromkeys([*change.notes, *map(str, change.faults)]))
        return found

    def _as_one(
        self,
        base: str | None,
        made: Sequence[Commit],
        trust: Trust,
        past: Past,
        onto: str | None = None,
        messages: bool = True,
    ) -> list[Finding]:
        change = self.repo.change(base, made[-1].id)
        change.messages = [commit.message for commit in made if messages]
        if onto and onto != base:
            change.onto = target = self.repo.tree(onto)
            change.result = GitTree(self.repo.objects, target.id, change.deltas)
        return self._judge(change, trust, past)

    def _walk(self, steps: Sequence[Step], tip: str, first: Trust, past: Past) -> list[Finding]:
        aftermath = Aftermath(self.repo, first)
        excused = self._excused(steps, tip)
        for number, (step, change, trust) in enumerate(replay(self.repo, steps, first, bool(self._outside_signers))):
            found = []
            if step.commit.parents and (number >= excused or POLICY in change.deltas or SIGNERS in change.deltas):
                found = [f for f in self._judge(change, trust, past) if number >= excused or f.rule == POLICY_CHANGED]
            aftermath.add(
                change, trust, [_attributed(finding, step.commit.id, step.commit.id[:12]) for finding in found]
            )
            past.add(step, change.deltas)
        return aftermath.standing(self.repo.tree(tip))

    def _excused(self, steps: Sequence[Step], tip: str) -> int:
        """How many of the first steps lie at or before `audit.since`."""
        policy = valid_policy(self.repo.tree(tip))
        if policy is None or policy.since is None:
            return 0
        since = self.repo.find(policy.since)
        if since is None and history.is_shallow():
            raise history.too_shallow()
        if since is None or history.merge_base(since, tip) != since:
            raise GateError(f"audit.since names {policy.since}, which is not in this history", path=POLICY)
        for number, step in enumerate(steps):
            if any(commit.id == since for commit in step.brought_in):
                return number + (step.commit.id == since)
        return 0

    def _warn_of_title_only_squash(self, base: str, made: list[Commit], trust: Trust, past: Past, target: str) -> None:
        if not any(read(c.message) for c in made for read in (citations, reverted_commits, speaks_of_reverting)):
            return
        change, aftermath = self.repo.change(base, made[-1].id), Aftermath(self.repo, trust)
        aftermath.add(change, trust, self._as_one(base, made, trust, past, onto=target, messages=False))
        for finding in aftermath.standing(self.repo.tree(made[-1].id)):
            if finding.blocks:
                way_out = f"keep the commit messages when merging, or put the record in the diff:\n{finding.help}"
                self._warn(finding, made[-1].id, "if it is squashed to its title alone", way_out)

    def _warn_of_rebase(self, made: list[Commit], trust: Trust, past: Past) -> None:
        """A rebase merge makes each commit a step of the default branch."""
        replayed = [commit for commit in made if len(commit.parents) == 1]
        if len(replayed) < 2:
            return
        found = self._walk([Step(commit, [commit]) for commit in replayed], made[-1].id, trust, past)
        advice: dict[str, str] = {}
        for finding in found:
            if finding.blocks and (commit := finding.commit):
                if commit not in advice:
                    advice[commit] = self._what_to_squash(replayed, commit, trust, past)
                self._warn(finding, commit, "if the branch is rebase-merged", advice[commit])

    def _what_to_squash(self, made: list[Commit], commit: str, trust: Trust, past: Past) -> str:
        at = [other.id for other in made].index(commit)
        windows = [(at - n, at) for n in range(1, at + 1)] + [(at, n) for n in range(at + 1, len(made))]
        first, last = 0, len(made) - 1
        for start, end in sorted(windows, key=lambda window: window[1] - window[0])[:_SQUASH_ATTEMPTS]:
            if not any(f.blocks for f in self._as_one(made[start].parent, made[start : end + 1], trust, past)):
                first, last = start, end
                break
        span = f"{made[first].id[:12]} to {made[last].id[:12]}"
        return f"merge or squash the whole branch, or squash the commits {span}: git rebase -i {made[first].id[:12]}^"

    def _warn(self, finding: Finding, commit: str, condition: str, way_out: str) -> None:
        finding.headline = f"{condition}, the default branch will be refused: {finding.headline}"
        finding.severity, finding.commit, finding.help = "warning", commit, way_out
        self.findings.append(finding)


def _attributed(finding: Finding, commit: str, revision: str) -> Finding:
    """Name the commit, and turn advice for a staged change into advice for one already made."""
    finding.commit = commit
    waive = f"bencium-gates waive --for {revision} "
    if "bencium-gates waive " in finding.help:
        finding.help = finding.help.replace("bencium-gates waive ", waive)
        # In a line of steps only a test or a row can be put back; for the rest, the commit stays what it was.
        if finding.cured is None and "..." not in revision:
            finding.help = (
                f'git revert it if it was a mistake; either way, a person must acknowledge it: {waive}"<why>"'
            )
    elif finding.rule == "plan/unapproved":
        finding.help += "\nan approval that comes afterwards records these files as already changed, and clears this"
    elif finding.rule == "decision/invalid" and not finding.path:
        finding.help = f'reword the commit, or if it is already shared: {waive}"<why>"'
    return finding
