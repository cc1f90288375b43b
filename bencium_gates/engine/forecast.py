"""A green pull request must not turn the default branch red unannounced. This tries each way of merging it."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from bencium_gates.core.change import Change
from bencium_gates.core.finding import Finding, Occasion
from bencium_gates.core.fix import Fix
from bencium_gates.engine.aftermath import Aftermath
from bencium_gates.engine.judge import Judge
from bencium_gates.engine.past import Past
from bencium_gates.formats.messages import citations, reverted_commits, speaks_of_reverting
from bencium_gates.formats.paths import POLICY, is_bookkeeping
from bencium_gates.git.history import Commit, Step
from bencium_gates.receipts.trust import Trust
from bencium_gates.rules import policy_changed
from bencium_gates.rules.hearing import Hearing
from bencium_gates.rules.policy import valid_policy

_SQUASH_ATTEMPTS = 12


class Forecast(NamedTuple):
    judge: Judge
    target: str
    base: str
    made: list[Commit]  # oldest first
    trust: Trust
    past: Past

    def warnings(self) -> list[Finding]:
        return [*self._merged(), *self._title_only(), *self._since_rewritten(), *self._rebased()]

    def _refused_as_step(self, change: Change, past: Past) -> list[Finding]:
        aftermath, hearing = Aftermath(self.judge.repo, self.trust), Hearing(change, self.trust)
        aftermath.add(hearing, self.judge.hear(hearing, past, {}))
        return [finding for finding in aftermath.findings(change.new) if finding.blocks]

    def _warning(self, finding: Finding, condition: str, *help: Fix | str) -> Finding:
        headline = f"{condition}, the default branch will be refused: {finding.headline}"
        commit = finding.commit or self.made[-1].id
        return finding._replace(headline=headline, severity="warning", commit=commit, help=help)

    def _merged(self) -> Iterator[Finding]:
        """Where both sides touched a file, the merge makes content that neither had."""
        repo, tip = self.judge.repo, self.made[-1].id
        ours, theirs = (repo.change(self.base, end).deltas for end in (tip, self.target))
        if all(map(is_bookkeeping, ours.keys() & theirs.keys())):
            return
        from bencium_gates.git import writing  # which most pushes never need

        if merged := writing.merged_tree(self.target, tip):
            change = repo.change(self.target, merged)
            change.messages = [commit.message for commit in self.made]
            for finding in self._refused_as_step(change, Past(repo, self.target)):
                way_out = "merge the default branch into this one; the audit then says what is missing"
                yield self._warning(finding, "once it is merged with what has changed there", way_out)

    def _title_only(self) -> Iterator[Finding]:
        if not any(read(c.message) for c in self.made for read in (citations, reverted_commits, speaks_of_reverting)):
            return
        change = self.judge.as_one(self.base, self.made, onto=self.target)
        change.messages = []
        for finding in self._refused_as_step(change, self.past):
            way_out = "keep the commit messages when merging, or put the record in the diff:"
            yield self._warning(
                finding, "if it is squashed to its title alone", way_out, *finding.advised(Occasion()).help
            )

    def _since_rewritten(self) -> Iterator[Finding]:
        policy = valid_policy(self.judge.repo.tree(self.made[-1].id))
        if policy and policy.since and any(commit.id == policy.since.lower() for commit in self.made):
            finding = Finding(policy_changed.RULE, "audit.since names a commit of this branch", POLICY)
            yield self._warning(finding, "if it is squashed or rebased", "name a commit of the default branch")

    def _rebased(self) -> Iterator[Finding]:
        """A rebase merge makes each commit a step of the default branch."""
        line = [commit for commit in self.made if len(commit.parents) == 1]
        if len(line) < 2:
            return
        advice = cache(lambda commit: self._what_to_squash(line, [other.id for other in line].index(commit)))
        for finding in self.judge.walk([Step(commit, [commit]) for commit in line], self.trust, self.past.fork()):
            if finding.blocks:
                yield self._warning(finding, "if the branch is rebase-merged", advice(finding.commit))

    def _what_to_squash(self, line: list[Commit], at: int) -> Fix:
        windows = [line[start : at + 1] for start in reversed(range(at))]
        windows += [line[at : end + 1] for end in range(at + 1, len(line))]
        passing = (
            window
            for window in sorted(windows, key=len)[:_SQUASH_ATTEMPTS]
            if not self._refused_as_step(self.judge.as_one(window[0].parent, window), self.past)
        )
        first, *_, last = (commit.id[:12] for commit in next(passing, line))
        why = f"merge or squash the whole branch, or squash the commits {first} to {last}"
        return Fix(why, ("git", "rebase", "-i", f"{first}^"))
