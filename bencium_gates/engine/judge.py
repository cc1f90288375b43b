"""Judges commits that are already made: several as one change, or a line of them step by step."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial

from bencium_gates.core.change import Change
from bencium_gates.core.finding import Excuse, Finding, refuses
from bencium_gates.engine.aftermath import Aftermath
from bencium_gates.engine.excuses import (
    APPROVING_REVIEW,
    BEFORE_SINCE,
    MERGE,
    PULL_REQUEST,
    REVERT,
    REVIEW,
    Grounds,
    judge,
)
from bencium_gates.engine.past import Past, last_valid_policy
from bencium_gates.engine.pulls import Pulls, reviewed
from bencium_gates.engine.requests import with_reasons
from bencium_gates.engine.steps import hearings
from bencium_gates.formats.messages import citations
from bencium_gates.formats.paths import POLICY, SIGNERS
from bencium_gates.git import history
from bencium_gates.git.history import Commit, Step
from bencium_gates.git.repository import Repository
from bencium_gates.receipts.edits import is_same_edit, pairs_of
from bencium_gates.receipts.pull_request import PullFacts
from bencium_gates.receipts.trust import Trust, signers_of
from bencium_gates.rules import OF_A_COMMIT
from bencium_gates.rules.hearing import Hearing

OnStep = Callable[[Step, Hearing], object]
_NESTED_MERGES = 50
_NOTED_STEPS = 20
_OF_A_PULL = (PULL_REQUEST, APPROVING_REVIEW, REVIEW)
_BEFORE_SINCE: Grounds = {BEFORE_SINCE: lambda shown: (f for f in shown if not f.rule.guards_policy)}


class Judge:
    def __init__(self, repo: Repository, outside_signers: bytes | None) -> None:
        self.repo, self._outside_signers = repo, outside_signers
        self.notes: dict[str, None] = {}
        self.pulls = Pulls(repo, self.notes)

    def trust_at(self, commit: str | None) -> Trust:
        signers = self._outside_signers or signers_of(self.repo.tree(commit))
        return Trust(last_valid_policy(self.repo, commit), signers, from_forks=self.pulls.from_forks)

    def as_one(self, base: str | None, made: Sequence[Commit], onto: str | None = None) -> Change:
        change = self.repo.change(base, made[-1].id)
        change.messages = [commit.message for commit in made]
        if onto and onto != base:
            self.repo.land(change, onto)
        return change

    def hear(self, hearing: Hearing, past: Past, grounds: Grounds, is_recent: bool = True) -> list[Finding]:
        found = judge(hearing, OF_A_COMMIT, {REVERT: partial(past.exempt, hearing), **grounds})
        notes = hearing.change.notes if found or is_recent else ()  # or every audit would repeat all there ever were
        self.notes.update(dict.fromkeys([*notes, *map(str, hearing.change.faults)]))
        return with_reasons(found, hearing.change) if refuses(found) else found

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
            grounds = self._grounds(step, hearing, past, number < before_since, depth)
            is_recent = not depth and number >= len(steps) - _NOTED_STEPS
            found = [] if grounds is None else self.hear(hearing, past, grounds, is_recent)
            aftermath.add(hearing, [finding._replace(commit=step.commit.id) for finding in found])
            past.add(step, hearing.change.deltas)
        return aftermath.findings(self.repo.tree(steps[-1].commit.id)) if steps else []

    def _grounds(self, step: Step, hearing: Hearing, past: Past, is_before_since: bool, depth: int) -> Grounds | None:
        """None for a step that is not judged."""
        if not step.commit.parents or (is_before_since and hearing.change.deltas.keys().isdisjoint((POLICY, SIGNERS))):
            return None
        grounds = dict(_BEFORE_SINCE if is_before_since else {})
        if len(step.commit.parents) == 2 and hearing.policy.exists and depth < _NESTED_MERGES:
            grounds[MERGE] = partial(self._merely_merged, step, hearing, past, depth)
        if self.pulls.knows(step.commit.id):
            grounds |= {excuse: partial(self._by_pull_request, excuse, step, hearing, past) for excuse in _OF_A_PULL}
        return grounds

    def _by_pull_request(
        self, excuse: Excuse, step: Step, hearing: Hearing, past: Past, shown: list[Finding]
    ) -> Iterable[Finding]:
        """Its entry is read only for a step that has findings."""
        pull = self.pulls.of(step.commit.id, hearing.trust)
        if pull and excuse == PULL_REQUEST:
            refused = self._refused_as_made(pull, hearing.trust, past)
            return [finding for finding in shown if refused is not None and finding.key not in refused]
        grounds = reviewed(pull, hearing.trust, partial(self._was_in_diff, step, hearing.change, pull))
        return grounds[excuse](shown) if excuse in grounds else ()

    def _refused_as_made(self, pull: PullFacts, trust: Trust, past: Past) -> set[tuple[str, str, str]] | None:
        """What refuses a pull request as one change, both where it landed and on the base that it had."""
        before, base = self.repo.find(f"{pull['commits'][0]}^"), self.repo.find(pull["base"])
        made = history.recent(self.repo.find(pull["commits"][-1]), len(pull["commits"]))[::-1]
        if not before or [commit.id for commit in made if len(commit.parents) == 1] != pull["commits"]:
            return None  # a merge commit keeps its base, and is judged by that
        trust = self.trust_at(before)._replace(at=trust.at)
        bases = {before, base} if base and history.merge_base(base, before) == base else {before}
        heard = (self.hear(Hearing(self.as_one(before, made, onto), trust), past, {}) for onto in bases)
        return set.intersection(*map(_keys_refused, heard))

    def _was_in_diff(self, step: Step, merged: Change, pull: PullFacts | None, finding: Finding) -> bool:
        """A merge commit that is made by hand closes a pull request too, whatever else it holds."""
        if len(step.commit.parents) == 1 or not finding.path:
            return True
        first, head = step.commit.parents[:2]
        brought = self.repo.change(history.merge_base(first, head), head)
        return pull is not None and head == pull["head"] and _is_same_change(finding.path, merged, brought)

    def passes_alone(self, made: Mapping[str, Commit], tip: str, trust: Trust, past: Past, depth: int = 0) -> bool:
        """Whether a line passes where it was made, whatever has happened elsewhere: as one change, or step by step."""
        steps = history.steps(made, tip)
        if not steps or not all(step.commit.parents for step in steps):
            return False
        whole = self.as_one(history.meeting_point(steps), [c for step in steps for c in reversed(step.brought_in)])
        if not refuses(self.hear(Hearing(whole, trust), past, {})):
            return True
        return not refuses(self.walk(steps, trust, past.fork(), depth=depth))

    def _merely_merged(
        self, step: Step, hearing: Hearing, past: Past, depth: int, shown: list[Finding]
    ) -> list[Finding]:
        side, tip = {commit.id: commit for commit in step.brought_in[1:]}, step.commit.parents[1]
        if not refuses(shown) or not self.passes_alone(side, tip, hearing.trust, past, depth + 1):
            return []
        brought = self.repo.change(history.meeting_point(history.steps(side, tip)), tip)
        own = {("", citation) for citation in citations(step.commit.message)}  # the side cannot vouch for these
        return [f for f in shown if _is_as_brought(f, hearing.change, brought) and (f.path, f.subject) not in own]


def _is_as_brought(finding: Finding, merged: Change, brought: Change) -> bool:
    """A side vouches for what it did to a file. Two edits that each keep the bar can lower it together."""
    path = finding.path
    is_identical = brought.deltas.get(path) == merged.deltas.get(path)
    return is_identical or (not finding.rule.guards_bar and _is_same_change(path, merged, brought))


def _is_same_change(path: str, merged: Change, brought: Change) -> bool:
    if brought.deltas.get(path) == merged.deltas.get(path):
        return True
    return (
        path in brought.deltas
        and path in merged.deltas
        and is_same_edit(pairs_of(merged, path), pairs_of(brought, path))
    )


def _keys_refused(findings: list[Finding]) -> set[tuple[str, str, str]]:
    return {finding.key for finding in findings if finding.blocks}
