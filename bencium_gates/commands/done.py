"""`bencium-gates done`."""

from __future__ import annotations

import click

from bencium_gates.commands.common import Outcome, commit_option, key_option, verb
from bencium_gates.harness.paths import ARCHIVE, TASKS
from bencium_gates.harness.plans import read_plan_digest
from bencium_gates.harness.tasks import read_tasks, with_tick
from bencium_gates.model import Refusal
from bencium_gates.repo import files
from bencium_gates.workflow import archive, planning
from bencium_gates.workflow.finishing import see_done
from bencium_gates.workflow.project import Project
from bencium_gates.workflow.recording import record


@verb
@click.argument("name", required=False, metavar="[PLAN]")
@click.option(
    "--keep-stub", multiple=True, metavar="PATH", help="A file whose stubs are meant; the receipt lists them."
)
@commit_option
@key_option
def command(name: str | None, keep_stub: tuple[str, ...], commit: bool, key: str | None) -> Outcome:
    """Close a plan: archive it and tick its task.

    The work must be committed and add no stub. If the plan has a test, it must have been seen failing,
    be unchanged since, and pass now.
    """
    project = Project()
    plan = planning.choose(project, name)
    facts = see_done(project, plan, keep_stub)
    with files.locked():
        if read_plan_digest(project.disk, plan.path) != plan.digest:
            raise Refusal("it changed while its test ran", plan.command("done"), plan.path)
        is_mine, has_task = planning.current_path(project) == plan.path, bool(read_tasks(project.disk).open)
        files.check_writable(TASKS if has_task else ARCHIVE)
        archived = archive.next_path(project, f"plan-{plan.slug}")
        receipt = record(project, "done", plan.path, plan.digest, facts | {"archived": archived}, key, must_count=True)
        project.write(archived, project.disk.read(plan.path) or b"")
        project.remove(plan.path)
        if has_task:
            project.edit(TASKS, lambda data: with_tick(data, plan.plan.title))
        if is_mine:
            project.set_phase("test", task="")
        project.stage(f"chore: finish {plan.plan.title}" if commit else None)
    advice = f"""{"" if commit else 'git commit -m "chore: finish the plan" && '}bencium-gates verify --commit"""
    return Outcome(f"done: {archived}", {"receipt": receipt.path, "archived": archived}, next=advice)
