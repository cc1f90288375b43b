"""Turns steps into changes, each under the policy and the keys that stood before it."""

from collections.abc import Iterator, Sequence
from itertools import starmap

from bencium_gates.core.change import Change
from bencium_gates.formats.paths import POLICY, SIGNERS
from bencium_gates.git import diffs, history
from bencium_gates.git.history import Step
from bencium_gates.git.objects import GitTree
from bencium_gates.git.repository import Repository
from bencium_gates.receipts.trust import Trust, signers_of
from bencium_gates.rules.hearing import Hearing
from bencium_gates.rules.policy import valid_policy


def hearings(
    repo: Repository, steps: Sequence[Step], first: Trust, fixed_signers: bool = False, is_nested: bool = False
) -> Iterator[tuple[Step, Hearing]]:
    policy, signers, new = first.policy, first.signers, repo.tree(None)
    pairs = history.tree_pairs(repo, [step.commit for step in steps])
    # A walk within a walk shares one git process, so that their number stays fixed.
    made = starmap(repo.objects.diff, pairs) if is_nested else diffs.stream(pairs)
    for step, (old_id, new_id), deltas in zip(steps, pairs, made, strict=True):
        old = new if new.id == old_id else GitTree(repo.objects, old_id)
        # Laying a step over its own tree changes nothing, but finds its files without reading any folder.
        new = GitTree(repo.objects, new_id, deltas)
        new.inherit(old, deltas)
        change = Change(old, new, deltas, [commit.message for commit in step.brought_in])
        yield step, Hearing(change, Trust(policy, signers, step.commit.time, first.from_forks))
        if POLICY in deltas:
            policy = valid_policy(new) or policy
        if SIGNERS in deltas and not fixed_signers:
            signers = signers_of(new)
