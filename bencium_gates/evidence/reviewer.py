"""The independent reviewer: any command that reads the rows and the diff, and answers in the evidence format."""

from __future__ import annotations

import json

from bencium_gates.evidence.runner import Job, Runner
from bencium_gates.evidence.trial import Trial
from bencium_gates.harness.attestations import Attestation, Attestations, key_of, parse_attestations
from bencium_gates.model import BadFile, check_size


def review(trial: Trial, runner: Runner, command: str, timeout: float, diff: str) -> None:
    """The stricter verdict wins, and silence is a failure."""
    rows = [{key: value for key, value in result.facts().items() if key != "runs"} for result in trial.rows]
    question = json.dumps({"rows": rows, "diff": diff}).encode()
    trial.reviewer = run = runner.run(Job(command, timeout, "reviewer", question, answers=True))
    answers: Attestations = {}
    try:
        if not run.passed:
            raise BadFile(run.outcome)
        check_size(len(run.answer), "")
        answers = parse_attestations(run.answer, "verify")
    except BadFile as fault:
        trial.problems.append(f"the reviewer gave no usable answer: {fault}")
    for result in trial.rows:
        said = answers.get(key_of(result.row.text), Attestation("fail", ""))
        result.extra["review"] = said._asdict()
        result.tighten(said.status, f"the reviewer: {said.evidence or 'no evidence'}")
