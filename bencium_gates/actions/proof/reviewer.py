"""The independent reviewer: any command that reads the rows and the diff, and answers in the evidence format."""

import json

from bencium_gates.actions.proof.results import Results
from bencium_gates.actions.proof.runner import Job, Runner
from bencium_gates.core.errors import BadFile, check_size
from bencium_gates.formats.attestations import Attestation, Attestations, key_of, parse_attestations


def review(results: Results, runner: Runner, command: str, timeout: float, diff: str) -> None:
    """The stricter verdict wins, and silence is a failure."""
    rows = [{key: value for key, value in result.facts().items() if key != "runs"} for result in results.rows]
    question = json.dumps({"rows": rows, "diff": diff}).encode()
    results.reviewer = run = runner.run(Job(command, timeout, "reviewer", question, answers=True))
    answers: Attestations = {}
    try:
        if not run.passed:
            raise BadFile(run.outcome)
        check_size(len(run.answer), "")
        answers = parse_attestations(run.answer, "verify")
    except BadFile as fault:
        results.problems.append(f"the reviewer gave no usable answer: {fault}")
    for result in results.rows:
        said = answers.get(key_of(result.row.text), Attestation("fail", ""))
        result.review = said
        result.tighten(said.status, f"the reviewer: {said.evidence or 'no evidence'}")
