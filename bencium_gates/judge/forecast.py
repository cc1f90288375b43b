"""A green pull request must not turn the default branch red unannounced. This tries each way of merging it."""

from __future__ import annotations

from collections.abc import Iterator

from bencium_gates.evidence.trust import Trust
from bencium_gates.harness.messages import citations, reverted_commits, speaks_of_reverting
from bencium_gates.harness.paths import POLICY, is_bookkeeping
from bencium_gates.judge.change import POLICY_CHANGED
from bencium_gates.judge.commits import Commits
from bencium_gates.judge.cures import Aftermath
from bencium_gates.judge.past import Past, valid_policy
from bencium_gates.model import Change, Finding
from bencium_gates.repo import history
from bencium_gates.repo.history import Commit, Step

_SQUASH_ATTEMPTS = 12


class Forecast:
    def __init__(self, commits: Commits, target: str, base: str, made: list[Commit], trust: Trust, past: Past) -> None:
        self._commits, self._repo, self._trust, self._past = commits, commits.repo, trust, past
        self._target, self._base, self._made, self._tip = target, base, made, made[-1].id

    def warnings(self) -> list[Finding]:
        return [*self._merged(), *self._title_only(), *self._since_rewritten(), *self._rebased()]

    def _as_step(self, change: Change, past: Past) -> list[Finding]:
        aftermath = Aftermath(self._repo, self._trust)
        aftermath.add(change, self._trust, self._commits.judge(change, self._trust, past))
        return [finding for finding in aftermath.standing(change.new) if finding.blocks]

    def _merged(self) -> Iterator[Finding]:
        """Where both sides touched a file, the merge makes content that neither had."""
        ours, theirs = (self._repo.change(self._base, end).deltas for end in (self._tip, self._target))
        if all(map(is_bookkeeping, ours.keys() & theirs.keys())):
            return
        if merged := history.merged_tree(self._target, self._tip):
            change = self._repo.change(self._target, merged)
            change.messages = [commit.message for commit in self._made]
            for finding in self._as_step(change, Past(self._repo, self._target)):
                way_out = "merge the default branch into this one; the audit then says what is missing"
                yield _warning(finding, self._tip, "once it is merged with what has changed there", way_out)

    def _title_only(self) -> Iterator[Finding]:
        if not any(read(c.message) for c in self._made for read in (citations, reverted_commits, speaks_of_reverting)):
            return
        change = self._commits.as_one(self._base, self._made, onto=self._target)
        change.messages = []
        for finding in self._as_step(change, self._past):
            way_out = f"keep the commit messages when merging, or put the record in the diff:\n{finding.help}"
            yield _warning(finding, self._tip, "if it is squashed to its title alone", way_out)

    def _since_rewritten(self) -> Iterator[Finding]:
        policy = valid_policy(self._repo.tree(self._tip))
        if policy and policy.since and any(commit.id == policy.since.lower() for commit in self._made):
            finding = Finding(POLICY_CHANGED, "audit.since names a commit of this branch", POLICY)
            yield _warning(finding, self._tip, "if it is squashed or rebased", "name a commit of the default branch")

    def _rebased(self) -> Iterator[Finding]:
        """A rebase merge makes each commit a step of the default branch."""
        replayed = [commit for commit in self._made if len(commit.parents) == 1]
        steps = [Step(commit, [commit]) for commit in replayed] if len(replayed) > 1 else []
        advice: dict[str, str] = {}
        for finding in self._commits.walk(steps, self._trust, self._past.fork()) if steps else ():
            if finding.blocks and (commit := finding.commit):
                if commit not in advice:
                    advice[commit] = self._what_to_squash(replayed, commit)
                yield _warning(finding, commit, "if the branch is rebase-merged", advice[commit])

    def _what_to_squash(self, made: list[Commit], commit: str) -> str:
        at = [other.id for other in made].index(commit)
        windows = [(at - n, at) for n in range(1, at + 1)] + [(at, n) for n in range(at + 1, len(made))]
        first, last = 0, len(made) - 1
        for start, end in sorted(windows, key=lambda window: window[1] - window[0])[:_SQUASH_ATTEMPTS]:
            if not self._as_step(self._commits.as_one(made[start].parent, made[start : end + 1]), self._past):
                first, last = start, end
                break
        span = f"{made[first].id[:12]} to {made[last].id[:12]}"
        return f"merge or squash the whole branch, or squash the commits {span}: git rebase -i {made[first].id[:12]}^"


def _warning(finding: Finding, commit: str, condition: str, way_out: str) -> Finding:
    finding.headline = f"{condition}, the default branch will be refused: {finding.headline}"
    finding.severity, finding.commit, finding.help = "warning", commit, way_out
    return finding
