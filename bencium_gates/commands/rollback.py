"""`bencium-gates rollback`."""

from __future__ import annotations

import click

from bencium_gates.commands.common import Outcome, commit_option, key_option, verb, words
from bencium_gates.harness.config import read_config
from bencium_gates.harness.paths import CONFIG
from bencium_gates.judge.past import last_valid_policy
from bencium_gates.model import BadFile, GateError, Refusal
from bencium_gates.output.terminal import printable
from bencium_gates.workflow import releasing
from bencium_gates.workflow.consent import at_terminal
from bencium_gates.workflow.project import Project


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
    try:
        config = read_config(project.disk if project.disk.entry(CONFIG) else project.committed)
    except BadFile:
        config = read_config(project.committed)
    if config.rollback is None:
        raise GateError("rollback.cmd is not set", "set it; this command does not need that committed", CONFIG)
    if not yes and not at_terminal():
        raise GateError("there is no terminal to confirm the rollback", "run it again with --yes")
    if not yes and not click.confirm(f"Run `{printable(config.rollback)}`?", err=True):
        raise Refusal("nothing was rolled back")
    receipt = releasing.rollback(project, config.rollback, config, reason, key)
    project.stage(f"chore: record a rollback\n\n{reason}" if commit else None)
    project.advance("reflect", only_from=("deploy", "smoke"))
    result = "passed" if receipt.passed else f"failed at {receipt.facts['stage']}"
    data = {"receipt": receipt.path, "stage": receipt.facts["stage"], "digest": receipt.digest}
    return Outcome(
        f"rollback {result}: {receipt.path}", data, receipt.passed, 'bencium-gates retro "<what went wrong>"'
    )
