"""`bencium-gates context`."""

import click

from bencium_gates.actions.work.briefing import briefing
from bencium_gates.actions.work.project import Project
from bencium_gates.actions.work.status import Status
from bencium_gates.cli.outcome import Outcome, verb
from bencium_gates.core.text import joined


@verb
@click.option("--max-chars", type=click.IntRange(3000), default=10_000, show_default=True, metavar="N")
def command(max_chars: int) -> Outcome:
    """Print what an agent must read after a reset, within a fixed size."""
    project = Project(cached=True)
    status = Status(project)
    summary = f"===== Status\n{status.long()[:1000]}"
    parts = briefing(project, max_chars - len(summary))
    text = joined(*(f"===== {part.title} ({part.path})\n{part.text}" for part in parts), summary, by="\n\n")
    return Outcome(text, {"parts": [part._asdict() for part in parts], "status": status.data()})
