"""`bencium-gates smoke`."""

from bencium_gates.actions.proof import verifying
from bencium_gates.actions.proof.runner import open_runner
from bencium_gates.actions.proof.verdicts import outcome_of, read_evidence
from bencium_gates.actions.proof.verifying import conclude
from bencium_gates.actions.work.clean import clean_tree
from bencium_gates.actions.work.project import Project
from bencium_gates.actions.work.recording import Recorder
from bencium_gates.cli.options import commit_option, evidence_option, key_option
from bencium_gates.cli.outcome import Outcome, verb
from bencium_gates.core.errors import GateError
from bencium_gates.receipts.smoke import Smoke


@verb
@evidence_option
@commit_option
@key_option
def command(evidence: str | None, commit: bool, key: str | None) -> Outcome:
    """Judge the [deployed] rows against deploy.url, and tick them.

    Their commands see the URL as $DEPLOY_URL.
    """
    project = Project()
    attestations, head = read_evidence(project, evidence, Smoke), project.repo.commit("HEAD")
    with clean_tree(project.repo, head, project.policy, project.inputs), open_runner(project.config) as runner:
        results = verifying.smoke(project, runner, attestations)
        if results is None:
            example = "- [ ] [deployed] The home page loads"
            raise GateError("has no [deployed] rows", "add one:", example, path=project.policy.acceptance_file)
        receipt = conclude(Recorder(project, key), Smoke, results)
    outcome = outcome_of(project, Smoke, results, receipt)
    project.stage(f"chore: record a {outcome.data['result']} smoke test" if commit else None)
    return outcome
