"""The auditor's table: one row to each change that reached an environment."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from itertools import groupby, islice
from typing import NamedTuple

from bencium_gates.actions.trail.history import Kept, Moment, Trail
from bencium_gates.actions.trail.stretches import Data
from bencium_gates.actions.trail.timeline import Timeline
from bencium_gates.core.finding import Finding
from bencium_gates.core.text import count, joined, printable
from bencium_gates.engine.excuses import CURE, LATER_WAIVER
from bencium_gates.receipts.approval import Approval
from bencium_gates.receipts.deploy import OVERRIDDEN, UNGATED
from bencium_gates.receipts.waiver import Waiver

COLUMNS = (
    *("environment", "commit", "change", "pull_request", "author", "said_yes", "independent"),
    *("tests_passed", "tests_skipped", "waivers", "deployed_at", "deploy", "deployed_by", "run", "flags"),
)
_NO_CHANGE: Data = {"pull_request": None, "author": "", "said_yes": [], "independent": "", "waivers": [], "flags": []}


class Yes(NamedTuple):
    by: str
    how: str
    is_someone_else: bool


class Table:
    def __init__(self, trail: Trail, timeline: Timeline, environment: str) -> None:
        self._trail, self._timeline, self._environment = trail, timeline, environment
        self._late: dict[str, list[Kept[Approval]]] = {}  # by the paths that had already changed
        for kept in trail.of_kind(Approval):
            for path in kept.receipt.facts["alreadyChanged"]:
                self._late.setdefault(path, []).append(kept)
        self._excused: dict[str | None, list[Finding]] = {}
        for finding in (finding for finding in trail.findings if finding.excuse):
            self._excused.setdefault(finding.commit, []).append(finding)

    def rows(self) -> list[Data]:
        """Newest first. A deploy that brought nothing new has a row only if it stands out."""
        rows = []
        for event, steps in self._timeline.shipped:
            changes, deploy = list(self._changes(event, steps)), self._deploy(event)
            if not changes and deploy["flags"]:
                changes = [_NO_CHANGE | {"commit": event["commit"], "change": "Content that had gone out before"}]
            rows += [deploy | change | {"flags": change["flags"] + deploy["flags"]} for change in changes]
        return rows[::-1]

    def _deploy(self, event: Data) -> Data:
        tests = (event["verify"] or {}).get("tests", {})
        is_made_good = (event["later_smoke"] or {}).get("result") == "PASSED"
        flags = {
            "override": event["gate"] == OVERRIDDEN,
            "ungated deploy": event["gate"] == UNGATED,
            "may not be live": event["stage"] == "started",
            "checks failed after the deploy": event["result"] in ("FAILED", "WARNED") and not is_made_good,
            "rolled back": event["rolled_back"],
        }
        return {
            "environment": self._environment,
            "tests_passed": tests.get("passed", 0) if tests else None,
            "tests_skipped": tests.get("skipped", 0) if tests else None,
            "deployed_at": event["time"],
            "deploy": event["verdict"],
            "deployed_by": joined(event["by"], event["agent"], by=" through "),
            "run": event["ciRun"],
            "flags": [flag for flag, holds in flags.items() if holds],
        }

    def _changes(self, event: Data, steps: range | None) -> Iterator[Data]:
        moments, adoption = self._trail.moments, self._trail.adoption
        if steps is None:
            flags = ["not in this history"]
            yield _NO_CHANGE | {"commit": event["commit"], "change": "A release from another branch", "flags": flags}
            return
        if before := [commit for at in steps if at < adoption for commit in moments[at].step.brought_in[:1]]:
            text = f"{count(len(before), 'commit')} up to the adoption of the gates"
            yield _NO_CHANGE | {"commit": before[-1].id, "change": text}
        yield from map(self._change, self._spans(range(max(steps.start, adoption), steps.stop)))

    def _spans(self, steps: range) -> Iterator[range]:
        """A step, or all the steps of one pull request. Bookkeeping is no change."""
        moments = self._trail.moments
        for _, group in groupby(steps, lambda at: pull["url"] if (pull := moments[at].pull) else at):
            span = list(group)
            if any(moments[at].changes_content for at in span):
                yield range(span[0], span[-1] + 1)

    def _change(self, span: range) -> Data:
        moments = self._trail.moments[span.start : span.stop]
        last, authors = moments[-1], _authors(moments)
        yeses = list(dict.fromkeys(self._yeses(span, authors)))
        independent = _independence(yeses, needs_one=any(moment.sources for moment in moments))
        gaps = [gap for moment in moments for gap in self._timeline.stretches.gaps(moment) if gap["rule"] != "no plan"]
        flags = ["no independent yes"] * (independent in ("no", "claimed")) + ["refused by the audit"] * bool(gaps)
        return {
            "commit": last.step.commit.id,
            "change": last.pull["title"] if last.pull else last.step.commit.subject,
            "pull_request": last.pull and last.pull["number"],
            "author": last.pull["author"] if last.pull else ", ".join(authors),
            "said_yes": [f"{yes.by} ({yes.how})" for yes in yeses],
            "independent": independent,
            "waivers": self._waivers(span),
            "flags": flags,
        }

    def _yeses(self, span: range, authors: Sequence[str]) -> Iterator[Yes]:
        for at in span:
            moment = self._trail.moments[at]
            given: list[Approval | Waiver] = [*moment.approvals, *self._given_later(at), *self._waivers_of(at)]
            for receipt in given:
                kept = self._trail.kept(receipt)
                signer = kept.level.removeprefix("signed by ") if kept.level.startswith("signed by ") else None
                how = joined(receipt.how, signer and kept.level, by=", ")
                yield Yes(receipt.by, how, not any(_is_same_person(receipt.by, author) for author in authors))
            yield from (
                Yes(review["by"], "reviewed", True) for review in (moment.pull["reviews"] if moment.pull else ())
            )

    def _given_later(self, at: int) -> Iterator[Approval]:
        """The approvals that cured a step."""
        for finding in self._findings(at):
            later = (kept for kept in self._late.get(finding.path, ()) if (kept.position or 0) > at)
            yield from islice((kept.receipt for kept in later if kept.receipt.names(finding)), finding.excuse == CURE)

    def _findings(self, at: int) -> list[Finding]:
        return self._excused.get(self._trail.moments[at].step.commit.id, [])

    def _waivers_of(self, at: int) -> list[Waiver]:
        """Those that the step brings, and those that lift its findings afterwards."""
        found = [*self._timeline.stretches.added(Waiver, range(at, at + 1)), *self._waived_later(at)]
        return [kept.receipt for kept in found if not kept.level.startswith("does not count")]

    def _waived_later(self, at: int) -> Iterator[Kept[Waiver]]:
        lifted = [finding for finding in self._findings(at) if finding.excuse == LATER_WAIVER]
        later = (kept for kept in (self._trail.of_kind(Waiver) if lifted else ()) if (kept.position or 0) > at)
        return (kept for kept in later if any(map(kept.receipt.names, lifted)))

    def _waivers(self, span: range) -> list[str]:
        pulls = filter(None, (self._trail.moments[at].pull for at in span))
        reasons = [f"{one.by}: {one.facts['reason']}" for at in span for one in self._waivers_of(at)]
        reasons += [
            f"{review['by']}: {review['waive']}" for pull in pulls for review in pull["reviews"] if "waive" in review
        ]
        return list(dict.fromkeys(reasons))


def _authors(moments: Sequence[Moment]) -> list[str]:
    """Whoever merges a branch has not written it."""
    commits = [commit for moment in moments for commit in moment.step.brought_in]
    return list(dict.fromkeys(commit.author for commit in [c for c in commits if len(c.parents) < 2] or commits))


def _is_same_person(by: str, author: str) -> bool:
    return by.partition("<")[0].strip().casefold() == author.casefold()


def _independence(yeses: Sequence[Yes], needs_one: bool) -> str:
    """A name that an agent passed on is only its word."""
    others = [yes for yes in yeses if yes.is_someone_else]
    if any(not yes.how.startswith("relayed") for yes in others):
        return "yes"
    return "claimed" if others else "no" if needs_one else "not needed"


def as_csv(rows: Sequence[Data]) -> str:
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_ALL).writerows(
        [COLUMNS, *([_cell(row[name]) for name in COLUMNS] for row in rows)]
    )
    return text.getvalue()


def _cell(value: object) -> str:
    """An apostrophe keeps a spreadsheet from running a formula, or reading an id such as 12e3 as a number."""
    text = printable("; ".join(value) if isinstance(value, list) else "" if value is None else str(value))
    is_risky = isinstance(value, str | list) and re.match(r"\s*[=+\-@\uff1d\uff0b\uff0d\uff20]|[\d\s.,/:eE%-]+$", text)
    return f"'{text}" if is_risky else text
