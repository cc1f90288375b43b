"""`bencium-gates smoke`."""

from bencium_gates.actions.proof import verifying
from bencium_gates.actions.proof.runner import open_runner
from bencium_gates.actions.proof.verdicts import outcome_of, read_evidence
from bencium_gates.actions.work.clean import clean_tree
from bencium_gates.actions.work.entries import Entries
from bencium_gates.actions.work.keeper import Keeper
from bencium_gates.actions.work.project import Project
from bencium_gates.actions.work.recording import Recorder
from bencium_gates.cli.options import commit_option, env_option, evidence_option, key_option
from bencium_gates.cli.outcome import Outcome, verb
from bencium_gates.core.errors import GateError
from bencium_gates.receipts.smoke import Smoke


@verb
@env_option
@evidence_option
@commit_option
@key_option
def command(env: str, evidence: str | None, commit: bool, key: str | None) -> Outcome:
    """Judge the [deployed] rows against an environment, and record that. Production's results tick them.

    Their commands see the environment's URL as $DEPLOY_URL.
    """
    project = Project()
    head, environment = project.repo.commit("HEAD"), project.config.environment(env)
    attestations = read_evidence(project, evidence, Smoke, environment)
    entries = Entries(Recorder(project, key), Keeper(project.repo), environment.name)
    with (
        clean_tree(project.repo, head, project.policy, project.inputs),
        open_runner(project.config, environment) as runner,
    ):
        results = verifying.smoke(project, runner, attestations)
        if results is None:
            example = "- [ ] [deployed] The home page loads"
            raise GateError("has no [deployed] rows", "add one:", example, path=project.policy.acceptance_file)
        receipt = verifying.conclude_smoke(entries, results)
    entries.keeper.push_queued()
    outcome = outcome_of(project, Smoke, results, receipt, environment.name)
    project.stage(f"chore: record a {outcome.data['result']} smoke test" if commit else None, outcome.text)
    return outcome
