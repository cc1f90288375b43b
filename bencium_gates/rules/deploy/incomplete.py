"""The receipt is held against what this content asks for, so its own word "passed" is not enough."""

from collections import Counter
from collections.abc import Iterator

from bencium_gates.core.finding import Finding
from bencium_gates.formats.acceptance import Row, rows_to_prove, runs_a_command
from bencium_gates.formats.config import Config, read_config
from bencium_gates.formats.paths import CONFIG
from bencium_gates.receipts.verify import VerifyFacts
from bencium_gates.rules.deploy import VERIFY, deploy_rule
from bencium_gates.rules.deploy.candidate import Candidate


def _check(candidate: Candidate) -> Iterator[Finding]:
    if candidate.passed is None:
        return
    facts, checklist = candidate.passed.facts, candidate.trust.policy.acceptance_file
    config, rows = read_config(candidate.tree), rows_to_prove(candidate.tree, checklist)
    missing = [(CONFIG, what) for what in _commands_not_run(facts, config, rows)]
    missing += [(checklist, row.text) for row in _rows_not_proved(facts, rows)]
    for path, what in missing:
        yield Finding(RULE, "the verify receipt holds no passing entry for", path, what, what, (VERIFY,))
    for what in candidate.passed.requested:
        fix = VERIFY._replace(why="once a person has said yes")
        yield Finding(RULE, "the verify passed only on a request for a yes", candidate.passed.path, what, what, (fix,))


def _commands_not_run(facts: VerifyFacts, config: Config, rows: list[Row]) -> Iterator[str]:
    ran = {check["cmd"] for check in facts["checks"] if (check["status"], check.get("exit")) == ("pass", 0)}
    yield from (f"check {check.name}" for check in config.checks if check.cmd not in ran)
    if config.reviewer not in (None, "reviewer" in facts and facts["reviewer"]["cmd"]):
        yield "the reviewer"
    if not runs_a_command(config.checks, rows):
        yield "any command at all"


def _rows_not_proved(facts: VerifyFacts, rows: list[Row]) -> Iterator[Row]:
    proved = Counter(
        (entry["text"], tuple(entry["proofs"]), entry["method"] == "run")
        for entry in facts["rows"]
        if entry["status"] == "pass" and entry["method"] != "none"
    )
    for row in rows:
        key = (row.text, tuple(row.proofs), row.is_run)
        proved[key] -= 1
        if proved[key] < 0:
            yield row


RULE = deploy_rule("deploy/incomplete", _check)
