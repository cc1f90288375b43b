"""`bencium-gates deploy`."""

from typing import NamedTuple, cast

from bencium_gates.actions.audit import audit_outcome
from bencium_gates.actions.deploy_gate import gate_outcome
from bencium_gates.actions.proof import verifying
from bencium_gates.actions.proof.releasing import act
from bencium_gates.actions.proof.runner import Runner, open_runner
from bencium_gates.actions.proof.verdicts import outcome_of, read_evidence
from bencium_gates.actions.proof.verifying import conclude, untick_deployed
from bencium_gates.actions.work.clean import clean_tree
from bencium_gates.actions.work.project import Project
from bencium_gates.actions.work.recording import Recorder
from bencium_gates.cli.options import (
    commit_option,
    evidence_option,
    key_option,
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
from bencium_gates.formats.attestations import Attestations
from bencium_gates.formats.paths import CONFIG, RECEIPTS
from bencium_gates.git import files
from bencium_gates.receipts.deploy import Deploy, DeployFacts
from bencium_gates.receipts.rollback import Rollback
from bencium_gates.receipts.runs import RESULT_WORDS
from bencium_gates.receipts.smoke import Smoke
from bencium_gates.receipts.verify import Verify


@verb
@commit_option
@evidence_option
@override_option
@signers_option
@key_option
def command(
    commit: bool, evidence: str | None, allow_override: bool, allowed_signers: str | None, key: str | None
) -> Outcome:
    """Audit, gate, run deploy.cmd, check health, smoke-test, and write a receipt.

    The receipt is written whatever happens once deploy.cmd has started. Nothing is rolled back unasked.
    """
    project, signers = Project(), outside_signers(allowed_signers)
    head = project.repo.commit("HEAD")
    if project.config.deploy is None:
        raise GateError("deploy.cmd is not set", "set it, and commit that", path=CONFIG)
    attestations = read_evidence(project, evidence, Smoke)
    files.check_writable(f"{RECEIPTS}/deploy")
    with clean_tree(project.repo, head, project.policy, project.inputs):
        release = Release(project.repo, head, signers, allow_override)
    gate = _audited_gate(release, signers)
    if not gate.passed:
        return gate
    if unseen := _uncommitted_objections(project, release):
        raise Refusal(f"these receipts would shut the gate, but are not committed:{listed(unseen)}", "commit them")
    tell(gate.text)
    receipt, smoke = _deploy(Recorder(project, key), release, project.config.deploy, attestations)
    project.stage(f"chore: record a {RESULT_WORDS[receipt.facts['result']]} deploy" if commit else None)
    project.advance("reflect" if receipt.passed else "smoke", only_from=("test", "deploy", "smoke"))
    return _outcome(receipt, gate, smoke)


def _audited_gate(release: Release, signers: bytes | None) -> Outcome:
    audit = Audit(release.repo, signers)
    if not release.override:
        scope.automatic(audit, with_history=True)
    return gate_outcome(release) if audit.passed else audit_outcome(audit)


def _uncommitted_objections(project: Project, release: Release) -> list[str]:
    """The gate reads only what is committed, but a failure that is lying on the disk is known all the same."""
    found: list[Rollback | Verify] = [*Rollback.each(project.disk, release.digest)]
    found += () if release.override else Verify.each(project.disk, release.digest)
    since = release.basis.time if release.basis else ""
    return [one.path for one in found if one.objects and one.time > since and not project.committed.has(one.path)]


class _Smoked(NamedTuple):
    outcome: Outcome
    lacks_only_evidence: bool


def _deploy(
    recorder: Recorder, release: Release, command: str, attestations: Attestations
) -> tuple[Deploy, _Smoked | None]:
    project, config, smoked = recorder.project, recorder.project.config, None
    basis = {"override" if release.override else "verify": release.basis and release.basis.path}
    where = {name: value for name, value in (("target", config.target), ("url", config.url)) if value}
    with open_runner(config) as runner:
        gate = "OVERRIDDEN" if release.override else release.level()
        facts = cast(DeployFacts, {**act("deploy", command, config, runner), "gate": gate, **basis, **where})
        try:
            if facts["result"] == "PASSED":
                smoked = _smoke(recorder, runner, attestations, facts)
            else:
                untick_deployed(project)
        except GateError as error:  # it has shipped, so the receipt must be written all the same
            tell(f"error: {error}")
        return recorder.witness(Deploy, release.digest, facts), smoked


def _smoke(recorder: Recorder, runner: Runner, attestations: Attestations, facts: DeployFacts) -> _Smoked | None:
    """`facts` say that it failed here until that is known to be untrue."""
    facts["result"], facts["stage"] = "FAILED", "smoke"
    results = verifying.smoke(recorder.project, runner, attestations)
    if results is None:
        tell("  skipped: smoke (there is no [deployed] row)")
        facts["result"], facts["stage"] = "PASSED", "complete"
        return None
    facts["interrupted"] = runner.interrupted
    receipt = conclude(recorder, Smoke, results)
    facts["smoke"], facts["result"], facts["stage"] = (
        receipt.path,
        results.result,
        "complete" if receipt.passed else "smoke",
    )
    lacks_only_evidence = bool(results.unproved) and not results.failures() and not runner.interrupted
    return _Smoked(outcome_of(recorder.project, Smoke, results, receipt), lacks_only_evidence)


def _outcome(receipt: Deploy, gate: Outcome, smoked: _Smoked | None) -> Outcome:
    facts, smoke = receipt.facts, smoked and smoked.outcome
    word, where, fix = "OVERRIDDEN" if "override" in facts else "passed", "", None
    if not receipt.passed:
        word, where = RESULT_WORDS[facts["result"]], f" at {facts['stage']}" + " (interrupted)" * facts["interrupted"]
        fix = (
            None if smoked and smoked.lacks_only_evidence else Fix("to go back", ours("rollback", "<why>", "--commit"))
        )
    data = {
        "result": word,
        "gate": gate.data,
        "receipt": receipt.path,
        "stage": facts["stage"],
        "smoke": smoke and smoke.data,
    }
    line = f"deploy {word}{where} (gate: {facts['gate']}): {receipt.path}"
    return Outcome(joined(smoke and smoke.text, line), data, receipt.passed, fix)
