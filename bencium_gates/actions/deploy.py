"""`bencium-gates deploy`."""

import click

from bencium_gates.actions.audit import audit_outcome
from bencium_gates.actions.deploy_gate import gate_outcome, judge_now
from bencium_gates.actions.proof.runner import open_runner
from bencium_gates.actions.proof.shipment import Shipment
from bencium_gates.actions.proof.verdicts import read_evidence
from bencium_gates.actions.work.clean import clean_tree
from bencium_gates.actions.work.entries import Entries
from bencium_gates.actions.work.keeper import ATTEMPTS, Keeper
from bencium_gates.actions.work.project import Project
from bencium_gates.actions.work.recording import Recorder
from bencium_gates.cli.options import (
    commit_option,
    env_option,
    evidence_option,
    key_option,
    offline_option,
    outside_signers,
    override_option,
    signers_option,
)
from bencium_gates.cli.outcome import Outcome, verb
from bencium_gates.cli.terminal import tell
from bencium_gates.core.errors import GateError, Refusal
from bencium_gates.core.fix import Fix, ours
from bencium_gates.core.text import joined, listed
from bencium_gates.engine import scope
from bencium_gates.engine.audit import Audit
from bencium_gates.engine.release import Release
from bencium_gates.formats.environments import PRODUCTION, for_environment
from bencium_gates.formats.paths import CONFIG
from bencium_gates.receipts.deploy import UNGATED, verdict_on
from bencium_gates.receipts.runs import RESULT_WORDS
from bencium_gates.receipts.smoke import Smoke
from bencium_gates.receipts.verify import Verify


@verb
@env_option
@click.option(
    "--record", is_flag=True, help="Your own job has deployed HEAD: check it and record it, without deploy.cmd."
)
@offline_option
@commit_option
@evidence_option
@override_option
@signers_option
@key_option
def command(
    env: str,
    record: bool,
    offline: bool,
    commit: bool,
    evidence: str | None,
    allow_override: bool,
    allowed_signers: str | None,
    key: str | None,
) -> Outcome:
    """Audit, gate, run deploy.cmd, check health, smoke-test, and record it all in the ledger.

    The ledger learns of the deploy before anything runs. Nothing is rolled back unasked.
    """
    project, signers = Project(), outside_signers(allowed_signers)
    release = Release(project.repo, "HEAD", signers, allow_override)
    environment = project.config.environment(env)
    entries = Entries(Recorder(project, key), Keeper(project.repo, offline), environment.name)
    shipment = Shipment(entries, environment, release, read_evidence(project, evidence, Smoke, environment))
    outcome = _record(shipment, signers) if record else _deploy(shipment, signers)
    if shipment.end:
        project.stage(f"chore: record a {RESULT_WORDS[shipment.end.facts['result']]} deploy" if commit else None)
    if shipment.end and environment.name == PRODUCTION:
        project.advance("reflect" if shipment.end.passed else "smoke", only_from=("test", "deploy", "smoke"))
    return outcome


def _deploy(shipment: Shipment, signers: bytes | None) -> Outcome:
    project, environment, release, keeper = shipment.project, shipment.environment, shipment.release, shipment.keeper
    if environment.cmd is None:
        own_job = Fix("or, after a deploy by a job of your own", ours("deploy", "--record"))
        raise GateError(f"{environment.key('cmd')} is not set", "set it, and commit that", own_job, path=CONFIG)
    with clean_tree(project.repo, release.commit, project.policy, project.inputs):
        gate = _audited_gate(shipment, signers)
    if gate.passed:
        _require_committed(project, release)
    with open_runner(project.config, environment) as runner:
        for _ in range(ATTEMPTS):
            if not gate.passed:
                keeper.push_queued()
                return gate
            if shipment.start():
                tell(gate.text)
                shipment.run(runner, environment.cmd)
                return _outcome(shipment, gate, shipment.send())
            judge_now(release, environment, keeper)
            gate = gate_outcome(release, environment, keeper)
    raise GateError("the ledger keeps moving, and nothing was deployed", "try again")


def _record(shipment: Shipment, signers: bytes | None) -> Outcome:
    """It has shipped already, so nothing that is wrong may keep it from the ledger."""
    was_offline = shipment.keeper.is_offline
    try:
        gate = _audited_gate(shipment, signers)
        shut_by = sorted({finding["rule"] for finding in gate.data["findings"]}) if not gate.passed else []
    except GateError as error:
        gate, shut_by = Outcome(f"the gate could not decide: {error}", {}, passed=False), ["it could not decide"]
    tell(gate.text)
    with open_runner(shipment.project.config, shipment.environment) as runner:
        shipment.record(runner, shut_by)
        shipment.keeper.is_offline = was_offline
        if not shipment.send():
            raise GateError("the deploy is recorded only in this clone", Fix("when you can", ours("push-receipts")))
    return _outcome(shipment, gate, is_sent=True)


def _audited_gate(shipment: Shipment, signers: bytes | None) -> Outcome:
    release = shipment.release
    judge_now(release, shipment.environment, shipment.keeper)
    audit = Audit(release.repo, signers)
    if not release.override:
        scope.automatic(audit, with_history=True)
    return gate_outcome(release, shipment.environment, shipment.keeper) if audit.passed else audit_outcome(audit)


def _require_committed(project: Project, release: Release) -> None:
    """The gate reads only what is committed, but a failure that is lying on the disk is known all the same."""
    passed = release.candidate.passed
    failures = (one for one in Verify.each(project.disk, release.digest) if not one.passed) if passed else ()
    if passed and (unseen := [failure.path for failure in failures if not passed.follows(failure)]):
        raise Refusal(f"these receipts would shut the gate, but are not committed:{listed(unseen)}", "commit them")


def _outcome(shipment: Shipment, gate: Outcome, is_sent: bool) -> Outcome:
    assert shipment.end
    end, smoke, name = shipment.end, shipment.smoke, shipment.environment.name
    facts, word = end.facts, verdict_on(end, end.passed)
    where = f" at {facts['stage']}" + " (interrupted)" * facts["interrupted"] if not end.passed else ""
    needs_going_back = not end.passed and not shipment.lacks_only_evidence
    fix = Fix("to go back", ours("rollback", "<why>", *for_environment(name), "--commit")) if needs_going_back else None
    is_queued = shipment.keeper.is_offline or not is_sent
    data: dict[str, object] = {"result": word, "gate": gate.data, "receipt": end.path, "stage": facts["stage"]}
    data |= {"smoke": smoke and smoke.data, "environment": name, "queued": is_queued}
    line = f"deploy {word}{where} in {name} (gate: {facts['gate']}){', offline and queued' * is_queued}: {end.path}"
    return Outcome(joined(smoke and smoke.text, line), data, end.passed and facts["gate"] != UNGATED, fix)
