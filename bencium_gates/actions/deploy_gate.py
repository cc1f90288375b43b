"""`bencium-gates deploy-gate`."""

from typing import Any

import click

from bencium_gates.actions.audit import audit_outcome
from bencium_gates.actions.proof.checking import run_checks
from bencium_gates.actions.proof.runner import open_runner
from bencium_gates.actions.proof.verdicts import tally_text
from bencium_gates.actions.work.clean import clean_tree
from bencium_gates.actions.work.interrupted import open_repository
from bencium_gates.actions.work.keeper import Keeper, Unreachable
from bencium_gates.cli.options import (
    env_option,
    jobs_option,
    offline_option,
    outside_signers,
    override_option,
    signers_option,
)
from bencium_gates.cli.outcome import Outcome, verb, verdict
from bencium_gates.core.text import printable
from bencium_gates.engine.release import Release, audit_if_requested
from bencium_gates.formats.acceptance import rows_to_prove
from bencium_gates.formats.config import read_config
from bencium_gates.formats.environments import PRODUCTION, Environment
from bencium_gates.receipts.deploy import OVERRIDDEN
from bencium_gates.receipts.verify import tally, tests_reported
from bencium_gates.receipts.waiver import Waiver


@verb
@click.argument("revision", default="HEAD", metavar="[REV]")
@env_option
@click.option("--rerun", is_flag=True, help="Run the commands again in the work tree, which must equal REV.")
@offline_option
@jobs_option
@override_option
@signers_option
def command(
    revision: str, env: str, rerun: bool, offline: bool, jobs: int, allow_override: bool, allowed_signers: str | None
) -> Outcome:
    """Pass only if REV's content has a passing verify receipt, and the ledger holds nothing against it."""
    release = Release(open_repository(), revision, outside_signers(allowed_signers), allow_override)
    environment, keeper = read_config(release.tree).environment(env), Keeper(release.repo, offline)
    judge_now(release, environment, keeper)
    keeper.push_queued()
    if release.is_open and (audit := audit_if_requested(release)) and not audit.passed:
        return audit_outcome(audit)
    if rerun and release.is_open and not release.override:
        release.note_rerun(_failures_here(release, jobs))
    return gate_outcome(release, environment, keeper)


def judge_now(release: Release, environment: Environment, keeper: Keeper) -> None:
    """By the remote's ledger. An emergency goes offline if it must."""
    failure = None
    try:
        keeper.fetch()
    except Unreachable as error:
        failure, keeper.is_offline = error, True
    release.judge(environment, keeper.read())
    if failure and not release.override:
        raise failure


def _failures_here(release: Release, jobs: int) -> list[str]:
    config, rows = read_config(release.tree), rows_to_prove(release.tree, release.policy.acceptance_file)
    with clean_tree(release.repo, release.commit, release.policy) as watch, open_runner(config) as runner:
        results = run_checks(runner, config.checks, rows, config.timeout, jobs)
        runner.stop_if_interrupted()
        results.problems += watch.disturbances()
    return [*(f"{name}: {reason}" for name, reason in results.failures()), *results.problems]


def gate_outcome(release: Release, environment: Environment, keeper: Keeper) -> Outcome:
    where, basis = f"deploy gate for {release.commit[:12]}", release.basis
    where += f" in {environment.name}" * (environment.name != PRODUCTION)
    where += ", offline, by the last copy of the ledger" * keeper.is_offline
    data: dict[str, Any] = {"commit": release.commit, "digest": release.digest, "receipt": basis and basis.path}
    data |= {"environment": environment.name, "offline": keeper.is_offline}
    if basis is None or not release.is_open:
        return verdict(f"{where}: refused", release.explained(), **data)
    level = release.level()
    if isinstance(basis, Waiver):
        line = printable(f"{where}: OVERRIDDEN by {basis.by} ({level}), nothing was checked: {basis.facts['reason']}")
        return verdict(line, [], **data, result=OVERRIDDEN, level=level)
    line = f"{where}: passed ({level}): {tally_text(basis.facts)}"
    return verdict(line, [], **data, level=level, counts=tally(basis.facts), tests=tests_reported(basis.facts))
