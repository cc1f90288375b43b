"""What `verify`, `smoke` and a re-run share: a receipt for their results, and ticks to match it."""

from typing import TypeVar

from bencium_gates.actions.proof import attesting, ticking
from bencium_gates.actions.proof.checking import run_checks
from bencium_gates.actions.proof.results import Results
from bencium_gates.actions.proof.runner import Runner
from bencium_gates.actions.work.entries import Entries
from bencium_gates.actions.work.project import Project
from bencium_gates.actions.work.recording import Recorder
from bencium_gates.formats.acceptance import read_rows, rows_to_prove
from bencium_gates.formats.attestations import Attestations
from bencium_gates.formats.digest import descriptors
from bencium_gates.formats.environments import PRODUCTION
from bencium_gates.formats.paths import CONFIG
from bencium_gates.receipts.smoke import Smoke
from bencium_gates.receipts.verify import Verify, VerifyFacts

V = TypeVar("V", bound=Verify)


def smoke(project: Project, runner: Runner, attestations: Attestations) -> Results | None:
    """None if there is no [deployed] row."""
    rows = rows_to_prove(project.committed, project.policy.acceptance_file, deployed=True)
    if not rows:
        return None
    results = run_checks(runner, [], rows, project.config.timeout)
    attesting.apply(results, attestations, runner.env.get("DEPLOY_URL"))
    if not attestations:
        attesting.ask(results, runner)
    if runner.interrupted:
        results.problems.append("interrupted")
    return results


def conclude_verify(recorder: Recorder, results: Results, unattended: bool) -> Verify:
    project, facts = recorder.project, _facts(recorder.project, results)
    facts["follows"] = [one.path for one in Verify.intact(project.disk, project.digest) if not one.passed]
    if unattended:
        facts["unattended"] = True
    return _with_ticks(project, recorder.witness(Verify, project.digest, facts), results)


def conclude_smoke(entries: Entries, results: Results) -> Smoke:
    """Every smoke test is in the ledger. Production's is in the work tree too, as the proof of its ticks."""
    recorder = entries.recorder
    receipt = entries.witness(Smoke, recorder.project.digest, _facts(recorder.project, results))
    return (
        _with_ticks(recorder.project, recorder.keep(receipt), results) if entries.environment == PRODUCTION else receipt
    )


def _facts(project: Project, results: Results) -> VerifyFacts:
    facts = results.facts()
    facts["configuration"] = [*descriptors(project.committed, CONFIG, project.policy.acceptance_file)]
    return facts


def _with_ticks(project: Project, receipt: V, results: Results) -> V:
    # A tick that the gates would not accept from this receipt would make it impossible to commit.
    may_tick = not results.objections and project.trust.counts(receipt)
    ticks = {result.row.key: may_tick and bool(receipt.row_verdict(result.row.text)) for result in results.rows}
    ticking.set_ticks(project, ticks, keep=ticking.never_proved(results, project, type(receipt)))
    return receipt


def untick_deployed(project: Project) -> None:
    rows = read_rows(project.disk, project.policy.acceptance_file)
    ticking.set_ticks(project, {row.key: False for row in rows if row.deployed})
