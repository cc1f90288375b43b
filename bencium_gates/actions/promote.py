"""`bencium-gates promote`."""

from datetime import date

import click

from bencium_gates.actions.work import archive
from bencium_gates.actions.work.project import Project
from bencium_gates.cli.options import words
from bencium_gates.cli.outcome import Outcome, verb
from bencium_gates.core.errors import GateError, Refusal
from bencium_gates.core.fix import Fix, ours, run
from bencium_gates.core.text import joined, listed
from bencium_gates.formats.memory import demoted
from bencium_gates.formats.paths import MEMORY
from bencium_gates.formats.tasks import NOW_LIMIT, Task, read_tasks, taken_out, tasks_path, with_entry
from bencium_gates.git import files


@verb
@click.argument("text", required=False, callback=words)
@click.option("--memory", "only_memory", is_flag=True, help="Only trim memory.")
def command(text: str | None, only_memory: bool) -> Outcome:
    """Move a roadmap item to ## Now, and old memory to the archive.

    TEXT is any part of the item; the default is the top one. Memory is trimmed once it reaches 100 lines.
    """
    project = Project()
    with files.together():
        task = None if only_memory else _choose(project, text)
        archived = _trim_memory(project)
        if task:
            _promote(project, task)
        elif not (archived or only_memory):
            raise Refusal("the roadmap is empty", run("feature", "<idea>"), path=tasks_path(project.disk))
        project.stage()
    moved = archived and f"moved old memory to {archived}"
    if task is None:
        return Outcome(moved or "there is nothing to trim from memory", {"task": None, "archived": archived})
    return Outcome(joined(f"now: {task.title}", moved), {"task": task.title, "archived": archived}, next=run("next"))


def _promote(project: Project, task: Task) -> None:
    path = tasks_path(project.disk)

    def with_task(data: bytes) -> bytes:
        rest, entry = taken_out(data if task.path == path else project.disk.read(task.path) or b"", task)
        return with_entry(rest if task.path == path else data or b"# Tasks\n", "Now", entry)

    project.edit(path, with_task)  # first, so that a kill loses nothing
    for idea in reversed(read_tasks(project.disk).roadmap):  # two branches may have had the same one
        if idea.path != path and idea.title.casefold() == task.title.casefold():
            _drop(project, idea)


def _drop(project: Project, idea: Task) -> None:
    rest, _ = taken_out(project.disk.read(idea.path) or b"", idea)
    if rest.split() == [b"##", b"Roadmap"]:
        project.remove(idea.path)
    else:
        project.write(idea.path, rest)


def _choose(project: Project, text: str | None) -> Task | None:
    tasks = read_tasks(project.disk)
    task = _named(tasks.roadmap, text, tasks_path(project.disk)) if text else next(iter(tasks.roadmap), None)
    if task and len(tasks.open) >= NOW_LIMIT:
        raise Refusal(
            f"## Now already holds {NOW_LIMIT} open tasks",
            Fix("finish one first", ours("next")),
            path=tasks_path(project.disk),
        )
    return task


def _named(roadmap: list[Task], text: str, path: str) -> Task:
    exact = [task for task in roadmap if task.title.casefold() == text.casefold()]
    found = exact[:1] or [task for task in roadmap if text.casefold() in task.title.casefold()]
    if len({task.title.casefold() for task in found}) != 1:
        titles = listed([task.title for task in found or roadmap])
        raise GateError(f"{text!r} matches {len(found)} roadmap items{':' * bool(titles)}{titles}", path=path)
    return found[0]


def _trim_memory(project: Project) -> str | None:
    kept, moved = project.disk.parsed(MEMORY, demoted) or (b"", "")
    if not moved:
        return None
    path = archive.next_path(project, f"memory-demote-{date.today()}")
    project.write(path, f"# Moved from memory on {date.today()}\n\n{moved}\n")  # first, so that a kill loses nothing
    project.write(MEMORY, kept)
    return path
