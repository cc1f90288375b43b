"""Runs the checks, then the rows' commands. Rows with no command are left for attestation."""

from collections.abc import Sequence

from bencium_gates.actions.proof.reported import called, corrected
from bencium_gates.actions.proof.results import CheckResult, Results, RowResult
from bencium_gates.actions.proof.runner import Job, Run, Runner, with_url
from bencium_gates.core.errors import BadFile
from bencium_gates.core.text import first_few, joined
from bencium_gates.formats.acceptance import Row
from bencium_gates.formats.config import Check
from bencium_gates.formats.junit import ExpectedReport, Reported


def run_checks(runner: Runner, checks: Sequence[Check], rows: Sequence[Row], timeout: float, jobs: int = 1) -> Results:
    runs: dict[str, Run] = {}
    # One at a time, each report is read before the next check can overwrite it.
    batches = [checks] if jobs > 1 else [[check] for check in checks]
    checked = [result for batch in batches for result in _run_batch(runner, batch, runs, jobs)]
    commands = _run_rows(runner, rows, runs, timeout, jobs)
    cases = [case for result in checked for case in result.cases]
    return Results(checked, [_row_result(row, commands, cases) if row.is_run else RowResult(row) for row in rows])


def _run_batch(runner: Runner, checks: Sequence[Check], runs: dict[str, Run], jobs: int) -> list[CheckResult]:
    """A command that is among `runs` is not run again, unless for its report."""
    reports = [ExpectedReport(check.junit) if check.junit else None for check in checks]
    due = [check for check in checks if check.cmd not in runs or check.junit]
    runs |= runner.run_all([Job(check.cmd, check.timeout, check.name) for check in due], jobs)
    return [_check_result(check, runs[check.cmd], report) for check, report in zip(checks, reports, strict=True)]


def _run_rows(runner: Runner, rows: Sequence[Row], runs: dict[str, Run], timeout: float, jobs: int) -> dict[str, Run]:
    filled = {command: with_url(command, runner.env.get("DEPLOY_URL")) for row in rows for command in row.verify}
    runs |= runner.run_all([Job(cmd, timeout, written) for written, cmd in filled.items() if cmd not in runs], jobs)
    # Recorded as written: the URL may come from the environment, and hold a password.
    return {written: runs[cmd]._replace(cmd=written) for written, cmd in filled.items()}


def _check_result(check: Check, run: Run, report: ExpectedReport | None) -> CheckResult:
    reason = "" if run.passed else run.outcome
    try:
        cases = corrected(report.cases()) if report else []
    except BadFile as fault:
        return CheckResult(check, run, reason or str(fault))
    return CheckResult(check, run, joined(reason, _fault_of_report(cases), by="; "), cases)


def _fault_of_report(cases: list[Reported]) -> str:
    if failed := [case.name for case in cases if case.status == "failed"]:
        return f"its report holds a failed test: {first_few(failed, 3)}"
    return "its report holds no test that ran" if {case.status for case in cases} == {"skipped"} else ""


def _row_result(row: Row, commands: dict[str, Run], cases: list[Reported]) -> RowResult:
    runs = [commands[command] for command in row.verify]
    reasons = [f"`{run.cmd}`: {run.outcome}" for run in runs if not run.passed]
    reasons += [f"`{name}` {fault}" for name in row.tests if (fault := _fault_of_test(name, cases))]
    return RowResult(row, "fail" if reasons else "pass", "run", "; ".join(reasons), runs)


def _fault_of_test(name: str, cases: list[Reported]) -> str | None:
    statuses = {case.status for case in called(cases, name)}
    if not statuses:
        return "is in no check's JUnit report" if cases else "needs a check with a `junit:` report"
    return "failed" if "failed" in statuses else "was skipped" if "skipped" in statuses else None
