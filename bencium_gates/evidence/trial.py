"""Puts checks and rows to the test. Every row starts as failed, and only evidence changes that."""

from __future__ import annotations

import shlex
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from bencium_gates.evidence import junit
from bencium_gates.evidence.runner import Job, Run, Runner
from bencium_gates.harness.acceptance import Row
from bencium_gates.harness.attestations import STRICTEST_FIRST, Attestation
from bencium_gates.harness.config import Check
from bencium_gates.harness.receipts import FAILED, PARTIAL, PASSED
from bencium_gates.model import BadFile


@dataclass
class CheckResult:
    check: Check
    run: Run
    reason: str = ""  # why it failed
    cases: list[junit.Case] = field(default_factory=list)

    def facts(self) -> dict[str, Any]:
        tally = Counter(case.status for case in self.cases)
        report = {"junit": self.check.junit, "tests": dict(tally)} if self.check.junit else {}
        verdict = {"status": "fail", "reason": self.reason} if self.reason else {"status": "pass"}
        return {"name": self.check.name, **self.run.facts(), **report, **verdict}


@dataclass
class RowResult:
    row: Row
    status: str = "fail"
    method: str = "none"
    reason: str = "no evidence"
    runs: list[Run] = field(default_factory=list)
    extra: dict[str, Any] = field(default_factory=dict)

    def attest(self, said: Attestation, method: str = "attested") -> None:
        self.status, self.method, self.extra["evidence"] = said.status, method, said.evidence
        self.reason = "" if said.status == "pass" else said.evidence or "no evidence"

    def tighten(self, status: str, reason: str) -> None:
        if STRICTEST_FIRST.index(status) < STRICTEST_FIRST.index(self.status):
            self.status, self.reason = status, reason

    def facts(self) -> dict[str, Any]:
        optional = {"reason": self.reason, "runs": [run.facts() for run in self.runs], **self.extra}
        core = {"text": self.row.text, "status": self.status, "method": self.method, "proofs": self.row.proofs}
        return core | {key: value for key, value in optional.items() if value}


@dataclass
class Trial:
    checks: list[CheckResult]
    rows: list[RowResult]
    problems: list[str] = field(default_factory=list)  # what fails the whole, whatever the rows say
    reviewer: Run | None = None

    @property
    def unproved(self) -> list[RowResult]:
        return [result for result in self.rows if result.method == "none" and result.reason == "no evidence"]

    @property
    def result(self) -> str:
        statuses = {result.status for result in self.rows}
        if self.problems or "fail" in statuses or any(check.reason for check in self.checks):
            return FAILED
        return PARTIAL if "skip" in statuses else PASSED

    def failures(self) -> list[tuple[str, str]]:
        """The name and the cause of each command or test that failed."""
        checks = [(result.check.name, result.reason) for result in self.checks if result.reason]
        return checks + [(r.row.text, r.reason) for r in self.rows if r.method == "run" and r.status != "pass"]

    def facts(self) -> dict[str, Any]:
        """The predicate of a receipt."""
        checks, rows = [check.facts() for check in self.checks], [row.facts() for row in self.rows]
        entries = [(check["name"], check["status"]) for check in checks] + [
            (row["text"], row["status"]) for row in rows
        ]
        lists = {"passedTests": "pass", "warnedTests": "skip", "failedTests": "fail"}
        return {
            "result": self.result,
            "configuration": [],
            "checks": checks,
            "rows": rows,
            "problems": self.problems,
            **{key: [name for name, status in entries if status == wanted] for key, wanted in lists.items()},
            **({"reviewer": self.reviewer.facts()} if self.reviewer else {}),
        }


def with_url(command: str, url: str | None) -> str:
    """A URL that means something to the shell goes in through its variable, so it stays one word."""
    return command.replace("{{deploy_url}}", url if url and shlex.quote(url) == url else "${DEPLOY_URL:?}")


def run_trial(runner: Runner, checks: Sequence[Check], rows: Sequence[Row], timeout: float, jobs: int = 1) -> Trial:
    """Run the checks, then the rows' commands. Rows with no command are left for attestation."""
    url = runner.env.get("DEPLOY_URL")
    runs: dict[str, Run] = {}
    results: dict[int, CheckResult] = {}
    # One at a time, each report is read before the next check can overwrite it.
    for batch in [checks] if jobs > 1 else [[check] for check in checks]:
        reports = {id(check): junit.Report(check.junit) for check in batch if check.junit}
        due = [check for check in batch if check.cmd not in runs or check.junit]
        runs |= runner.run_all([Job(check.cmd, check.timeout, check.name) for check in due], jobs)
        results |= {id(check): _check_result(check, runs[check.cmd], reports.get(id(check))) for check in batch}
    filled = {command: with_url(command, url) for row in rows for command in row.verify}
    runs |= runner.run_all([Job(cmd, timeout, written) for written, cmd in filled.items() if cmd not in runs], jobs)
    cases = [case for result in results.values() for case in result.cases]
    # Recorded as written: the URL may come from the environment, and hold a password.
    judged = [_row_result(row, [replace(runs[filled[cmd]], cmd=cmd) for cmd in row.verify], cases) for row in rows]
    return Trial(list(results.values()), judged)


def _check_result(check: Check, run: Run, report: junit.Report | None) -> CheckResult:
    result = CheckResult(check, run, "" if run.passed else run.outcome)
    try:
        result.cases = report.cases() if report else []
    except BadFile as fault:
        result.reason = result.reason or str(fault)
    if any(case.status == "failed" for case in result.cases):
        result.reason = result.reason or "its report holds a failed test"
    return result


def _row_result(row: Row, runs: list[Run], cases: list[junit.Case]) -> RowResult:
    if not row.verify and not row.tests:
        return RowResult(row)
    reasons = [f"`{run.cmd}`: {run.outcome}" for run in runs if not run.passed]
    for name in row.tests:
        statuses = {case.status for case in junit.named(cases, name)}
        if statuses != {"passed"}:
            missing = "is in no check's JUnit report" if cases else "needs a check with a `junit:` report"
            reasons.append(f"`{name}` {'failed' if 'failed' in statuses else 'was skipped' if statuses else missing}")
    return RowResult(row, "fail" if reasons else "pass", "run", "; ".join(reasons), runs)
