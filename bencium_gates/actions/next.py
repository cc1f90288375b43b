"""`bencium-gates next`."""

from itertools import count

import click

from bencium_gates.actions.work import planning
from bencium_gates.actions.work.project import Project
from bencium_gates.cli.options import words
from bencium_gates.cli.outcome import Outcome, verb
from bencium_gates.core.errors import Refusal
from bencium_gates.core.fix import Fix, ours
from bencium_gates.formats.paths import PLANS
from bencium_gates.formats.plans import read_plan
from bencium_gates.formats.tasks import read_tasks, tasks_path
from bencium_gates.formats.templates import render
from bencium_gates.formats.text import slug
from bencium_gates.git import files


@verb
@click.argument("title", required=False, callback=words)
def command(title: str | None) -> Outcome:
    """Draft the plan for TITLE, or for the top task of ## Now, and enter the plan phase."""
    project = Project()
    with files.together():
        if current := planning.current_path(project):
            fixes = Fix("finish it", ours("done")), Fix("or drop it", ("git", "rm", "-f", current))
            raise Refusal("this work tree's plan is still open", *fixes, path=current)
        title = title or _top_task(project)
        path = _path(project, title)
        is_new = not project.disk.has(path)
        if is_new:
            project.write(path, render("templates/plan.md", title=title))
        plan = planning.load(project, path)
        project.set_phase("build" if plan.approval else "plan", plan.slug)
        project.stage()
    step = None if plan.approval else plan.step("approve", "fill it in, show it to a person, then")
    data = {"plan": path, "slug": plan.slug, "title": title}
    return Outcome(f"{'drafted' if is_new else 'took up'} {path}", data, next=step)


def _top_task(project: Project) -> str:
    """A task that has a plan already is being worked on in another work tree."""
    for task in read_tasks(project.disk).open:
        if not project.disk.has(_path(project, task.title)):
            return task.title
    fixes = Fix("name one", ours("next", "<title>")), Fix("or take one from the roadmap", ours("promote"))
    raise Refusal("## Now has no open task without a plan", *fixes, path=tasks_path(project.disk))


def _path(project: Project, title: str) -> str:
    """The plan with this title, or a free name for it: different titles can share a slug."""
    disk = project.disk
    paths = (f"{PLANS}/{slug(title)}{f'-{number}' * (number > 1)}.md" for number in count(1))
    return next(
        path for path in paths if not disk.has(path) or read_plan(disk, path).title.casefold() == title.casefold()
    )
