"""`bencium-gates deploy`."""

from __future__ import annotations

from bencium_gates.commands import common
from bencium_gates.commands.audit import audit_outcome
from bencium_gates.commands.common import Outcome
from bencium_gates.commands.deploy_gate import gate_outcome
from bencium_gates.commands.trials import RESULTS, read_evidence, trial_outcome
from bencium_gates.harness.config import read_config
from bencium_gates.harness.paths import CONFIG, RECEIPTS
from bencium_gates.harness.receipts import read_receipt
from bencium_gates.judge import scope
from bencium_gates.judge.audit import Audit
from bencium_gates.judge.release import Release
from bencium_gates.model import GateError, Refusal
from bencium_gates.output.terminal import listed, tell
from bencium_gates.repo import files
from bencium_gates.workflow import releasing
from bencium_gates.workflow.clean import clean_tree
from bencium_gates.workflow.project import Project


@common.verb
@common.commit_option
@common.evidence_option
@common.override_option
@common.signers_option
@common.key_option
def command(
    commit: bool, evidence: str | None, allow_override: bool, allowed_signers: str | None, key: str | None
) -> Outcome:
    """Audit, gate, run deploy.cmd, check health, smoke-test, and write a receipt.

    The receipt is written whatever happens once deploy.cmd has started. Nothing is rolled back unasked.
    """
    project, signers = Project(), common.outside_signers(allowed_signers)
    head, config = project.repo.commit("HEAD"), read_config(project.committed)
    if config.deploy is None:
        raise GateError("deploy.cmd is not set", "set it, and commit that", CONFIG)
    attestations = read_evidence(project, evidence, "smoke")
    files.check_writable(f"{RECEIPTS}/deploy")
    with clean_tree(project.repo, head, project.policy.acceptance_file, config, project.inputs):
        release = Release(project.repo, head, signers, allow_override)
    if not release.override:
        audit = Audit(project.repo, signers)
        scope.automatic(audit, with_history=True)
        if not audit.passed:
            return audit_outcome(audit)
    gate = gate_outcome(release)
    if not gate.passed:
        return gate
    if unseen := releasing.uncommitted_objections(project, release):
        raise Refusal(f"these receipts would shut the gate, but are not committed:{listed(unseen)}", "commit them")
    tell(gate.text)
    receipt, trial = releasing.deploy(project, release, config.deploy, config, attestations, key)
    facts, result = receipt.facts, RESULTS[receipt.facts["result"]]
    project.stage(f"chore: record a {result} deploy" if commit else None)
    project.advance("reflect" if receipt.passed else "smoke", only_from=("test", "deploy", "smoke"))
    smoke = (
        trial_outcome(project, "smoke", trial, read_receipt(project.disk, facts["smoke"]))
        if trial and "smoke" in facts
        else None
    )
    where = "" if receipt.passed else f" at {facts['stage']}" + " (interrupted)" * facts["interrupted"]
    word = "OVERRIDDEN" if release.override and receipt.passed else result
    text = "\n".join(
        [*([smoke.text] if smoke else []), f"deploy {word}{where} (gate: {facts['gate']}): {receipt.path}"]
    )
    data = {
        "result": word,
        "gate": gate.data,
        "receipt": receipt.path,
        "stage": facts["stage"],
        "smoke": smoke and smoke.data,
    }
    lacks_only_evidence = trial and trial.unproved and not trial.failures() and not facts["interrupted"]
    advice = "" if receipt.passed or lacks_only_evidence else 'to go back: bencium-gates rollback "<why>" --commit'
    return Outcome(text, data, receipt.passed, advice)
