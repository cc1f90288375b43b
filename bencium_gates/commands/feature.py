"""`bencium-gates feature`."""

from __future__ import annotations

import click

from bencium_gates.commands.common import Outcome, verb, words
from bencium_gates.harness.markdown import as_prose
from bencium_gates.harness.paths import TASKS
from bencium_gates.harness.tasks import read_tasks, with_entry
from bencium_gates.repo import files
from bencium_gates.workflow.project import Project


@verb
@click.argument("text", callback=words)
def command(text: str) -> Outcome:
    """Add an idea to the roadmap in tasks.md."""
    project, title = Project(), as_prose(text)
    with files.locked():
        tasks = read_tasks(project.disk)
        is_new = title.casefold() not in (task.title.casefold() for task in (*tasks.open, *tasks.roadmap))
        if is_new:
            project.edit(TASKS, lambda data: with_entry(data or b"# Tasks\n\n## Now\n", "Roadmap", f"- {title}"))
            project.stage()
    return Outcome(
        f"{'added to the roadmap' if is_new else 'already listed'}: {text}", {"title": text, "added": is_new}
    )
