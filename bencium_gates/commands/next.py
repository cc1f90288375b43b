"""`bencium-gates next`."""

from __future__ import annotations

from itertools import count

import click

from bencium_gates.commands.common import Outcome, verb, words
from bencium_gates.harness.paths import PLANS, TASKS
from bencium_gates.harness.plans import read_plan
from bencium_gates.harness.tasks import read_tasks
from bencium_gates.harness.text import shell_word, slug
from bencium_gates.model import Refusal
from bencium_gates.output.templates import render
from bencium_gates.repo import files
from bencium_gates.workflow import planning
from bencium_gates.workflow.project import Project


@verb
@click.argument("title", required=False, callback=words)
def command(title: str | None) -> Outcome:
    """Draft the plan for TITLE, or for the top task of ## Now, and enter the plan phase."""
    project = Project()
    with files.locked():
        if current := planning.current_path(project):
            way_out = f"finish it: bencium-gates done\nor drop it: git rm -f {shell_word(current)}"
            raise Refusal("this work tree's plan is still open", way_out, current)
        # A task that has a plan already is being worked on in another work tree.
        free = (
            task.title for task in read_tasks(project.disk).open if not project.disk.entry(_path(project, task.title))
        )
        title = title or next(free, None)
        if title is None:
            way_out = 'name one: bencium-gates next "<title>"\nor take one from the roadmap: bencium-gates promote'
            raise Refusal("## Now has no open task without a plan", way_out, TASKS)
        path = _path(project, title)
        is_new = not project.disk.entry(path)
        if is_new:
            project.write(path, render("templates/plan.md", title=title))
        plan = planning.load(project, path)
        project.set_phase("build" if plan.approval else "plan", plan.slug)
        project.stage()
    advice = "" if plan.approval else f"fill it in, show it to a person, then: {plan.command('approve')}"
    return Outcome(
        f"{'drafted' if is_new else 'took up'} {path}", {"plan": path, "slug": plan.slug, "title": title}, next=advice
    )


def _path(project: Project, title: str) -> str:
    """The plan with this title, or a free name for it: different titles can share a slug."""
    paths = (f"{PLANS}/{slug(title)}{f'-{number}' * (number > 1)}.md" for number in count(1))
    return next(
        p for p in paths if not project.disk.entry(p) or read_plan(project.disk, p).title.casefold() == title.casefold()
    )
