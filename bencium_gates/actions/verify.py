"""`bencium-gates verify`."""

import click

from bencium_gates.actions.proof import attesting
from bencium_gates.actions.proof.checking import run_checks
from bencium_gates.actions.proof.old_tests import OldTests
from bencium_gates.actions.proof.results import Results
from bencium_gates.actions.proof.reviewer import review
from bencium_gates.actions.proof.runner import Runner, open_runner
from bencium_gates.actions.proof.verdicts import outcome_of, read_evidence
from bencium_gates.actions.proof.verifying import conclude_verify
from bencium_gates.actions.work.clean import Watch, clean_tree
from bencium_gates.actions.work.project import Project
from bencium_gates.actions.work.recording import Recorder
from bencium_gates.cli.options import commit_option, evidence_option, jobs_option, key_option
from bencium_gates.cli.outcome import Outcome, verb
from bencium_gates.core.errors import GateError
from bencium_gates.core.fix import Fix
from bencium_gates.core.tree import Entry, Tree
from bencium_gates.engine.baselines import baselines
from bencium_gates.engine.excuses import requested
from bencium_gates.formats.acceptance import rows_to_prove, runs_a_command
from bencium_gates.formats.attestations import Attestations
from bencium_gates.formats.config import read_config
from bencium_gates.formats.digest import content_entries
from bencium_gates.formats.paths import CONFIG, RECEIPTS, is_bookkeeping
from bencium_gates.git import files, worktree
from bencium_gates.git.process import git
from bencium_gates.receipts.verify import Verify


@verb
@commit_option
@evidence_option
@jobs_option
@click.option("--dry-run", is_flag=True, help="Take the work tree as it is, write nothing, and replay nothing.")
@click.option("--unattended", is_flag=True, help="For CI: ask nobody, and keep what was attested for this content.")
@key_option
def command(commit: bool, evidence: str | None, jobs: int, dry_run: bool, unattended: bool, key: str | None) -> Outcome:
    """Run the checks and the old tests, judge every local row, and write a receipt.

    The work tree must equal HEAD, bookkeeping and ticks aside. Pass or fail, the ticks are set to match.
    """
    project = Project()
    attestations = read_evidence(project, evidence, Verify)
    files.check_writable(f"{RECEIPTS}/verify")
    if dry_run:
        with open_runner(read_config(project.disk)) as runner:
            results = _run(project, project.disk, runner, jobs)
            _attest(results, project, attestations, True, unattended)
            _review(results, project, runner, is_dry=True)
        return outcome_of(project, Verify, results, None)
    head, recorder = project.repo.commit("HEAD"), Recorder(project, key)
    with clean_tree(project.repo, head, project.policy, project.inputs) as watch, open_runner(project.config) as runner:
        old_tests = OldTests(
            project, baselines(project.repo, head, project.trust), requested(project.repo, project.disk)
        )
        results = _run(project, project.committed, runner, jobs)
        if not any((results.failures(), runner.interrupted)):
            _replay(old_tests, results, runner, watch, None if unattended else recorder)
        _attest(results, project, attestations, False, unattended)
        if not any((attestations, unattended, results.failures(), results.objections)):
            attesting.ask(results, runner)
        _review(results, project, runner, is_dry=False)
        results.problems += watch.disturbances()
        receipt = conclude_verify(recorder, results, unattended)
    project.written += old_tests.uncommitted_grounds()
    outcome = outcome_of(project, Verify, results, receipt)
    project.stage(f"chore: record a {outcome.data['result']} verify" if commit else None, outcome.text)
    if outcome.passed:
        project.advance("deploy", only_from=("test",))
    return outcome if commit else outcome._replace(next=Fix("", ("git", "commit", "-m", "chore: record verify")))


def _run(project: Project, tree: Tree, runner: Runner, jobs: int) -> Results:
    config, rows = read_config(tree), rows_to_prove(tree, project.policy.acceptance_file)
    results = run_checks(runner, config.checks, rows, config.timeout, jobs)
    if not runs_a_command(config.checks, rows):
        results.problems.append(f"no command ran: add one to verify.cmd in {CONFIG}, or a Verify: line to a row")
    return results


def _replay(old_tests: OldTests, results: Results, runner: Runner, watch: Watch, recorder: Recorder | None) -> None:
    """With a recorder, a person may be asked. Their yes can uncover more, as a run may stop at its first failure."""
    old_tests.run(runner, watch, results.checks)
    while recorder and old_tests.ask(recorder, runner):
        old_tests.run(runner, watch, results.checks)
    results.findings, results.replay = old_tests.findings, old_tests.facts()
    results.problems += old_tests.problems


def _attest(results: Results, project: Project, attestations: Attestations, is_dry: bool, unattended: bool) -> None:
    if any(result.row.covers for result in results.rows):
        attesting.bind_covers(results, _content(project, is_dry))
    attesting.apply(results, attestations, read_config(project.disk).url)
    attesting.carry_forward(results, project, project.digest if unattended else None)


def _review(results: Results, project: Project, runner: Runner, is_dry: bool) -> None:
    config = read_config(project.disk)
    if config.reviewer:
        review(results, runner, config.reviewer, config.timeout, _diff_to_review(project, is_dry))
    if runner.interrupted:
        raise GateError("interrupted; no receipt was written")


def _content(project: Project, is_dry: bool) -> dict[str, Entry]:
    edited = {path: ("edited", "") for path in worktree.uncommitted() if not is_bookkeeping(path)} if is_dry else {}
    return content_entries(project.committed, project.policy.acceptance_file) | edited


def _diff_to_review(project: Project, is_dry: bool) -> str:
    """Everything since the last other content that passed, or everything."""
    passes = (found for found in Verify.intact(project.committed) if found.passed and found.digest != project.digest)
    base = project.repo.tree(next(filter(None, (project.repo.find(found.commit) for found in passes)), None)).id
    options = ("--no-ext-diff", "--no-textconv", "--no-color", "--no-relative")
    return git("diff", *options, base, *([] if is_dry else ["HEAD"]), "--", f":(exclude){RECEIPTS}")
