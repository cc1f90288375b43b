"""`bencium-gates phase`."""

import click

from bencium_gates.actions.work.project import Project
from bencium_gates.cli.outcome import Outcome, verb
from bencium_gates.formats.state import PHASES


@verb
@click.argument("name", type=click.Choice(PHASES, case_sensitive=False), required=False)
def command(name: str | None) -> Outcome:
    """Show or set this work tree's phase.

    Source cannot be committed in the plan and prototype phases.
    """
    project = Project()
    if name:
        project.set_phase(name)
    phase = project.state().get("phase")
    return Outcome(phase or "none", {"phase": phase})
