"""The trail for an auditor. It is read from history, so a record that was later reverted still shows."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import partial
from typing import Any

from bencium_gates.evidence.trust import Trust, signers_of
from bencium_gates.gates import plan as plan_gate
from bencium_gates.harness.decisions import is_record, read_record
from bencium_gates.harness.paths import RECEIPTS
from bencium_gates.harness.receipts import Receipt, intact, is_receipt
from bencium_gates.judge.audit import Audit
from bencium_gates.judge.past import last_valid_policy
from bencium_gates.judge.release import side_trees
from bencium_gates.judge.replay import replay
from bencium_gates.judge.scope import before_adoption
from bencium_gates.model import Change, Policy
from bencium_gates.repo import history
from bencium_gates.repo.history import Step
from bencium_gates.repo.repository import Repository


@dataclass
class Kept:
    """A receipt, as first committed."""

    receipt: Receipt
    position: int  # of the step that added it
    level: str
    is_current: bool


@dataclass
class Moment:
    """A step of the line, and what it put on record."""

    step: Step
    decisions: list[dict[str, Any]] = field(default_factory=list)
    unplanned: list[str] = field(default_factory=list)  # source with no plan, where the policy asked for none


def _level(receipt: Receipt, trust: Trust) -> str:
    doubt = trust.doubt(receipt)
    return f"does not count: {doubt}" if doubt else trust.level(receipt)


class Trail:
    def __init__(self, repo: Repository, tip: str) -> None:
        self.moments: list[Moment] = []
        self.receipts: dict[str, Kept] = {}
        self.notes: list[str] = []
        self.position: dict[str, int] = {}  # of the step that brought each commit in
        self._tip, audit = repo.tree(tip), Audit(repo)
        self._current = set(self._tip.files())
        start = before_adoption(audit, tip, pushed=tip)
        earlier = history.steps(history.complete(repo, start), start) if start else []
        for step, change, trust in replay(repo, earlier, Trust(Policy(), b"")):
            self._read_step(step, change, trust)
        audit.line(start, tip, watcher=self._read_step)
        self.findings = audit.findings
        for tree in side_trees(repo):
            paths = [path for path in tree.files() if is_receipt(path) and path not in self.receipts]
            self._current.update(paths)
            self._keep(Change(tree, tree, {}), paths, Trust(last_valid_policy(repo, tip), signers_of(self._tip)))

    def _read_step(self, step: Step, change: Change, trust: Trust) -> None:
        moment = Moment(step)
        self.position.update((commit.id, len(self.moments)) for commit in step.brought_in)
        self.moments.append(moment)
        added = [path for path in change.added(RECEIPTS) if is_receipt(path) and path not in self.receipts]
        self._keep(change, added, trust)
        for path in change.deltas:
            if is_record(path, trust.policy) and (record := change.tolerate(partial(read_record, change.new, path))):
                facts = {"title": record.title, "status": record.status, "removed": path not in self._current}
                moment.decisions.append({"path": path, **facts})
        if not trust.policy.plan_required and step.commit.parents:
            moment.unplanned = plan_gate.unlisted(change, trust.policy, trust.counts)

    def _keep(self, change: Change, paths: list[str], trust: Trust) -> None:
        for receipt in intact(change.new, paths, change):
            self.receipts[receipt.path] = Kept(
                receipt, len(self.moments) - 1, _level(receipt, trust), receipt.path in self._current
            )
        self.notes += map(str, change.faults)

    def of_kind(self, kind: str) -> list[Kept]:
        """Oldest first."""
        return sorted(
            (kept for kept in self.receipts.values() if kept.receipt.kind == kind), key=lambda k: k.receipt.time
        )
