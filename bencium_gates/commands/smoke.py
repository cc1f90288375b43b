"""`bencium-gates smoke`."""

from __future__ import annotations

from bencium_gates.commands.common import Outcome, commit_option, evidence_option, key_option, verb
from bencium_gates.commands.trials import read_evidence, trial_outcome
from bencium_gates.harness.config import read_config
from bencium_gates.harness.digest import content_digest
from bencium_gates.model import GateError
from bencium_gates.workflow import verifying
from bencium_gates.workflow.clean import clean_tree
from bencium_gates.workflow.project import Project


@verb
@evidence_option
@commit_option
@key_option
def command(evidence: str | None, commit: bool, key: str | None) -> Outcome:
    """Judge the [deployed] rows against deploy.url, and tick them.

    Their commands see the URL as $DEPLOY_URL.
    """
    project = Project()
    path, config = project.policy.acceptance_file, read_config(project.committed)
    attestations = read_evidence(project, evidence, "smoke")
    with (
        clean_tree(project.repo, project.repo.commit("HEAD"), path, config, project.inputs),
        verifying.open_runner(config) as runner,
    ):
        trial = verifying.smoke(project, config, runner, attestations)
        if trial is None:
            raise GateError("has no [deployed] rows", "add one:\n- [ ] [deployed] The home page loads", path)
        receipt = verifying.conclude(
            project, "smoke", content_digest(project.committed, path), trial, trial.facts(), key
        )
    outcome = trial_outcome(project, "smoke", trial, receipt)
    project.stage(f"chore: record a {outcome.data['result']} smoke test" if commit else None)
    return outcome
