"""`bencium-gates promote`."""

from __future__ import annotations

from datetime import date

import click

from bencium_gates.commands.common import Outcome, verb, words
from bencium_gates.harness.memory import demoted
from bencium_gates.harness.paths import MEMORY, TASKS
from bencium_gates.harness.tasks import NOW_LIMIT, Task, read_tasks, with_promotion
from bencium_gates.model import GateError, Refusal
from bencium_gates.output.terminal import listed
from bencium_gates.repo import files
from bencium_gates.workflow import archive
from bencium_gates.workflow.project import Project


@verb
@click.argument("text", required=False, callback=words)
@click.option("--memory", "only_memory", is_flag=True, help="Only trim memory.")
def command(text: str | None, only_memory: bool) -> Outcome:
    """Move a roadmap item to ## Now, and old memory to the archive.

    TEXT is any part of the item; the default is the top one. Memory is trimmed once it reaches 100 lines.
    """
    project = Project()
    with files.locked():
        task = None if only_memory else _choose(project, text)
        archived = _trim_memory(project)
        if task:
            project.edit(TASKS, lambda data: with_promotion(data, task))
        elif not archived and not only_memory:
            raise Refusal("the roadmap is empty", 'bencium-gates feature "<idea>"', TASKS)
        project.stage()
    lines = [task and f"now: {task.title}", archived and f"moved old memory to {archived}"]
    text = "\n".join(filter(None, lines)) or "there is nothing to trim from memory"
    return Outcome(text, {"task": task and task.title, "archived": archived}, next="bencium-gates next" if task else "")


def _choose(project: Project, text: str | None) -> Task | None:
    tasks, wanted = read_tasks(project.disk), (text or "").casefold()
    exact = [task for task in tasks.roadmap if task.title.casefold() == wanted]
    found = exact[:1] or [task for task in tasks.roadmap if wanted in task.title.casefold()]
    if text and len(found) != 1:
        titles = listed([task.title for task in found or tasks.roadmap])
        raise GateError(f"{text!r} matches {len(found)} roadmap items{':' * bool(titles)}{titles}", path=TASKS)
    if found and len(tasks.open) >= NOW_LIMIT:
        raise Refusal(f"## Now already holds {NOW_LIMIT} open tasks", "finish one first: bencium-gates next", TASKS)
    return found[0] if found else None


def _trim_memory(project: Project) -> str | None:
    kept, moved = project.disk.parsed(MEMORY, demoted) or (b"", "")
    if not moved:
        return None
    path = archive.next_path(project, f"memory-demote-{date.today()}")
    project.write(path, f"# Moved from memory on {date.today()}\n\n{moved}\n")  # first, so that a kill loses nothing
    project.write(MEMORY, kept)
    return path
