"""`bencium-gates verify`."""

from __future__ import annotations

import click

from bencium_gates.commands.common import Outcome, commit_option, evidence_option, jobs_option, key_option, verb
from bencium_gates.commands.trials import read_evidence, trial_outcome
from bencium_gates.workflow.project import Project
from bencium_gates.workflow.verifying import verify


@verb
@commit_option
@evidence_option
@jobs_option
@click.option("--dry-run", is_flag=True, help="Take the work tree as it is, and write nothing.")
@click.option("--unattended", is_flag=True, help="For CI: this run cannot reopen content that was rolled back.")
@key_option
def command(commit: bool, evidence: str | None, jobs: int, dry_run: bool, unattended: bool, key: str | None) -> Outcome:
    """Run the checks, judge every local row, and write a receipt.

    The work tree must equal HEAD, bookkeeping and ticks aside. Pass or fail, the ticks are set to match.
    """
    project = Project()
    trial, receipt = verify(project, read_evidence(project, evidence, "verify"), jobs, key, dry_run, unattended)
    outcome = trial_outcome(project, "verify", trial, receipt)
    if receipt is None:
        return outcome
    project.stage(f"chore: record a {outcome.data['result']} verify" if commit else None)
    if outcome.passed:
        project.advance("deploy", only_from=("test",))
    return outcome._replace(next="" if commit else 'git commit -m "chore: record verify"')
