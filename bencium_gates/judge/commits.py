"""Judges commits that are already made: several as one change, or a line of them step by step."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from bencium_gates.evidence.trust import Trust, signers_of
from bencium_gates.harness.messages import citations, is_pull_merge
from bencium_gates.harness.paths import POLICY, SIGNERS
from bencium_gates.judge.change import POLICY_CHANGED, all_findings, settle
from bencium_gates.judge.cures import Aftermath
from bencium_gates.judge.past import Past, last_valid_policy
from bencium_gates.judge.replay import replay
from bencium_gates.model import Change, Finding
from bencium_gates.repo import history
from bencium_gates.repo.history import Commit, Step
from bencium_gates.repo.repository import Repository

Watcher = Callable[[Step, Change, Trust], None]
_NESTED_PULLS = 50


class Commits:
    def __init__(self, repo: Repository, outside_signers: bytes | None) -> None:
        self.repo, self._outside_signers = repo, outside_signers
        self.notes: dict[str, None] = {}

    def trust_at(self, commit: str | None) -> Trust:
        signers = self._outside_signers or signers_of(self.repo.tree(commit))
        return Trust(last_valid_policy(self.repo, commit), signers)

    def judge(self, change: Change, trust: Trust, past: Past) -> list[Finding]:
        without_reverted = partial(past.without_reverted, change=change, trust=trust)
        found = settle(all_findings(change, trust), change, trust, without_reverted)
        self.notes.update(dict.fromkeys([*change.notes, *map(str, change.faults)]))
        return found

    def as_one(self, base: str | None, made: Sequence[Commit], onto: str | None = None) -> Change:
        change = self.repo.change(base, made[-1].id)
        change.messages = [commit.message for commit in made]
        if onto and onto != base:
            self.repo.land(change, onto)
        return change

    def walk(
        self,
        steps: Sequence[Step],
        first: Trust,
        past: Past,
        excused: int = 0,
        depth: int = 0,
        watcher: Watcher | None = None,
    ) -> list[Finding]:
        """What still stands after the last step. The first `excused` steps meet only the policy's own guard."""
        aftermath = Aftermath(self.repo, first)
        changes = replay(self.repo, steps, first, fixed_signers=bool(self._outside_signers), is_nested=depth > 0)
        for number, (step, change, trust) in enumerate(changes):
            if watcher:
                watcher(step, change, trust)
            found = []
            if step.commit.parents and (number >= excused or POLICY in change.deltas or SIGNERS in change.deltas):
                found = [f for f in self.judge(change, trust, past) if number >= excused or f.rule == POLICY_CHANGED]
            if any(finding.blocks for finding in found) and trust.policy.exists and depth < _NESTED_PULLS:
                found = self._not_merely_pulled(found, step, change, trust, past, depth)
            for finding in found:
                finding.commit = step.commit.id
            aftermath.add(change, trust, found)
            past.add(step, change.deltas)
        return aftermath.standing(self.repo.tree(steps[-1].commit.id)) if steps else []

    def passes_stepwise(self, made: Mapping[str, Commit], tip: str, trust: Trust, past: Past, depth: int = 0) -> bool:
        steps = history.steps(made, tip)
        is_related = bool(steps) and all(step.commit.parents for step in steps)
        return is_related and not any(finding.blocks for finding in self.walk(steps, trust, past, depth=depth))

    def _not_merely_pulled(
        self, found: list[Finding], step: Step, change: Change, trust: Trust, past: Past, depth: int
    ) -> list[Finding]:
        """`git pull` puts the shared line on the side of a merge, and its steps need not pass as one change."""
        merge = step.commit
        if len(merge.parents) != 2 or not is_pull_merge(merge.message):
            return found
        side = {commit.id: commit for commit in step.brought_in[1:]}
        if not self.passes_stepwise(side, merge.parents[1], trust, past.fork(), depth + 1):
            return found
        # Those steps vouch only for paths that changed in the merge just as they did on that side.
        pulled = self.repo.change(history.steps(side, merge.parents[1])[0].commit.parent, merge.parents[1]).deltas
        own = {("", citation) for citation in citations(merge.message)}  # nor for the merge's own message
        return [
            f
            for f in found
            if f.waived or (f.path, f.subject) in own or pulled.get(f.path) != change.deltas.get(f.path)
        ]
