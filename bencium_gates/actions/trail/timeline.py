"""Arranges the trail by release: what went to an environment, what was verified, and what was live when."""

from collections.abc import Iterator
from typing import NamedTuple

from bencium_gates.actions.trail.history import Trail
from bencium_gates.actions.trail.stretches import Data, Stretches, origin_of, picked, proof_of
from bencium_gates.formats.digest import content_digest
from bencium_gates.receipts.deploy import Deploy, verdict_on
from bencium_gates.receipts.ledger import is_of
from bencium_gates.receipts.resume import Resume
from bencium_gates.receipts.rollback import Rollback
from bencium_gates.receipts.smoke import Smoke
from bencium_gates.receipts.standing import Standing
from bencium_gates.receipts.verify import Verify

_ENTRIES_THAT_MATTER = 500  # to what is live after one


class Shipped(NamedTuple):
    event: Data
    steps: range | None  # that it was the first to take there; none if it was not made from this history


class Timeline:
    """An environment's deploys, rollbacks and resumes, oldest first, each with what was live after it."""

    def __init__(self, trail: Trail, environment: str) -> None:
        self._trail, self.stretches, self._reached = trail, Stretches(trail), 0
        self._standing = Standing(trail.ledger, environment, trail.trust)
        self._position = {path: number for number, path in enumerate(self._standing.paths)}
        self.shipped: list[Shipped] = []
        self._attached: set[str | None] = set()
        self._by_content: dict[str, list[Data]] = {}
        self.events = list(self._events())
        self.unreleased = self.stretches.between(self._reached, len(trail.moments))

    def _events(self) -> Iterator[Data]:
        standing = self._standing
        acts: dict[str, Deploy | Rollback] = {act.id: act for act in standing.acts(Deploy, Rollback)}
        self._attached = {act.facts.get("smoke") for act in acts.values() if isinstance(act, Deploy)}
        last: Data = {}
        for path in standing.paths:
            if act := acts.get(path):
                yield (last := self._deploy(act) if isinstance(act, Deploy) else self._rollback(act))
            elif is_of(Resume, path):
                yield self._resume(standing.ledger.read(Resume, path))
            elif is_of(Smoke, path) and path not in self._attached:
                self._smoke(standing.ledger.read(Smoke, path), last)

    def _deploy(self, deploy: Deploy) -> Data:
        facts, trail = deploy.facts, self._trail
        end = self._end_of(deploy)
        details = picked(facts, "gate", "target", "url", "recorded", "ungated") | {"offline": deploy.was_offline}
        details |= self.stretches.between(self._reached, end or 0)
        details["verify"] = proof_of(trail.find(Verify, facts.get("verify")))
        details |= {"smoke": proof_of(trail.find(Smoke, facts.get("smoke"))), "later_smoke": None}
        event = self._event(deploy, details)
        self._by_content.setdefault(deploy.digest, []).append(event)
        if deploy.took_effect or not deploy.has_ended:
            self.shipped.append(Shipped(event, None if end is None else range(self._reached, end)))
        if deploy.took_effect:
            self._reached = max(self._reached, end or 0)
        return event

    def _end_of(self, deploy: Deploy) -> int | None:
        """Just past the step whose content was deployed. A branch's content is no step's, unless a squash kept it."""
        trail, facts = self._trail, deploy.facts
        for commit in (facts.get("head", ""), deploy.commit or ""):
            if (at := trail.position.get(commit)) is not None and trail.moments[at].step.commit.id == commit:
                return at + 1
        paths = (facts.get("verify", ""), facts.get("override", ""), deploy.path)
        arrived = next((kept.position for kept in map(trail.receipts.get, paths) if kept), None)
        return arrived + 1 if arrived is not None and self._has_content(arrived, deploy) else None

    def _has_content(self, at: int, deploy: Deploy) -> bool:
        moment = self._trail.moments[at]
        tree = self._trail.repo.tree(moment.step.commit.id)
        return deploy.commit is None or content_digest(tree, moment.trust.policy.acceptance_file) == deploy.digest

    def _rollback(self, rollback: Rollback) -> Data:
        for event in self._by_content.pop(rollback.digest, ()) if rollback.took_effect else ():
            event["rolled_back"] = True
        return self._event(rollback, {"reason": rollback.facts["reason"]})

    def _resume(self, resume: Resume) -> Data:
        facts = {"kind": resume.kind, "commit": resume.commit, "content": resume.digest}
        return (
            facts | origin_of(self._trail.kept(resume)) | {"reason": resume.facts["reason"], **self._after(resume.path)}
        )

    def _smoke(self, smoke: Smoke, last: Data) -> None:
        """A smoke run on its own speaks for the release before it, whose own entry stays as it was written."""
        if (last.get("kind"), last.get("content")) == (Deploy.kind, smoke.digest) and last["stage"] in (
            "smoke",
            "complete",
        ):
            last["later_smoke"] = proof_of(self._trail.kept(smoke))
            last |= self._after(smoke.path)

    def _event(self, act: Deploy | Rollback, details: Data) -> Data:
        event = picked(act.facts, "kind", "result", "stage", "commit") | origin_of(self._trail.kept(act)) | details
        event |= {"content": act.digest, "interrupted": bool(act.facts.get("interrupted")), "rolled_back": False}
        event |= {"verdict": verdict_on(act, act.passed), **self._after(act.path)}
        return event

    def _after(self, path: str) -> Data:
        now, end = self._standing, self._position[path] + 1
        then = Standing(
            now.ledger, now.environment, self._trail.trust, now.paths[max(0, end - _ENTRIES_THAT_MATTER) : end]
        )
        if (live := then.live) is None:
            return {"live": None}
        result = "PASSED" if then.went_well(live) else "FAILED" if live.passed else live.facts["result"]
        state = picked(live.facts, "time", "commit", "gate") | {"content": live.digest, "result": result}
        return {"live": state | {"presumed": then.is_presumed}}

    @property
    def live(self) -> list[Data]:
        paths = self._standing.paths
        return list(filter(None, [self._after(paths[-1])["live"]] if paths else []))


def on_day(events: list[Data], day: str) -> tuple[list[Data], list[Data]]:
    """That day's events, with the deploys of whatever was live during it; and those live states."""
    before = [event for event in events if event["time"] < day]
    during = [event for event in events if event["time"].startswith(day)]
    live = {event["live"]["time"]: event["live"] for event in before[-1:] + during if event["live"]}
    return [event for event in before if event["time"] in live] + during, list(live.values())
