"""The history behind a change: which earlier commits it reverts, and the last policy that could be read."""

from collections import ChainMap
from collections.abc import Sequence
from functools import cache

from bencium_gates.core.finding import Finding
from bencium_gates.core.policy import Policy
from bencium_gates.core.tree import Deltas
from bencium_gates.engine.excuses import judge
from bencium_gates.engine.reverts import UNRESTORABLE, Revert, fingerprint
from bencium_gates.formats.messages import reverted_commits, reverted_subjects, speaks_of_reverting
from bencium_gates.formats.paths import POLICY
from bencium_gates.git import diffs, history
from bencium_gates.git.history import Commit, Step
from bencium_gates.git.repository import Repository
from bencium_gates.receipts.trust import Trust
from bencium_gates.rules import OF_A_COMMIT
from bencium_gates.rules.hearing import Hearing
from bencium_gates.rules.policy import valid_policy

LOOKBACK_STEPS = 1000


def last_valid_policy(repo: Repository, commit: str | None) -> Policy:
    """Breaking or deleting the policy must not switch it off."""
    if commit is None:
        return Policy()
    if current := valid_policy(repo.tree(commit)):
        return current
    earlier = map(repo.tree, history.touching(commit, POLICY, "--first-parent"))
    return next(filter(None, map(valid_policy, earlier)), Policy())


class Past:
    """Everything up to `base`, and the steps that a walk adds. History is read only when a change has findings."""

    def __init__(self, repo: Repository, base: str | None) -> None:
        self._repo, self._base = repo, base
        self._walked: ChainMap[str, Step] = ChainMap()  # by the id of each commit that a step brought in
        self._walked_steps: ChainMap[int, Commit] = ChainMap()
        self._ancestors, self._recent_steps = cache(self._read_ancestors), cache(self._read_recent_steps)

    def fork(self) -> "Past":
        """For a walk that is only tried."""
        other = Past(self._repo, self._base)
        other._walked, other._walked_steps = self._walked.new_child(), self._walked_steps.new_child()
        other._ancestors, other._recent_steps = self._ancestors, self._recent_steps
        return other

    def add(self, step: Step, deltas: Deltas) -> None:
        for commit in step.brought_in:
            self._walked[commit.id] = step
        self._walked_steps[fingerprint(deltas)] = step.commit

    def exempt(self, hearing: Hearing, findings: list[Finding], reverting: Sequence[str] = ()) -> list[Finding]:
        """Those that the revert rule excuses. `reverting` is what a `git revert` under way may be undoing."""
        change = hearing.change
        names = [*reverting, *(name for message in change.messages for name in reverted_commits(message))]
        reverted = self._named(names, hearing.trust)
        if names and not reverted:  # a rebase has given the commit another id
            reverted = self._named(self._titled(change.messages), hearing.trust)
        is_declared = bool(reverted) or any(map(speaks_of_reverting, change.messages))
        key = fingerprint(change.deltas, inverted=True)
        inverse = self._walked_steps.get(key) or self._recent_steps().get(key)
        if inverse and inverse.parents:
            reverted[inverse.id] = self._repo.change(inverse.parent, inverse.id).deltas
        return Revert(change, hearing.policy, list(reverted.values()), is_declared, bool(reverting)).exempt(findings)

    def _read_ancestors(self) -> dict[str, Step]:
        steps = history.steps(history.commits(self._base), self._base) if self._base else []
        return {commit.id: step for step in steps for commit in step.brought_in}

    def _read_recent_steps(self) -> dict[int, Commit]:
        line = [commit for commit in history.recent(self._base, LOOKBACK_STEPS) if commit.parents]
        made = diffs.stream(history.tree_pairs(self._repo, line))
        return {fingerprint(deltas): commit for commit, deltas in zip(line, made, strict=True)}

    def _titled(self, messages: Sequence[str]) -> list[str]:
        """The newest recent commit with each subject that these say they revert."""
        known = [
            *reversed(history.recent(self._base, LOOKBACK_STEPS)),
            *(step.commit for step in self._walked.values()),
        ]
        by_subject = {commit.subject: commit.id for commit in known}
        subjects = (subject for message in messages for subject in reverted_subjects(message))
        return [by_subject[subject] for subject in subjects if subject in by_subject]

    def _named(self, names: Sequence[str], trust: Trust) -> dict[str, Deltas]:
        """Only ancestors: anyone can make a stray commit whose inverse is the change they want."""
        named = {}
        for commit_id in filter(None, map(self._repo.find, dict.fromkeys(names))):
            step = self._walked.get(commit_id) or self._ancestors().get(commit_id)
            if step and step.commit.parents:
                named[commit_id] = self._restorable(commit_id, step, trust)
        return named

    def _restorable(self, commit_id: str, step: Step, trust: Trust) -> Deltas:
        """What a commit did. A merged branch was judged only as a whole, so its half-way states must pass now."""
        side = {commit.id: commit for commit in step.brought_in}
        parent = side[commit_id].parent
        deltas = self._repo.change(parent, commit_id).deltas if parent else {}
        refused = self._refused_after(history.steps(side, parent), trust) if parent in side else set()
        return deltas | {path: (UNRESTORABLE, deltas[path][1]) for path in refused & deltas.keys()}

    def _refused_after(self, steps: list[Step], trust: Trust) -> set[str]:
        half_way = self._repo.change(steps[0].commit.parent, steps[-1].commit.id)
        half_way.messages = [commit.message for step in steps for commit in step.brought_in]
        return {finding.path for finding in judge(Hearing(half_way, trust), OF_A_COMMIT, {}) if finding.blocks}
