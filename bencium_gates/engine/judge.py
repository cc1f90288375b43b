"""Judges commits that are already made: several as one change, or a line of them step by step."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from bencium_gates.core.change import Change
from bencium_gates.core.finding import Finding, refuses
from bencium_gates.engine.aftermath import Aftermath
from bencium_gates.engine.excuses import BEFORE_SINCE, PULL, REVERT, Grounds, judge
from bencium_gates.engine.past import Past, last_valid_policy
from bencium_gates.engine.steps import hearings
from bencium_gates.formats.messages import citations, is_pull_merge
from bencium_gates.formats.paths import POLICY, SIGNERS
from bencium_gates.git import history
from bencium_gates.git.history import Commit, Step
from bencium_gates.git.repository import Repository
from bencium_gates.receipts.trust import Trust, signers_of
from bencium_gates.rules import OF_A_COMMIT
from bencium_gates.rules.hearing import Hearing

OnStep = Callable[[Step, Hearing], object]
_NESTED_PULLS = 50
_BEFORE_SINCE: Grounds = {BEFORE_SINCE: lambda shown: (f for f in shown if not f.rule.guards_policy)}


class Judge:
    def __init__(self, repo: Repository, outside_signers: bytes | None) -> None:
        self.repo, self._outside_signers = repo, outside_signers
        self.notes: dict[str, None] = {}

    def trust_at(self, commit: str | None) -> Trust:
        signers = self._outside_signers or signers_of(self.repo.tree(commit))
        return Trust(last_valid_policy(self.repo, commit), signers)

    def as_one(self, base: str | None, made: Sequence[Commit], onto: str | None = None) -> Change:
        change = self.repo.change(base, made[-1].id)
        change.messages = [commit.message for commit in made]
        if onto and onto != base:
            self.repo.land(change, onto)
        return change

    def hear(self, hearing: Hearing, past: Past, grounds: Grounds) -> list[Finding]:
        found = judge(hearing, OF_A_COMMIT, {REVERT: partial(past.exempt, hearing), **grounds})
        self.notes.update(dict.fromkeys([*hearing.change.notes, *map(str, hearing.change.faults)]))
        return found

    def walk(
        self,
        steps: Sequence[Step],
        first: Trust,
        past: Past,
        before_since: int = 0,
        depth: int = 0,
        on_step: OnStep = lambda *_: None,
    ) -> list[Finding]:
        """The findings as they are after the last step. The first `before_since` meet only the policy's own guard."""
        aftermath = Aftermath(self.repo, first)
        heard = hearings(self.repo, steps, first, fixed_signers=bool(self._outside_signers), is_nested=depth > 0)
        for number, (step, hearing) in enumerate(heard):
            on_step(step, hearing)
            found = self._hear_step(step, hearing, past, number < before_since, depth)
            aftermath.add(hearing, [finding._replace(commit=step.commit.id) for finding in found])
            past.add(step, hearing.change.deltas)
        return aftermath.findings(self.repo.tree(steps[-1].commit.id)) if steps else []

    def _hear_step(self, step: Step, hearing: Hearing, past: Past, is_before_since: bool, depth: int) -> list[Finding]:
        if not step.commit.parents or (is_before_since and hearing.change.deltas.keys().isdisjoint((POLICY, SIGNERS))):
            return []
        grounds = dict(_BEFORE_SINCE if is_before_since else {})
        is_pull = len(step.commit.parents) == 2 and is_pull_merge(step.commit.message)
        if is_pull and hearing.policy.exists and depth < _NESTED_PULLS:
            grounds[PULL] = partial(self._merely_pulled, step, hearing, past, depth)
        return self.hear(hearing, past, grounds)

    def passes_stepwise(self, made: Mapping[str, Commit], tip: str, trust: Trust, past: Past, depth: int = 0) -> bool:
        steps = history.steps(made, tip)
        is_related = bool(steps) and all(step.commit.parents for step in steps)
        return is_related and not refuses(self.walk(steps, trust, past, depth=depth))

    def _merely_pulled(
        self, step: Step, hearing: Hearing, past: Past, depth: int, shown: list[Finding]
    ) -> list[Finding]:
        """`git pull` puts the shared line on the side of a merge, and its steps need not pass as one change."""
        side, tip = {commit.id: commit for commit in step.brought_in[1:]}, step.commit.parents[1]
        if not refuses(shown) or not self.passes_stepwise(side, tip, hearing.trust, past.fork(), depth + 1):
            return []
        # Those steps vouch only for paths that changed in the merge just as they did on that side.
        pulled, merged = self.repo.change(history.steps(side, tip)[0].commit.parent, tip).deltas, hearing.change.deltas
        own = {("", citation) for citation in citations(step.commit.message)}  # nor for the merge's own message
        return [f for f in shown if pulled.get(f.path) == merged.get(f.path) and (f.path, f.subject) not in own]
