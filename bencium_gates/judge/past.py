"""The history behind a change: which earlier commits it reverts, and the last policy that could be read."""

from __future__ import annotations

from collections import ChainMap
from collections.abc import Sequence
from functools import cache

from bencium_gates.evidence.trust import Trust
from bencium_gates.gates.reverts import fingerprint, not_exempt
from bencium_gates.harness.messages import reverted_commits, speaks_of_reverting
from bencium_gates.harness.paths import POLICY
from bencium_gates.harness.policy import read_policy
from bencium_gates.judge.change import all_findings, settle
from bencium_gates.model import BadFile, Change, Deltas, Finding, Policy, Tree
from bencium_gates.repo import diffs, history
from bencium_gates.repo.history import Commit, Step
from bencium_gates.repo.repository import Repository

LOOKBACK_STEPS = 1000
_UNRESTORABLE = ("", "")  # an entry that no tree holds


def valid_policy(tree: Tree) -> Policy | None:
    try:
        policy = read_policy(tree)
    except BadFile:
        return None
    return policy if policy.exists else None


def last_valid_policy(repo: Repository, commit: str | None) -> Policy:
    """Breaking or deleting the policy must not switch it off."""
    if commit is None:
        return Policy()
    current = valid_policy(repo.tree(commit))
    earlier = (
        () if current else (valid_policy(repo.tree(c)) for c in history.touching(commit, POLICY, "--first-parent"))
    )
    return current or next(filter(None, earlier), Policy())


class Past:
    """Everything up to `base`, and the steps that a walk adds. History is read only when a change has findings."""

    def __init__(self, repo: Repository, base: str | None) -> None:
        self._repo, self._base = repo, base
        self._walked: ChainMap[str, Step] = ChainMap()  # by the id of each commit that a step brought in
        self._walked_steps: ChainMap[int, Commit] = ChainMap()
        self._ancestors, self._recent_steps = cache(self._read_ancestors), cache(self._read_recent_steps)

    def fork(self) -> Past:
        """For a walk that is only a trial."""
        other = Past(self._repo, self._base)
        other._walked, other._walked_steps = self._walked.new_child(), self._walked_steps.new_child()
        other._ancestors, other._recent_steps = self._ancestors, self._recent_steps
        return other

    def add(self, step: Step, deltas: Deltas) -> None:
        self._walked.update((commit.id, step) for commit in step.brought_in)
        self._walked_steps[fingerprint(deltas)] = step.commit

    def _read_ancestors(self) -> dict[str, Step]:
        steps = history.steps(history.commits(self._base), self._base) if self._base else []
        return {commit.id: step for step in steps for commit in step.brought_in}

    def _read_recent_steps(self) -> dict[int, Commit]:
        line = [commit for commit in history.recent(self._base, LOOKBACK_STEPS) if commit.parents]
        made = diffs.stream(history.tree_pairs(self._repo, line))
        return {fingerprint(deltas): commit for commit, deltas in zip(line, made, strict=True)}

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
        before = history.steps(side, parent) if parent in side else []
        if parent and before:
            half_way = self._repo.change(before[0].commit.parent, parent)
            half_way.messages = [commit.message for earlier in before for commit in earlier.brought_in]
            refused = {f.path for f in settle(all_findings(half_way, trust), half_way, trust, list) if f.blocks}
            deltas |= {path: (_UNRESTORABLE, deltas[path][1]) for path in refused & deltas.keys()}
        return deltas

    def without_reverted(
        self, found: list[Finding], change: Change, trust: Trust, reverting: Sequence[str] = ()
    ) -> list[Finding]:
        """`reverting` is what a `git revert` under way may be undoing."""
        reverted = self._named(
            [*reverting, *(name for text in change.messages for name in reverted_commits(text))], trust
        )
        declared = bool(reverted) or any(map(speaks_of_reverting, change.messages))
        key = fingerprint(change.deltas, inverted=True)
        inverse = self._walked_steps.get(key) or self._recent_steps().get(key)
        if inverse and inverse.parents:
            reverted[inverse.id] = self._repo.change(inverse.parent, inverse.id).deltas
        if not reverted:
            return found
        kept = set(not_exempt(found, change, trust.policy, list(reverted.values()), declared))
        # Undoing the last commit by hand is still coding, so only `git revert` itself passes in the plan phase.
        return [finding for finding in found if finding in kept or (finding.rule == "plan/phase" and not reverting)]
