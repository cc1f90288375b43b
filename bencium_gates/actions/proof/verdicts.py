"""What `verify`, `smoke` and `deploy` share: evidence in, and a verdict out."""

import os
from collections.abc import Iterator, Mapping

from bencium_gates.actions.proof.results import CheckResult, Results
from bencium_gates.actions.work.project import Project
from bencium_gates.cli.findings import as_data, as_text
from bencium_gates.cli.options import read_input
from bencium_gates.cli.outcome import Outcome
from bencium_gates.cli.terminal import labelled
from bencium_gates.core.errors import parse_file
from bencium_gates.core.fix import Fix, ours
from bencium_gates.core.text import count, joined, printable
from bencium_gates.formats.attestations import Attestations, blank_form, form_text, parse_attestations
from bencium_gates.formats.config import read_config
from bencium_gates.formats.environments import PRODUCTION, Environment, for_environment
from bencium_gates.receipts.runs import RESULT_WORDS
from bencium_gates.receipts.verify import ReplayFacts, Verify, VerifyFacts, tally, tests_reported

_FAILURES_SHOWN = 5


def read_evidence(
    project: Project, path: str | None, kind: type[Verify], environment: Environment | None = None
) -> Attestations:
    if path is None:
        return {}
    project.inputs.append(os.path.relpath(path))
    url, name = (environment or read_config(project.disk)).url, "standard input" if path == "-" else path
    return parse_file(name, read_input(path), lambda data: parse_attestations(data, kind.kind, url))


def tally_text(facts: VerifyFacts) -> str:
    numbers = tally(facts)
    proved = f"{count(numbers['checks'], 'check')}, {count(numbers['run'], 'row')} run, {numbers['attested']} attested"
    return joined(proved, tests_text(tests_reported(facts)), replay_text(facts.get("replay")), by="; ")


def tests_text(tests: Mapping[str, int]) -> str:
    failed = f", {tests['failed']} failed" if tests.get("failed") else ""
    return f"{count(tests.get('passed', 0), 'test')} passed{failed}, {tests.get('skipped', 0)} skipped" if tests else ""


def replay_text(facts: ReplayFacts | None) -> str:
    numbers = {"replayed": len(facts["files"]), "accepted": len(facts["accepted"])} if facts else {}
    return ", ".join(f"{count(number, 'changed test file')} {fate}" for fate, number in numbers.items() if number)


def outcome_of(
    project: Project, kind: type[Verify], results: Results, receipt: Verify | None, environment: str = PRODUCTION
) -> Outcome:
    facts, word, lines = results.facts(), RESULT_WORDS[results.result], list(map(printable, _lines(results)))
    form = blank_form(row.row for row in results.unproved)
    if results.unproved:
        fix = Fix(
            "check these rows, fill this in, and pass it on stdin",
            ours(kind.kind, *for_environment(environment), "--commit", "--evidence", "-"),
        )
        lines += [labelled("help", (fix,)), form_text(form)]
    shown = [finding for finding in results.findings if finding.label]
    lines.append(as_text(shown))
    level = project.trust.level(receipt) if receipt else "dry run, nothing written"
    data = {
        "result": word,
        "level": level,
        "receipt": receipt and receipt.path,
        "counts": tally(facts),
        "checks": facts["checks"],
        "rows": facts["rows"],
        "tests": tests_reported(facts),
        "replay": results.replay,
        "findings": as_data(shown),
        "problems": results.objections,
        "evidence_needed": form,
    }
    return Outcome(
        joined(*lines, f"{kind.kind} {word} ({level}): {tally_text(facts)}"), data, results.result == "PASSED"
    )


def _lines(results: Results) -> Iterator[str]:
    for check in (check for check in results.checks if check.reason):
        yield f"fail  check {check.check.name}: {check.reason}"
        yield from _only_in_the_report(check)
    yield from (joined(f"{row.status}  {row.row.name}", row.reason, by=": ") for row in results.rows)
    yield from (f"fail  {problem}" for problem in results.problems)


def _only_in_the_report(check: CheckResult) -> list[str]:
    """Mocha has one reporter at a time, so with a report it prints nothing."""
    failures = ((case.name, case.message.strip().partition("\n")[0]) for case in check.cases if case.status == "failed")
    unsaid = [(name, message) for name, message in failures if name not in check.run.tail]
    return [f"      {name}: {message[:200]}" for name, message in unsaid[:_FAILURES_SHOWN] if message]
