"""`bencium-gates rollback`."""

from typing import cast

import click

from bencium_gates.actions.proof.releasing import act
from bencium_gates.actions.proof.runner import open_runner
from bencium_gates.actions.proof.verifying import untick_deployed
from bencium_gates.actions.work.project import Project
from bencium_gates.actions.work.recording import Recorder
from bencium_gates.actions.work.releases import newest
from bencium_gates.cli.options import commit_option, key_option, words
from bencium_gates.cli.outcome import Outcome, verb
from bencium_gates.cli.terminal import at_terminal, tell
from bencium_gates.core.errors import BadFile, GateError, Refusal
from bencium_gates.core.fix import run
from bencium_gates.core.text import printable
from bencium_gates.core.tree import Tree
from bencium_gates.engine.past import last_valid_policy
from bencium_gates.formats.config import Config, read_config
from bencium_gates.formats.paths import CONFIG
from bencium_gates.receipts.deploy import Deploy
from bencium_gates.receipts.rollback import Rollback, RollbackFacts


@verb
@click.argument("reason", callback=words)
@click.option("--yes", is_flag=True, help="Do not ask.")
@commit_option
@key_option
def command(reason: str, yes: bool, commit: bool, key: str | None) -> Outcome:
    """Run rollback.cmd, check health, and untick the [deployed] rows.

    No gate blocks it. The content that was last deployed stays shut until a person verifies it again.
    """
    project = Project()
    project.policy = last_valid_policy(project.repo, project.head)  # not even a broken policy may stand in the way
    config = _readable_config(project.disk) or project.config
    if config.rollback is None:
        raise GateError("rollback.cmd is not set", "set it; this command does not need that committed", path=CONFIG)
    if not yes and not at_terminal():
        raise GateError("there is no terminal to confirm the rollback", "run it again with --yes")
    if not yes and not click.confirm(f"Run `{printable(config.rollback)}`?", err=True):
        raise Refusal("nothing was rolled back")
    receipt = _roll_back(Recorder(project, key), config.rollback, config, reason)
    project.stage(f"chore: record a rollback\n\n{reason}" if commit else None)
    project.advance("reflect", only_from=("deploy", "smoke"))
    result = "passed" if receipt.passed else f"failed at {receipt.facts['stage']}"
    data = {"receipt": receipt.path, "stage": receipt.facts["stage"], "digest": receipt.digest}
    return Outcome(f"rollback {result}: {receipt.path}", data, receipt.passed, run("retro", "<what went wrong>"))


def _readable_config(tree: Tree) -> Config | None:
    try:
        return read_config(tree) if tree.has(CONFIG) else None
    except BadFile:
        return None


def _roll_back(recorder: Recorder, command: str, config: Config, reason: str) -> Rollback:
    project = recorder.project
    last = newest(project, Deploy)
    digest = last.digest if last else project.digest
    named = f"the deploy of {last.time[:19]}Z" if last else "HEAD, as no deploy is on record here"
    tell(f"rolling back {named} (content {digest[:16]})")
    with open_runner(config) as runner:
        facts = cast(RollbackFacts, {**act("rollback", command, config, runner), "reason": reason})
        if last:
            facts["deploy"] = last.path
        _withhold_uncommitted(facts, _readable_config(project.committed) or Config())
        receipt = recorder.witness(Rollback, digest, facts)
        try:
            untick_deployed(project)
        except GateError as error:
            tell(f"warning: the [deployed] rows are still ticked: {error}")
        return receipt


def _withhold_uncommitted(facts: RollbackFacts, committed: Config) -> None:
    """A command typed into the config during an incident may hold a secret, and a receipt is for ever."""
    if facts["run"]["cmd"] != committed.rollback:
        facts["run"]["cmd"] = "(not committed)"
    if "health" in facts and facts["health"]["check"] != committed.health:
        facts["health"]["check"] = "(not committed)"
