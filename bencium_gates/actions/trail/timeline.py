"""Arranges the trail by release: who approved what, what was verified, and what was live when."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from datetime import date
from typing import Any

from bencium_gates.actions.trail.history import Kept, Moment, Trail
from bencium_gates.core.finding import Finding
from bencium_gates.core.text import first_few
from bencium_gates.receipts.approval import Approval
from bencium_gates.receipts.deploy import Deploy
from bencium_gates.receipts.done import Done
from bencium_gates.receipts.receipt import timestamp
from bencium_gates.receipts.rollback import Rollback
from bencium_gates.receipts.smoke import Smoke
from bencium_gates.receipts.verify import RowFacts, Verify
from bencium_gates.receipts.waiver import Waiver

Data = dict[str, Any]


def _origin(kept: Kept[Any]) -> Data:
    receipt = kept.receipt
    return {
        "receipt": receipt.path,
        "time": receipt.time,
        "by": receipt.by,
        "relayed": receipt.is_relayed,
        "how": "relayed" if receipt.is_relayed else receipt.facts.get("how"),
        **_picked(receipt.facts, "agent", "ciRun"),
        "level": kept.level,
        "removed": not kept.is_current,
    }


def _picked(facts: Mapping[str, object], *keys: str) -> Data:
    return {key: facts.get(key) for key in keys}


def _proof(kept: Kept[Verify] | None) -> Data | None:
    if kept is None:
        return None
    facts = kept.receipt.facts
    checks = [_picked(check, "name", "cmd", "status") for check in facts["checks"]]
    rows = [_picked(row, "text", "status", "method") | {"evidence": _evidence(row)} for row in facts["rows"]]
    return {**_origin(kept), "result": facts["result"], "checks": checks, "rows": rows}


def _evidence(row: RowFacts) -> str:
    return row.get("evidence") or row.get("reason") or "; ".join(p.removeprefix("Verify: ") for p in row["proofs"])


class _Stretches:
    """What any run of steps holds."""

    def __init__(self, trail: Trail) -> None:
        self._moments = trail.moments
        self._added: dict[tuple[type, int], list[Kept[Any]]] = defaultdict(list)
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
                _picked(k.receipt.facts, "reason", "scope", "findings") | _origin(k) for k in self._new(Waiver, span)
            ],
            "unrecorded": [gap for moment in moments for gap in self._gaps(moment)],
        }

    def _new(self, kind: type, span: range) -> list[Kept[Any]]:
        return [kept for position in span for kept in self._added.get((kind, position), ())]

    def _plans(self, span: range) -> list[Data]:
        done = [kept.receipt.digest for kept in self._new(Done, span)]
        approvals = [*self._new(Approval, span), *filter(None, map(self._approvals.get, done))]
        finished = {kept.receipt.facts["plan"]: kept.receipt.time for kept in self._new(Done, span)}

        def is_done(approval: Approval) -> bool:
            """An earlier wording ends with the plan, and a small change with its commit."""
            plan = approval.facts["plan"]
            return not plan or approval.digest in done or finished.get(plan, "") > approval.time

        return [
            _picked(kept.receipt.facts, "title", "files", "alreadyChanged", "lines")
            | {"done": is_done(kept.receipt), **_origin(kept)}
            for kept in {kept.receipt.path: kept for kept in approvals}.values()
        ]

    def _gaps(self, moment: Moment) -> Iterator[Data]:
        commit = moment.step.commit.id
        for finding in self._refused.get(commit, ()):
            yield {"commit": commit, "rule": finding.rule.id, "message": finding.message}
        if moment.unplanned:
            yield {
                "commit": commit,
                "rule": "no plan",
                "message": f"none was required: {first_few(moment.unplanned, 3)}",
            }


class _Timeline:
    """Deploys and rollbacks, oldest first, each with what was live after it."""

    def __init__(self, trail: Trail) -> None:
        self._trail, self._stretches, self._shipped = trail, _Stretches(trail), 0
        self._live: list[Data] = []
        self.events: list[Data] = []
        attached = {kept.receipt.facts.get("smoke") for kept in trail.of_kind(Deploy)}
        adders: dict[type[Any], Callable[[Kept[Any]], None]] = {
            Deploy: self._deploy,
            Rollback: self._rollback,
            Smoke: self._smoke,
        }
        for kept in trail.of_kind(*adders):
            if kept.receipt.path not in attached:
                adders[type(kept.receipt)](kept)
        self.unreleased = self._stretches.between(self._shipped, len(trail.moments))

    def _deploy(self, kept: Kept[Deploy]) -> None:
        facts, trail = kept.receipt.facts, self._trail
        # Where the deployed commit is. If a rebase has replaced it, where its receipts arrived.
        basis = trail.receipts.get(facts.get("verify") or facts.get("override") or "", kept)
        end = trail.position.get(kept.receipt.commit or "", basis.position) + 1
        details = _picked(facts, "gate", "target", "url") | self._stretches.between(self._shipped, end)
        details |= {
            name: _proof(trail.receipts.get(str(facts.get(name)))) for name in ("verify", "smoke", "later_smoke")
        }
        acted = facts["stage"] != "command"
        if acted:
            self._shipped = max(self._shipped, end)
            self._live.append(_picked(facts, "time", "commit", "result") | {"content": kept.receipt.digest})
        self._add(kept, details, is_presumed=not acted)

    def _rollback(self, kept: Kept[Rollback]) -> None:
        while (
            kept.receipt.facts["stage"] != "command" and self._live and self._live[-1]["content"] == kept.receipt.digest
        ):
            self._live.pop()
        self._add(kept, {"reason": kept.receipt.facts["reason"]}, is_presumed=True)

    def _smoke(self, kept: Kept[Verify]) -> None:
        """A smoke run on its own speaks for the release before it, whose own receipt stays as it was written."""
        for event in self.events[-1:]:
            if (event["kind"], event["content"]) == (Deploy.kind, kept.receipt.digest) and event["stage"] in (
                "smoke",
                "complete",
            ):
                event["later_smoke"] = _proof(kept)
                event["live"]["result"] = self._live[-1]["result"] = kept.receipt.facts["result"]

    def _add(self, kept: Kept[Any], details: Data, is_presumed: bool) -> None:
        """Only a deploy that ran says what is live. After anything else it is our best reading."""
        facts = kept.receipt.facts
        event = _picked(facts, "kind", "result", "stage", "commit") | _origin(kept) | details
        live = {**self._live[-1], "presumed": is_presumed} if self._live else None
        self.events.append(
            event | {"content": kept.receipt.digest, "interrupted": bool(facts.get("interrupted")), "live": live}
        )


def report_data(trail: Trail, day: date | None) -> Data:
    timeline = _Timeline(trail)
    if day is None:
        events, live = timeline.events, [event["live"] for event in timeline.events[-1:] if event["live"]]
    else:
        events, live = _on_day(timeline.events, day.isoformat())
    return {
        "date": day and day.isoformat(),
        "notes": trail.notes,
        "unreleased": None if day else timeline.unreleased,
        "live": live,
        "timeline": events[::-1],
    }


def _on_day(events: list[Data], day: str) -> tuple[list[Data], list[Data]]:
    """That day's events, with the deploys of whatever was live during it; and those live states."""
    before = [event for event in events if event["time"] < day]
    during = [event for event in events if event["time"].startswith(day)]
    live = {event["live"]["time"]: event["live"] for event in before[-1:] + during if event["live"]}
    return [event for event in before if event["time"] in live] + during, list(live.values())
