"""`bencium-gates context`."""

from __future__ import annotations

import click

from bencium_gates.commands.common import Outcome, verb
from bencium_gates.output.status import long_status
from bencium_gates.workflow.briefing import briefing
from bencium_gates.workflow.project import Project
from bencium_gates.workflow.standing import standing


@verb
@click.option("--max-chars", type=click.IntRange(3000), default=10_000, show_default=True, metavar="N")
def command(max_chars: int) -> Outcome:
    """Print what an agent must read after a reset, within a fixed size."""
    project = Project(cached=True)
    data = standing(project)
    status = f"===== Status\n{long_status(data)[:1000]}"
    parts = briefing(project, max_chars - len(status))
    text = "\n\n".join([*(f"===== {part['title']} ({part['path']})\n{part['text']}" for part in parts), status])
    return Outcome(text, {"parts": parts, "status": data})
