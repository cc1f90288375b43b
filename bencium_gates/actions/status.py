"""`bencium-gates status`."""

import click

from bencium_gates.actions.work.project import Project
from bencium_gates.actions.work.status import Status
from bencium_gates.cli.outcome import Outcome, verb


@verb
@click.option("--short", is_flag=True, help="One line, for a shell prompt.")
def command(short: bool) -> Outcome:
    """Show the phase, the open plan, the rows, whether HEAD can deploy, and the next command."""
    status = Status(Project(cached=True))
    return Outcome(status.short() if short else status.long(), status.data(whole=not short))
