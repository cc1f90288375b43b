"""How checks and rows fared. Every row starts as failed, and only evidence changes that."""

from collections import Counter
from dataclasses import dataclass, field
from typing import cast

from bencium_gates.actions.proof.runner import Run
from bencium_gates.core.finding import Finding
from bencium_gates.formats.acceptance import Row
from bencium_gates.formats.attestations import STRICTEST_FIRST, Attestation
from bencium_gates.formats.config import Check
from bencium_gates.formats.junit import Reported
from bencium_gates.receipts.runs import Result
from bencium_gates.receipts.verify import CheckFacts, Method, ReplayFacts, RowFacts, VerifyFacts

_NO_EVIDENCE = "no evidence"


@dataclass
class CheckResult:
    check: Check
    run: Run
    reason: str = ""  # why it failed
    cases: list[Reported] = field(default_factory=list)

    def facts(self) -> CheckFacts:
        verdict = {"status": "fail", "reason": self.reason} if self.reason else {"status": "pass"}
        report = {"junit": self.check.junit, "tests": dict(Counter(case.status for case in self.cases))}
        return cast(
            CheckFacts, {"name": self.check.name, **self.run.facts(), **verdict, **(report if self.check.junit else {})}
        )


@dataclass
class RowResult:
    row: Row
    status: str = "fail"
    method: Method = "none"
    reason: str = _NO_EVIDENCE
    runs: list[Run] = field(default_factory=list)
    evidence: str = ""
    covers: str = ""  # the digest of the files that it covers
    carried_from: str = ""
    review: Attestation | None = None

    def attest(self, said: Attestation, method: Method = "attested") -> None:
        self.status, self.method, self.evidence = said.status, method, said.evidence
        self.reason = "" if said.status == "pass" else said.evidence or _NO_EVIDENCE

    def tighten(self, status: str, reason: str) -> None:
        if STRICTEST_FIRST.index(status) < STRICTEST_FIRST.index(self.status):
            self.status, self.reason = status, reason

    def facts(self) -> RowFacts:
        always = {"text": self.row.text, "status": self.status, "method": self.method, "proofs": self.row.proofs}
        optional = {
            "name": self.row.name != self.row.text and self.row.name,
            "reason": self.reason,
            "runs": [run.facts() for run in self.runs],
            "evidence": self.evidence,
            "coversSha256": self.covers,
            "carriedFrom": self.carried_from,
            "review": self.review and self.review._asdict(),
        }
        return cast(RowFacts, {**always, **{key: value for key, value in optional.items() if value}})


@dataclass
class Results:
    checks: list[CheckResult]
    rows: list[RowResult]
    problems: list[str] = field(default_factory=list)  # what fails the whole, whatever the rows say
    reviewer: Run | None = None
    findings: list[Finding] = field(default_factory=list)  # of the replay
    replay: ReplayFacts | None = None

    @property
    def unproved(self) -> list[RowResult]:
        return [result for result in self.rows if result.method == "none" and result.reason == _NO_EVIDENCE]

    @property
    def objections(self) -> list[str]:
        return [*self.problems, *(f"{finding.rule.id}: {finding.fact}" for finding in self.findings if finding.blocks)]

    @property
    def result(self) -> Result:
        statuses = {result.status for result in self.rows}
        if self.objections or "fail" in statuses or any(check.reason for check in self.checks):
            return "FAILED"
        return "WARNED" if "skip" in statuses else "PASSED"

    def failures(self) -> list[tuple[str, str]]:
        """The name and the cause of each command or test that failed."""
        checks = [(result.check.name, result.reason) for result in self.checks if result.reason]
        return checks + [(r.row.text, r.reason) for r in self.rows if r.method == "run" and r.status != "pass"]

    def failed_runs(self) -> list[Run]:
        runs = [check.run for check in self.checks] + [run for row in self.rows for run in row.runs]
        return list({run.cmd: run for run in runs if not run.passed}.values())

    def facts(self) -> VerifyFacts:
        checks, rows = [check.facts() for check in self.checks], [row.facts() for row in self.rows]
        names: dict[str, list[str]] = {"pass": [], "skip": [], "fail": []}
        for check in checks:
            names[check["status"]].append(check["name"])
        for row in rows:
            names[row["status"]].append(row["text"])
        facts: VerifyFacts = {
            "result": self.result,
            "configuration": [],
            "checks": checks,
            "rows": rows,
            "problems": self.objections,
            "passedTests": names["pass"],
            "warnedTests": names["skip"],
            "failedTests": names["fail"],
        }
        if self.reviewer:
            facts["reviewer"] = self.reviewer.facts()
        if self.replay:
            facts["replay"] = self.replay
        return facts
