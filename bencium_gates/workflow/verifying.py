"""`verify` and `smoke`: run a trial of HEAD, write its receipt, and set the ticks to match."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import nullcontext

from bencium_gates.evidence.reviewer import review
from bencium_gates.evidence.runner import Runner
from bencium_gates.evidence.trial import Trial, run_trial
from bencium_gates.harness.acceptance import read_rows, rows_to_prove, runs_a_command, with_ticks
from bencium_gates.harness.attestations import Attestations
from bencium_gates.harness.config import Config, read_config
from bencium_gates.harness.digest import content_entries, digest_of
from bencium_gates.harness.paths import CONFIG, RECEIPTS, is_bookkeeping
from bencium_gates.harness.receipts import Receipt, intact, receipt_paths
from bencium_gates.judge.release import Release
from bencium_gates.model import Finding, GateError
from bencium_gates.output.progress import Progress
from bencium_gates.repo import files, porcelain, worktree
from bencium_gates.workflow import attesting
from bencium_gates.workflow.clean import Watch, clean_tree
from bencium_gates.workflow.project import Project
from bencium_gates.workflow.recording import record


def open_runner(config: Config | None = None) -> Runner:
    url = {"DEPLOY_URL": config.url} if config and config.url else {}
    return Runner(porcelain.outside_environment() | url, Progress())


def verify(
    project: Project, attestations: Attestations, jobs: int, key: str | None, dry_run: bool, unattended: bool
) -> tuple[Trial, Receipt | None]:
    commit = project.head if dry_run else project.repo.commit("HEAD")
    tree, path = project.disk if dry_run else project.committed, project.policy.acceptance_file
    config = read_config(tree)
    files.check_writable(f"{RECEIPTS}/verify")
    with (
        clean_tree(project.repo, commit, path, config, project.inputs)
        if commit and not dry_run
        else nullcontext() as watch
    ):
        rows = rows_to_prove(tree, path)
        entries = content_entries(project.committed, path)
        digest = digest_of(entries)
        if dry_run and any(row.covers for row in rows):
            entries |= {name: ("edited", "") for name in worktree.uncommitted() if not is_bookkeeping(name)}
        with open_runner(config) as runner:
            trial = run_trial(runner, config.checks, rows, config.timeout, jobs)
            if not runs_a_command(config.checks, rows):
                trial.problems.append(f"no command ran: add one to verify.cmd in {CONFIG}, or a Verify: line to a row")
            attesting.bind_covers(trial, entries)
            attesting.apply(trial, attestations, config.url)
            attesting.carry_forward(trial, project, digest if unattended else None)
            if not (attestations or dry_run or unattended or trial.failures()):
                attesting.ask(trial, runner)
            if config.reviewer:
                review(trial, runner, config.reviewer, config.timeout, _diff_to_review(project, digest, dry_run))
            if runner.interrupted:
                raise GateError("interrupted; no receipt was written")
            if watch is None:
                return trial, None
            _note_changes(trial, watch)
            facts = trial.facts() | ({"unattended": True} if unattended else {})
            return trial, conclude(project, "verify", digest, trial, facts, key)


def smoke(project: Project, config: Config, runner: Runner, attestations: Attestations) -> Trial | None:
    """None if there is no [deployed] row."""
    rows = rows_to_prove(project.committed, project.policy.acceptance_file, deployed=True)
    if not rows:
        return None
    trial = run_trial(runner, [], rows, config.timeout)
    attesting.apply(trial, attestations, runner.env.get("DEPLOY_URL"))
    if not attestations:
        attesting.ask(trial, runner)
    if runner.interrupted:
        trial.problems.append("interrupted")
    return trial


def conclude(
    project: Project, kind: str, digest: str, trial: Trial, facts: Mapping[str, object], key: str | None
) -> Receipt:
    receipt = record(project, kind, "content", digest, dict(facts), key, must_count=False)
    # A tick that the gates would not accept from this receipt would make it impossible to commit.
    may_tick = not trial.problems and project.trust.counts(receipt)
    ticks = {result.row.key: may_tick and bool(receipt.row_verdict(result.row.text)) for result in trial.rows}
    set_ticks(project, ticks)
    return receipt


def set_ticks(project: Project, ticks: Mapping[tuple[str, bool], bool]) -> None:
    path = project.policy.acceptance_file
    if project.disk.entry(path):
        project.edit(path, lambda data: with_ticks(data, ticks))
        # An earlier run, or a person, may have set the same ticks without committing them.
        committed = {row.key: row.ticked for row in read_rows(project.committed, path)}
        if path not in project.written and any(committed.get(key, tick) != tick for key, tick in ticks.items()):
            project.written.append(path)


def untick_deployed(project: Project) -> None:
    rows = read_rows(project.disk, project.policy.acceptance_file)
    set_ticks(project, {row.key: False for row in rows if row.deployed})


def rerun(release: Release, jobs: int) -> None:
    """Run the commands again here, which refutes a receipt written by hand."""
    config, path = read_config(release.tree), release.policy.acceptance_file
    rows = rows_to_prove(release.tree, path)
    with clean_tree(release.repo, release.commit, path, config) as watch, open_runner(config) as runner:
        trial = run_trial(runner, config.checks, rows, config.timeout, jobs)
        if runner.interrupted:
            raise KeyboardInterrupt
        _note_changes(trial, watch)
    release.was_rerun = True
    way_out = "see it fail with `bencium-gates verify --dry-run`, fix it, then: bencium-gates verify --commit"
    for fact in [*(f"{name}: {reason}" for name, reason in trial.failures()), *trial.problems]:
        finding = Finding("deploy/rerun-failed", "the receipt says passed, but running again failed", "", fact, way_out)
        finding.commit = release.commit
        release.findings.append(finding)


def _note_changes(trial: Trial, watch: Watch) -> None:
    if changed := watch.modified():
        trial.problems.append(f"tracked files changed during the run: {', '.join(changed[:5])}")


def _diff_to_review(project: Project, digest: str, dry_run: bool) -> str:
    """Everything since the last other content that passed, or everything."""
    earlier = intact(project.committed, receipt_paths(project.committed, "verify"))
    commits = (project.repo.find(r.facts.get("commit", "none")) for r in earlier if r.passed and r.digest != digest)
    base = project.repo.tree(next(filter(None, commits), None)).id
    options = ("--no-ext-diff", "--no-textconv", "--no-color", "--no-relative")
    return porcelain.run("diff", *options, base, *([] if dry_run else ["HEAD"]), "--", f":(exclude){RECEIPTS}")
