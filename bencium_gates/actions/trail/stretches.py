"""What a run of steps holds: its commits, plans, decisions and waivers, and what has no record."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

from bencium_gates.actions.trail.history import Kept, Moment, Trail
from bencium_gates.core.finding import Finding
from bencium_gates.core.text import first_few
from bencium_gates.receipts.approval import Approval
from bencium_gates.receipts.done import Done
from bencium_gates.receipts.receipt import timestamp
from bencium_gates.receipts.smoke import Smoke
from bencium_gates.receipts.verify import RowFacts, Verify, tests_reported
from bencium_gates.receipts.waiver import Waiver

Data = dict[str, Any]


def origin_of(kept: Kept[Any]) -> Data:
    receipt = kept.receipt
    return {
        "receipt": receipt.path,
        "time": receipt.time,
        "by": receipt.by,
        "relayed": receipt.is_relayed,
        "how": "relayed" if receipt.is_relayed else receipt.facts.get("how"),
        **picked(receipt.facts, "agent", "ciRun"),
        "level": kept.level,
        "removed": not kept.is_current,
    }


def picked(facts: Mapping[str, object], *keys: str) -> Data:
    return {key: facts.get(key) for key in keys}


def proof_of(kept: Kept[Verify] | Kept[Smoke] | None) -> Data | None:
    if kept is None:
        return None
    facts = kept.receipt.facts
    checks = [picked(check, "name", "cmd", "status") for check in facts["checks"]]
    rows = [picked(row, "text", "status", "method") | {"evidence": _evidence(row)} for row in facts["rows"]]
    return {
        **origin_of(kept),
        "result": facts["result"],
        "checks": checks,
        "rows": rows,
        "tests": tests_reported(facts),
    }


def _evidence(row: RowFacts) -> str:
    return row.get("evidence") or row.get("reason") or "; ".join(p.removeprefix("Verify: ") for p in row["proofs"])


class Stretches:
    def __init__(self, trail: Trail) -> None:
        self._moments = trail.moments
        self._added: dict[tuple[type, int | None], list[Kept[Any]]] = defaultdict(list)
        for kept in trail.receipts.values():
            self._added[type(kept.receipt), kept.position].append(kept)
        self._approvals = {kept.receipt.digest: kept for kept in trail.of_kind(Approval)}
        self._refused: dict[str | None, list[Finding]] = defaultdict(list)
        for finding in trail.findings:
            if finding.blocks:
                self._refused[finding.commit].append(finding)

    def between(self, first: int, end: int) -> Data:
        moments, span = self._moments[first:end], range(first, end)
        commits = (commit for moment in reversed(moments) for commit in moment.step.brought_in)
        return {
            "commits": [
                {"id": c.id, "time": timestamp(c.time), "author": c.author, "subject": c.subject} for c in commits
            ],
            "plans": self._plans(span),
            "decisions": list(
                {decision["path"]: decision for moment in moments for decision in moment.decisions}.values()
            ),
            "waivers": [
                picked(k.receipt.facts, "reason", "scope", "findings") | origin_of(k) for k in self.added(Waiver, span)
            ],
            "unrecorded": [gap for moment in moments for gap in self.gaps(moment)],
        }

    def added(self, kind: type, span: range) -> list[Kept[Any]]:
        return [kept for position in span for kept in self._added.get((kind, position), ())]

    def _plans(self, span: range) -> list[Data]:
        done = [kept.receipt.digest for kept in self.added(Done, span)]
        approvals = [*self.added(Approval, span), *filter(None, map(self._approvals.get, done))]
        finished = {kept.receipt.facts["plan"]: kept.receipt.time for kept in self.added(Done, span)}

        def is_done(approval: Approval) -> bool:
            """An earlier wording ends with the plan, and a small change with its commit."""
            plan = approval.facts["plan"]
            return not plan or approval.digest in done or finished.get(plan, "") > approval.time

        return [
            picked(kept.receipt.facts, "title", "files", "alreadyChanged", "lines")
            | {"done": is_done(kept.receipt), **origin_of(kept)}
            for kept in {kept.receipt.path: kept for kept in approvals}.values()
        ]

    def gaps(self, moment: Moment) -> Iterator[Data]:
        commit = moment.step.commit.id
        for finding in self._refused.get(commit, ()):
            yield {"commit": commit, "rule": finding.rule.id, "message": finding.message}
        if moment.unplanned:
            yield {
                "commit": commit,
                "rule": "no plan",
                "message": f"none was required: {first_few(moment.unplanned, 3)}",
            }
