"""`bencium-gates feature`."""

import click

from bencium_gates.actions.work import sharing
from bencium_gates.actions.work.project import Project
from bencium_gates.cli.options import words
from bencium_gates.cli.outcome import Outcome, verb
from bencium_gates.formats.markdown import as_prose
from bencium_gates.formats.paths import IDEAS
from bencium_gates.formats.tasks import read_tasks, tasks_path, with_entry
from bencium_gates.formats.text import slug
from bencium_gates.git import files


@verb
@click.argument("text", callback=words)
def command(text: str) -> Outcome:
    """Add an idea to the roadmap.

    On the default branch it goes into tasks.md. On any other it gets a file in .harness/archive/roadmap,
    so that branches merge cleanly. `promote` takes from both.
    """
    project, title = Project(), as_prose(text)
    with files.locked():
        tasks = read_tasks(project.disk)
        is_new = title.casefold() not in (task.title.casefold() for task in (*tasks.open, *tasks.roadmap))
        path = _add(project, title) if is_new else None
    said = f"added to the roadmap, in {path}" if is_new else "already listed"
    return Outcome(f"{said}: {text}", {"title": text, "added": is_new, "path": path})


def _add(project: Project, title: str) -> str:
    shared = tasks_path(project.disk)
    is_shared = sharing.may_edit(project, shared)
    path, empty = (shared, b"# Tasks\n\n## Now\n") if is_shared else (sharing.new_note(IDEAS, slug(title)), b"")
    project.edit(path, lambda data: with_entry(data or empty, "Roadmap", f"- {title}"))
    project.stage()
    return path
