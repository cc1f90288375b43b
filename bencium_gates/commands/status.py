"""`bencium-gates status`."""

from __future__ import annotations

import click

from bencium_gates.commands.common import Outcome, verb
from bencium_gates.output.status import long_status, short_status
from bencium_gates.workflow.project import Project
from bencium_gates.workflow.standing import standing


@verb
@click.option("--short", is_flag=True, help="One line, for a shell prompt.")
def command(short: bool) -> Outcome:
    """Show the phase, the open plan, the rows, whether HEAD can deploy, and the next command."""
    data = standing(Project(cached=True), with_next=not short)
    return Outcome(short_status(data) if short else long_status(data), data)
