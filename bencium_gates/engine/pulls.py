"""The pull requests that brought the default branch's steps: from the ledger, or as the forge has just told."""

from collections.abc import Callable
from functools import cached_property

from bencium_gates.core.errors import BadFile
from bencium_gates.core.finding import Finding
from bencium_gates.engine.excuses import APPROVING_REVIEW, REVIEW, Grounds
from bencium_gates.engine.ledger import open_ledger
from bencium_gates.git.repository import Repository
from bencium_gates.receipts.ledger import PULL_REQUESTS, Ledger
from bencium_gates.receipts.pull_request import PullFacts, PullRequest, waiver_in
from bencium_gates.receipts.trust import Trust, yeses_added

FORK = "fork"  # in the middle of an index line, so that other steps need not read their entries


class Pulls:
    def __init__(self, repo: Repository, notes: dict[str, None]) -> None:
        self._repo, self._notes = repo, notes
        self.told: dict[str, PullFacts] = {}  # by commit

    @cached_property
    def _ledger(self) -> Ledger:
        return open_ledger(self._repo)

    @cached_property
    def _lines(self) -> dict[str, list[str]]:
        """The newest for each commit."""
        return {words[0]: words for words in map(str.split, self._ledger.lines(PULL_REQUESTS)) if words}

    @property
    def has_any(self) -> bool:
        return bool(self._lines)

    def is_recorded(self, commit: str) -> bool:
        return commit in self._lines

    def knows(self, commit: str) -> bool:
        return commit in self.told or self.is_recorded(commit)

    def of(self, commit: str, trust: Trust) -> PullFacts | None:
        if commit in self.told or not self.is_recorded(commit):
            return self.told.get(commit)
        try:
            entry = self._ledger.read(PullRequest, self._lines[commit][-1])
            if doubt := trust.doubt(entry):
                raise BadFile(f"does not count: {doubt}", path=entry.path)
        except BadFile as fault:
            self._notes[str(fault)] = None
            return None
        return entry.facts if commit in entry.facts["commits"] else None

    @cached_property
    def from_forks(self) -> frozenset[str]:
        """The approvals and waivers that forks brought, wherever merges have carried them since."""
        marked = [commit for commit, words in self._lines.items() if FORK in words]
        marked += [commit for commit, pull in self.told.items() if pull["fork"]]
        repo, found = self._repo, filter(None, map(self._repo.find, marked))
        return frozenset(path for one in found for path in yeses_added(repo.change(repo.find(f"{one}^"), one)))


def index_lines(entry: PullRequest) -> list[str]:
    return [" ".join([commit, *[FORK] * entry.facts["fork"], entry.path]) for commit in entry.facts["commits"]]


def reviewed(pull: PullFacts | None, trust: Trust, was_shown: Callable[[Finding], bool] = lambda _: True) -> Grounds:
    """An approval does what `approve` does, and one with a `Waive:` line what `waive` does."""
    if pull is None or not pull["reviews"] or not trust.policy.heeds_reviews:
        return {}
    return {
        APPROVING_REVIEW: lambda shown: (f for f in shown if f.rule.approval_lifts and was_shown(f)),
        REVIEW: lambda shown: filter(was_shown, shown) if waiver_in(pull) else (),
    }
