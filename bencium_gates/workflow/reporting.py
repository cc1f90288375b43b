"""Arranges the trail by release: who approved what, what was verified, and what was live when."""

from __future__ import annotations

from collections import defaultdict
from datetime import date
from typing import Any

from bencium_gates.harness.receipts import timestamp
from bencium_gates.model import Finding
from bencium_gates.workflow.trail import Kept, Trail

Data = dict[str, Any]


def _origin(kept: Kept) -> Data:
    receipt, facts = kept.receipt, kept.receipt.facts
    return {
        "receipt": receipt.path,
        "time": receipt.time,
        "by": facts["by"],
        "relayed": bool(facts.get("relayed")),
        "level": kept.level,
        "removed": not kept.is_current,
    }


def _proof(kept: Kept | None) -> Data | None:
    if kept is None:
        return None
    facts = kept.receipt.facts
    checks = [{key: check[key] for key in ("name", "cmd", "status")} for check in facts["checks"]]
    rows = [
        {key: row[key] for key in ("text", "status", "method")}
        | {
            "evidence": row.get("evidence")
            or row.get("reason")
            or "; ".join(proof.removeprefix("Verify: ") for proof in row["proofs"])
        }
        for row in facts["rows"]
    ]
    return {**_origin(kept), "result": facts["result"], "checks": checks, "rows": rows}


def _add_later_smoke(event: Data, smoke: Kept, live: list[Data]) -> None:
    """A smoke run on its own speaks for the release before it, whose own receipt stays as it was written."""
    if (
        event["kind"] == "deploy"
        and event["content"] == smoke.receipt.digest
        and event["stage"] in ("smoke", "complete")
    ):
        event["later_smoke"] = _proof(smoke)
        event["live"]["result"] = live[-1]["result"] = smoke.receipt.facts["result"]


class Report:
    def __init__(self, trail: Trail) -> None:
        self._trail = trail
        self._added: dict[int, list[Kept]] = defaultdict(list)
        for kept in (*trail.of_kind("approval"), *trail.of_kind("done"), *trail.of_kind("waiver")):
            self._added[kept.position].append(kept)
        self._approvals = {kept.receipt.digest: kept for kept in trail.of_kind("approval")}
        self._refused: dict[str | None, list[Finding]] = defaultdict(list)
        for finding in trail.findings:
            if finding.blocks:
                self._refused[finding.commit].append(finding)

    def _changes(self, first: int, end: int) -> Data:
        """What the steps from `first` up to `end` hold."""
        moments = self._trail.moments[first:end]
        added = [kept for position in range(first, end) for kept in self._added.get(position, ())]
        done = {kept.receipt.digest for kept in added if kept.receipt.kind == "done"}
        approvals = {kept.receipt.path: kept for kept in added if kept.receipt.kind == "approval"}
        approvals |= {kept.receipt.path: kept for kept in filter(None, map(self._approvals.get, done))}
        unrecorded = []
        for moment in moments:
            commit = moment.step.commit
            gaps = [(finding.rule, finding.message) for finding in self._refused.get(commit.id, ())]
            if moment.unplanned:
                more = f" and {len(moment.unplanned) - 3} more" if len(moment.unplanned) > 3 else ""
                gaps.append(("no plan", f"none was required: {', '.join(moment.unplanned[:3])}{more}"))
            unrecorded += [{"commit": commit.id, "rule": rule, "message": message} for rule, message in gaps]
        return {
            "commits": [
                {"id": commit.id, "time": timestamp(commit.time), "author": commit.author, "subject": commit.subject}
                for moment in reversed(moments)
                for commit in moment.step.brought_in
            ],
            "plans": [
                {key: kept.receipt.facts[key] for key in ("title", "files", "alreadyChanged")}
                | {"done": kept.receipt.digest in done, **_origin(kept)}
                for kept in approvals.values()
            ],
            "decisions": list({d["path"]: d for moment in moments for d in moment.decisions}.values()),
            "waivers": [self._waiver(kept) for kept in added if kept.receipt.kind == "waiver"],
            "unrecorded": unrecorded,
        }

    def _waiver(self, kept: Kept) -> Data:
        return {key: kept.receipt.facts[key] for key in ("reason", "scope", "findings")} | _origin(kept)

    def _shipped_position(self, deploy: Kept) -> int:
        """Where the deployed commit is. If a rebase has replaced it, where its receipts arrived."""
        facts, trail = deploy.receipt.facts, self._trail
        basis = trail.receipts.get(facts.get("verify") or facts.get("override") or "", deploy)
        return trail.position.get(facts.get("commit", ""), basis.position)

    def timeline(self) -> tuple[list[Data], Data]:
        """Deploys and rollbacks, oldest first, each with what was live after it; and what is not yet released."""
        trail, shipped = self._trail, 0
        events: list[Data] = []
        live: list[Data] = []
        attached = {kept.receipt.facts.get("smoke") for kept in trail.of_kind("deploy")}
        kinds = ("deploy", "rollback", "smoke")
        for kept in sorted(
            (kept for kind in kinds for kept in trail.of_kind(kind)), key=lambda kept: kept.receipt.time
        ):
            facts = kept.receipt.facts
            if facts["kind"] == "smoke":
                if events and kept.receipt.path not in attached:
                    _add_later_smoke(events[-1], kept, live)
                continue
            event = {key: facts.get(key) for key in ("kind", "result", "stage", "commit")}
            event |= {"content": kept.receipt.digest, "interrupted": bool(facts.get("interrupted")), **_origin(kept)}
            acted = facts["stage"] != "command"
            if facts["kind"] == "deploy":
                end = self._shipped_position(kept) + 1
                event |= {key: facts.get(key) for key in ("gate", "target", "url")} | self._changes(shipped, end)
                event |= {
                    kind: _proof(trail.receipts.get(facts.get(kind, ""))) for kind in ("verify", "smoke", "later_smoke")
                }
                shipped = max(shipped, end) if acted else shipped
                live += [{key: event[key] for key in ("time", "commit", "content", "result")}] * acted
            else:
                event["reason"] = facts["reason"]
                while acted and live and live[-1]["content"] == kept.receipt.digest:
                    live.pop()
            # Only a deploy that ran says what is live. After anything else it is our best reading.
            event["live"] = {**live[-1], "presumed": facts["kind"] == "rollback" or not acted} if live else None
            events.append(event)
        return events, self._changes(shipped, len(trail.moments))


def report_data(trail: Trail, day: date | None) -> Data:
    events, unreleased = Report(trail).timeline()
    data: Data = {"date": day and day.isoformat(), "notes": trail.notes, "unreleased": None if day else unreleased}
    if day:
        start, events = day.isoformat(), [event for event in events if event["time"][:10] <= day.isoformat()]
        that_day = [event for event in events if event["time"] >= start]
        states = [event["live"] for event in events[-len(that_day) - 1 :]]
        data["live"] = list({state["time"]: state for state in states if state}.values())
        wanted = {state["time"] for state in data["live"]}
        events = [event for event in events if event["time"] >= start or event["time"] in wanted]
    else:
        data["live"] = [event["live"] for event in events[-1:] if event["live"]]
    return data | {"timeline": events[::-1]}
