"""What `verify`, `smoke` and `deploy` share: evidence in, a trial's result out."""

from __future__ import annotations

import os

from bencium_gates.commands.common import Outcome, read_input
from bencium_gates.commands.verdicts import tally, tally_text
from bencium_gates.evidence.trial import Trial
from bencium_gates.harness.attestations import Attestations, blank_form, form_text, parse_attestations
from bencium_gates.harness.config import read_config
from bencium_gates.harness.receipts import FAILED, PARTIAL, PASSED, Receipt
from bencium_gates.model import parse_file
from bencium_gates.output.terminal import labelled, printable
from bencium_gates.workflow.project import Project

RESULTS = {PASSED: "passed", PARTIAL: "partial", FAILED: "failed"}


def read_evidence(project: Project, path: str | None, kind: str) -> Attestations:
    if path is None:
        return {}
    project.inputs.append(os.path.relpath(path))
    url, name = read_config(project.disk).url, "standard input" if path == "-" else path
    return parse_file(name, read_input(path), lambda data: parse_attestations(data, kind, url))


def trial_outcome(project: Project, kind: str, trial: Trial, receipt: Receipt | None) -> Outcome:
    facts, result = trial.facts(), RESULTS[trial.result]
    lines = [f"fail  check {check.check.name}: {check.reason}" for check in trial.checks if check.reason]
    lines += [f"{row.status}  {row.row.text}" + (f": {row.reason}" if row.reason else "") for row in trial.rows]
    lines = [printable(line) for line in [*lines, *(f"fail  {problem}" for problem in trial.problems)]]
    form = blank_form(row.row for row in trial.unproved)
    if trial.unproved:
        advice = f"check these rows, fill this in, and pass it on stdin: bencium-gates {kind} --commit --evidence -"
        lines += [labelled("help", advice), form_text(form)]
    level = "dry run, nothing written" if receipt is None else project.trust.level(receipt)
    lines.append(f"{kind} {result} ({level}): {tally_text(facts)}")
    data = {"result": result, "level": level, "receipt": receipt and receipt.path, "counts": tally(facts)}
    data |= {key: facts[key] for key in ("checks", "rows", "problems")} | {"evidence_needed": form}
    return Outcome("\n".join(lines), data, trial.result == PASSED)
