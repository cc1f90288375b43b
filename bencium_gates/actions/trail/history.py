"""The trail for an auditor. It is read from history, so a record that was later reverted still shows."""

from typing import Any, Generic, NamedTuple, TypeVar

from bencium_gates.core.change import Change
from bencium_gates.core.policy import Policy
from bencium_gates.engine.audit import Audit
from bencium_gates.engine.past import last_valid_policy
from bencium_gates.engine.release import side_trees
from bencium_gates.engine.scope import before_adoption
from bencium_gates.engine.steps import hearings
from bencium_gates.formats.paths import RECEIPTS
from bencium_gates.git import history
from bencium_gates.git.history import Step
from bencium_gates.git.repository import Repository
from bencium_gates.receipts import of_any_kind
from bencium_gates.receipts.receipt import Receipt
from bencium_gates.receipts.trust import Trust, signers_of
from bencium_gates.rules.hearing import Hearing
from bencium_gates.rules.plan_unapproved import unlisted
from bencium_gates.rules.records import written

R = TypeVar("R", bound=Receipt[Any])


class Kept(NamedTuple, Generic[R]):
    """A receipt, as first committed."""

    receipt: R
    position: int  # of the step that added it
    level: str
    is_current: bool


class Moment(NamedTuple):
    """A step of the line, and what it put on record."""

    step: Step
    decisions: list[dict[str, Any]]
    unplanned: list[str]  # source with no plan, where the policy asked for none


class Trail:
    def __init__(self, repo: Repository, tip: str) -> None:
        self.moments: list[Moment] = []
        self.receipts: dict[str, Kept[Any]] = {}
        self.notes: list[str] = []
        self.position: dict[str, int] = {}  # of the step that brought each commit in
        self._current, audit = set(repo.tree(tip).files()), Audit(repo)
        start = before_adoption(audit, tip, pushed=tip)
        earlier = history.steps(history.complete(repo, start), start) if start else []
        for step, hearing in hearings(repo, earlier, Trust(Policy(), b"")):
            self._read_step(step, hearing)
        audit.line(start, tip, on_step=self._read_step)
        self.findings = audit.findings
        trust = Trust(last_valid_policy(repo, tip), signers_of(repo.tree(tip)))
        for tree in side_trees(repo):
            self._current.update(tree.files().keys() - self.receipts.keys())
            self._keep(Change(tree, tree, {}), list(tree.files()), trust)

    def _read_step(self, step: Step, hearing: Hearing) -> None:
        change, policy = hearing.change, hearing.policy
        is_unasked = step.commit.parents and not policy.plan_required
        self.position.update((commit.id, len(self.moments)) for commit in step.brought_in)
        self.moments.append(Moment(step, [], unlisted(hearing) if is_unasked else []))
        self._keep(change, change.added(RECEIPTS), hearing.trust)
        for path, (record, _) in hearing.once(written).items():
            facts = {"title": record.title, "status": record.status, "removed": path not in self._current}
            self.moments[-1].decisions.append({"path": path, **facts})

    def _keep(self, change: Change, paths: list[str], trust: Trust) -> None:
        for receipt in of_any_kind(change.new, (path for path in paths if path not in self.receipts), change):
            doubt = trust.doubt(receipt)
            level = f"does not count: {doubt}" if doubt else trust.level(receipt)
            self.receipts[receipt.path] = Kept(receipt, len(self.moments) - 1, level, receipt.path in self._current)
        self.notes += map(str, change.faults)

    def of_kind(self, *kinds: type[R]) -> list[Kept[R]]:
        """Oldest first."""
        found = (kept for kept in self.receipts.values() if type(kept.receipt) in kinds)
        return sorted(found, key=lambda kept: kept.receipt.time)
