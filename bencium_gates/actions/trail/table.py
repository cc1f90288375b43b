"""The auditor's table: one row to each change that reached an environment."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from bencium_gates.actions.trail.consent import Consent
from bencium_gates.actions.trail.history import Trail
from bencium_gates.actions.trail.stretches import Data
from bencium_gates.actions.trail.timeline import Timeline
from bencium_gates.core.text import count, joined, printable
from bencium_gates.receipts.deploy import OVERRIDDEN, UNGATED

COLUMNS = (
    *("environment", "commit", "change", "pull_request", "author", "said_yes", "independent"),
    *("tests_passed", "tests_skipped", "waivers", "deployed_at", "deploy", "deployed_by", "run", "flags"),
)
_NO_CHANGE: Data = {"pull_request": None, "author": "", "said_yes": [], "independent": "", "waivers": [], "flags": []}


class Table:
    def __init__(self, trail: Trail, timeline: Timeline, environment: str) -> None:
        self._trail, self._timeline, self._environment = trail, timeline, environment
        self._consent = Consent(trail, timeline.stretches)

    def rows(self) -> list[Data]:
        """Newest first. A deploy that brought nothing new has a row of its own."""
        rows = []
        for event, steps in self._timeline.shipped:
            changes, deploy = list(self._changes(event, steps)), self._deploy(event)
            if not changes:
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
            "its record is not trusted": event["level"].startswith("does not count"),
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
        yield from (self._change(span, event) for span in self._spans(range(max(steps.start, adoption), steps.stop)))

    def _spans(self, steps: range) -> Iterator[range]:
        """A step, or all the steps of one pull request. Bookkeeping is no change."""
        moments = self._trail.moments
        for _, group in groupby(steps, lambda at: pull["url"] if (pull := moments[at].pull) else at):
            span = list(group)
            if any(moments[at].changes_content for at in span):
                yield range(span[0], span[-1] + 1)

    def _change(self, span: range, event: Data) -> Data:
        moments = self._trail.moments[span.start : span.stop]
        last, said = moments[-1], self._consent.to(span, event["time"])
        gaps = [gap for moment in moments for gap in self._timeline.stretches.gaps(moment) if gap["rule"] != "no plan"]
        pulls = [last.pull] if last.pull else last.merged_pulls
        flags = ["no independent yes"] * (said["independent"] in ("no", "claimed"))
        return said | {
            "commit": last.step.commit.id,
            "change": "; ".join(pull["title"] for pull in pulls) or last.step.commit.subject,
            "pull_request": pulls[0]["number"] if pulls else None,
            "author": last.pull["author"] if last.pull else said["author"],
            "flags": flags + ["refused by the audit"] * bool(gaps),
        }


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
