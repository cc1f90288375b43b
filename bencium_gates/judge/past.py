"""The history behind a change: which earlier commits it reverts, and the last policy that could be read."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

from bencium_gates.gates.reverts import fingerprint, not_exempt
from bencium_gates.harness.messages import reverted_commits, speaks_of_reverting
from bencium_gates.harness.paths import POLICY
from bencium_gates.harness.policy import read_policy
from bencium_gates.model import BadFile, Change, Deltas, Finding, Policy, Tree
from bencium_gates.repo import diffs, history
from bencium_gates.repo.history import Commit, Step
from bencium_gates.repo.repository import Repository

LOOKBACK_STEPS = 1000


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
        self._walked: dict[str, Commit] = {}
        self._walked_steps: dict[int, Commit] = {}

    def add(self, step: Step, deltas: Deltas) -> None:
        self._walked.update((commit.id, commit) for commit in step.brought_in)
        self._walked_steps[fingerprint(deltas)] = step.commit

    @cached_property
    def _ancestors(self) -> dict[str, Commit]:
        return history.commits(self._base) if self._base else {}

    @cached_property
    def _recent_steps(self) -> dict[int, Commit]:
        recent = (
            history.commits("--first-parent", f"-{LOOKBACK_STEPS}", self._base, ordered=False) if self._base else {}
        )
        line = [commit for commit in recent.values() if commit.parents]
        made = diffs.stream(history.tree_pairs(self._repo, line))
        return {fingerprint(deltas): commit for commit, deltas in zip(line, made, strict=True)}

    def _named(self, names: Sequence[str]) -> list[Commit]:
        """Only ancestors: anyone can make a stray commit whose inverse is the change they want."""
        ids = filter(None, map(self._repo.find, dict.fromkeys(names)))
        return list(filter(None, (self._walked.get(found) or self._ancestors.get(found) for found in ids)))

    def without_reverted(
        self, found: list[Finding], change: Change, policy: Policy, reverting: str | None = None
    ) -> list[Finding]:
        named = self._named([*filter(None, [reverting]), *(n for m in change.messages for n in reverted_commits(m))])
        key = fingerprint(change.deltas, inverted=True)
        inverse = self._walked_steps.get(key) or self._recent_steps.get(key)
        commits = {commit.id: commit for commit in (*named, inverse) if commit and commit.parents}
        if not commits:
            return found
        reverted = [self._repo.change(commit.parent, commit.id).deltas for commit in commits.values()]
        declared = bool(named) or any(map(speaks_of_reverting, change.messages))
        # Undoing the last commit by hand is still coding, so only `git revert` itself passes in the plan phase.
        kept = not_exempt(found, change, policy, reverted, declared)
        return [finding for finding in found if finding in kept or (finding.rule == "plan/phase" and not reverting)]
