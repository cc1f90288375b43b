"""Turns steps into changes, each beside the policy and the keys that stood before it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from bencium_gates.evidence.trust import Trust, signers_of
from bencium_gates.harness.paths import POLICY, SIGNERS
from bencium_gates.judge.past import valid_policy
from bencium_gates.model import Change
from bencium_gates.repo import diffs, history
from bencium_gates.repo.history import Step
from bencium_gates.repo.objects import GitTree
from bencium_gates.repo.repository import Repository


def replay(
    repo: Repository, steps: Sequence[Step], first: Trust, fixed_signers: bool = False, is_nested: bool = False
) -> Iterator[tuple[Step, Change, Trust]]:
    policy, signers = first.policy, first.signers
    pairs = history.tree_pairs(repo, [step.commit for step in steps])
    # A walk within a walk shares one git process, so that their number stays fixed.
    made = (repo.objects.diff(*pair) for pair in pairs) if is_nested else diffs.stream(pairs)
    for step, (old, new), deltas in zip(steps, pairs, made, strict=True):
        messages = [commit.message for commit in step.brought_in]
        # Laying a step over its own tree changes nothing, but finds its files without reading any folder.
        change = Change(GitTree(repo.objects, old), GitTree(repo.objects, new, deltas), deltas, messages)
        yield step, change, Trust(policy, signers, step.commit.time)
        if POLICY in deltas:
            policy = valid_policy(change.new) or policy
        if SIGNERS in deltas and not fixed_signers:
            signers = signers_of(change.new)
