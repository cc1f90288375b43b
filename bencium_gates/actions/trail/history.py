"""The trail for an auditor. It is read from history, so a record that was later reverted still shows."""

from typing import Any, Generic, NamedTuple, TypeVar

from bencium_gates.core.errors import BadFile
from bencium_gates.core.policy import Policy
from bencium_gates.engine.audit import Audit
from bencium_gates.engine.containment import content_changes
from bencium_gates.engine.ledger import open_ledger
from bencium_gates.engine.scope import before_adoption
from bencium_gates.engine.steps import hearings
from bencium_gates.formats.paths import RECEIPTS
from bencium_gates.git import history
from bencium_gates.git.history import Step
from bencium_gates.git.repository import Repository
from bencium_gates.receipts import of_any_kind
from bencium_gates.receipts.approval import Approval
from bencium_gates.receipts.pull_request import PullFacts
from bencium_gates.receipts.receipt import Receipt
from bencium_gates.receipts.trust import Trust
from bencium_gates.rules.hearing import Hearing
from bencium_gates.rules.plan_unapproved import approvals_of, needing_a_plan, unlisted
from bencium_gates.rules.records import written

R = TypeVar("R", bound=Receipt[Any])


class Kept(NamedTuple, Generic[R]):
    """A receipt, as first committed."""

    receipt: R
    position: int | None  # of the step that added it; none for one that is only in the ledger
    level: str
    is_current: bool


class Moment(NamedTuple):
    """A step of the line, and what it put on record."""

    step: Step
    trust: Trust
    decisions: list[dict[str, Any]]
    unplanned: list[str]  # source with no plan, where the policy asked for none
    changes_content: bool
    sources: list[str]  # the paths that need a yes
    approvals: list[Approval]
    pull: PullFacts | None  # that it is, or is part of
    merged_pulls: list[PullFacts]  # that it brings in, as `git pull` does


class Trail:
    def __init__(self, repo: Repository, tip: str) -> None:
        self.repo, self.moments = repo, list[Moment]()
        self.receipts: dict[str, Kept[Any]] = {}
        self.notes: list[str] = []
        self.position: dict[str, int] = {}  # of the step that brought each commit in
        self._current, self._audit = set(repo.tree(tip).files()), Audit(repo)
        start = before_adoption(self._audit, tip, pushed=tip)
        earlier = history.steps(history.complete(repo, start), start) if start else []
        for step, hearing in hearings(repo, earlier, Trust(Policy(), b"")):
            self._read_step(step, hearing)
        self._audit.line(start, tip, on_step=self._read_step)
        self.findings = self._audit.findings
        self.adoption = len(earlier) + bool(self.moments[len(earlier) :])  # the first step that met our policy
        self.trust = self._audit.trust_at(tip)
        removed = [kept.receipt.tree for kept in self.receipts.values() if not kept.is_current]
        self.ledger = open_ledger(repo, also=removed, whole=True)

    def _read_step(self, step: Step, hearing: Hearing) -> None:
        change, policy = hearing.change, hearing.policy
        self.position.update((commit.id, len(self.moments)) for commit in step.brought_in)
        decisions = [
            {"path": path, "title": record.title, "status": record.status, "removed": path not in self._current}
            for path, (record, _) in hearing.once(written).items()
        ]
        unplanned = unlisted(hearing) if step.commit.parents and not policy.plan_required else []
        is_content = bool(change.tolerate(lambda: content_changes(change, policy.acceptance_file)))
        yeses = (needing_a_plan(hearing), approvals_of(hearing)) if policy.exists else ([], [])
        self.moments.append(
            Moment(step, hearing.trust, decisions, unplanned, is_content, *yeses, *self._pulls(step, hearing.trust))
        )
        for receipt in of_any_kind(change.new, (p for p in change.added(RECEIPTS) if p not in self.receipts), change):
            level, is_current = _level(receipt, hearing.trust), receipt.path in self._current
            self.receipts[receipt.path] = Kept(receipt, len(self.moments) - 1, level, is_current)
        self.notes += map(str, change.faults)

    def _pulls(self, step: Step, trust: Trust) -> tuple[PullFacts | None, list[PullFacts]]:
        own, *inner = (self._audit.pulls.of(commit.id, trust) for commit in step.brought_in)
        return own, [] if own else list({pull["url"]: pull for pull in inner if pull}.values())

    def kept(self, receipt: R) -> Kept[R]:
        """An entry of the ledger is held against the keys that stood at its commit."""
        at = self.position.get(receipt.commit or "")
        trust = self.trust if at is None or at + 1 == len(self.moments) else self.moments[at + 1].trust
        return self.receipts.get(receipt.path) or Kept(receipt, None, _level(receipt, trust), True)

    def find(self, kind: type[R], path: str | None) -> Kept[R] | None:
        if path is None or path in self.receipts:
            return self.receipts.get(path or "")
        try:
            return self.kept(self.ledger.read(kind, path))
        except BadFile:
            return None

    def of_kind(self, kind: type[R]) -> list[Kept[R]]:
        """Oldest first."""
        found = (kept for kept in self.receipts.values() if type(kept.receipt) is kind)
        return sorted(found, key=lambda kept: kept.receipt.time)


def _level(receipt: Receipt[Any], trust: Trust) -> str:
    doubt = trust.doubt(receipt)
    return f"does not count: {doubt}" if doubt else trust.level(receipt)
