"""Asks the forge about pull requests, for the audit in CI. With no answer, findings stand and a note says why."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from itertools import takewhile

from bencium_gates.actions.work.keeper import Keeper
from bencium_gates.actions.work.project import Project
from bencium_gates.actions.work.recording import Recorder, files_of
from bencium_gates.core.errors import GateError
from bencium_gates.engine import scope
from bencium_gates.engine.audit import Audit
from bencium_gates.engine.forges import current_forge
from bencium_gates.engine.pulls import Pulls, index_lines
from bencium_gates.formats.text import sha256
from bencium_gates.git import history
from bencium_gates.git.process import git
from bencium_gates.git.repository import Repository
from bencium_gates.hosts import current_run, services_here
from bencium_gates.hosts.forge import NoAnswer
from bencium_gates.hosts.token import VARIABLE
from bencium_gates.receipts.ledger import PULL_REQUESTS
from bencium_gates.receipts.pull_request import PullFacts, PullRequest, waiver_in

_NEWEST_STEPS, _MOST_ASKED = 30, 100


class Asker:
    def __init__(self, repo: Repository) -> None:
        self._repo, self._run, self.forge = repo, current_run(), current_forge()
        self.told: dict[str, PullFacts] = {}
        self.is_complete = True
        self._failures: list[str] = []
        self._asked: set[str] = set()
        self._by_number: dict[int, PullFacts] = {}

    @property
    def notes(self) -> list[str]:
        return [*(self.forge.notes if self.forge else ()), *self._failures]

    @contextmanager
    def _answered(self) -> Iterator[None]:
        try:
            yield
        except NoAnswer as error:
            self.is_complete = False
            self._failures.append(f"no review counts that could not be read: {error}")

    def this_pull_request(self) -> PullFacts | None:
        """In a merge queue the commit is the queue's own, so reviews must name the pull request's present head."""
        run = self._run
        if run.pull_request and run.number and self.forge:
            with self._answered():
                return self.forge.pull_request(run.number, None if run.is_queued else run.pull_request[1])
        return None

    def about_newest(self, pulls: Pulls) -> None:
        """The steps since the last that is recorded."""
        steps = (commit.id for commit in history.recent(self._repo.head(), _NEWEST_STEPS))
        self.about(takewhile(lambda commit: not pulls.is_recorded(commit), steps))

    def about(self, commits: Iterable[str]) -> bool:
        """True if there is anything new."""
        branch, known = scope.default_branch(self._repo), len(self.told)
        with self._answered():
            for commit in [commit for commit in dict.fromkeys(commits) if commit not in self._asked][:_MOST_ASKED]:
                self._asked.add(commit)
                if self.forge and branch and self.is_complete and (number := self.forge.merged_with(commit, branch)):
                    self._take(commit, self._by_number.get(number) or self.forge.pull_request(number))
        return len(self.told) > known

    def _take(self, commit: str, pull: PullFacts) -> None:
        self._by_number[pull["number"]] = self.told[commit] = pull
        pull["commits"] = sorted([*pull["commits"], commit], key=lambda step: -self._age.get(step, 0))

    @cached_property
    def _age(self) -> dict[str, int]:
        steps = git("rev-list", "--first-parent", self._repo.commit("HEAD")).split()
        return {step: number for number, step in enumerate(steps)}

    def record(self, recorder: Recorder, keeper: Keeper) -> list[int]:
        """Write what the ledger does not say yet, and give those pull requests' numbers."""
        pulls, trust = Pulls(self._repo, {}), recorder.project.trust

        def is_known(pull: PullFacts) -> bool:
            entries = (pulls.of(commit, trust) for commit in pull["commits"])
            return all(entry and entry["reviews"] == pull["reviews"] for entry in entries)

        news = [pull for pull in reversed(self._by_number.values()) if not is_known(pull)]
        for pull in news:
            entry = recorder.witnessed(PullRequest, sha256(pull["head"].encode()), pull, f"#{pull['number']}")
            keeper.queue(files_of(entry), {PULL_REQUESTS: index_lines(entry)})
        if news:
            keeper.sync()
        return [pull["number"] for pull in news]


def audit_with_reviews(repo: Repository, signers: bytes | None, record: bool, key: str | None) -> Audit:
    asker = Asker(repo)
    is_default = not current_run().pull_request and scope.checked_out_branch() == scope.default_branch(repo)
    if record and not (is_default and asker.forge):
        raise GateError("--record works on the default branch, in CI", f"on GitHub, give the step {VARIABLE}")
    audit = _of_default_branch(repo, signers, asker, record) if is_default else _of_branch(repo, signers, asker)
    audit.notes |= dict.fromkeys(asker.notes)
    for number in asker.record(Recorder(Project(), key), Keeper(repo)) if record else ():
        audit.notes[f"pull request #{number} is now in the ledger"] = None
    return audit


def _of_default_branch(repo: Repository, signers: bytes | None, asker: Asker, record: bool) -> Audit:
    """Requests are rationed, so of the older steps only those that are refused are asked about."""
    Keeper(repo).try_sync("pull requests that were recorded lately are not known here")
    if record:
        asker.about_newest(Pulls(repo, {}))
    audit = _audit(repo, signers, asker, None)
    refused = (finding.commit for finding in reversed(audit.findings) if finding.blocks and finding.commit)
    return _audit(repo, signers, asker, None) if asker.about(refused) else audit


def _of_branch(repo: Repository, signers: bytes | None, asker: Asker) -> Audit:
    audit = _audit(repo, signers, asker, pull := asker.this_pull_request())
    waiver = waiver_in(pull) if pull and any(hearing.policy.heeds_reviews for hearing in audit.heard) else None
    for service in services_here():  # for the replay, whose job runs the project's code and so holds no token
        service.hand_on("waived-by", waiver["by"] if waiver else "")
    return audit


def _audit(repo: Repository, signers: bytes | None, asker: Asker, pull: PullFacts | None) -> Audit:
    audit = Audit(repo, signers)
    audit.pulls.told, audit.pull_request = asker.told, pull
    scope.automatic(audit)
    return audit
