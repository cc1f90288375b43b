"""`bencium-gates feature`."""

import click

from bencium_gates.actions.work.project import Project
from bencium_gates.cli.options import words
from bencium_gates.cli.outcome import Outcome, verb
from bencium_gates.formats.markdown import as_prose
from bencium_gates.formats.paths import TASKS
from bencium_gates.formats.tasks import read_tasks, with_entry
from bencium_gates.git import files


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
    said = "added to the roadmap" if is_new else "already listed"
    return Outcome(f"{said}: {text}", {"title": text, "added": is_new})
