"""`bencium-gates install`."""

import click

from bencium_gates.actions.adoption import agents as guarded
from bencium_gates.actions.adoption.runners import script_hooks
from bencium_gates.actions.adoption.setup import plan_if_required
from bencium_gates.actions.work.interrupted import open_repository
from bencium_gates.actions.work.project import Project
from bencium_gates.cli.outcome import Outcome, verb
from bencium_gates.core.fix import Fix, ours, then
from bencium_gates.core.text import joined, listed


@verb
@click.option("--no-backstop", is_flag=True, help="Leave out the prepare-commit-msg hook.")
@guarded.agents_option
def command(no_backstop: bool, agents: list[str] | None) -> Outcome:
    """Install native git hooks, or with --agents the guard in coding agents.

    A hook that is there is kept, and still runs. So are an agent's other settings.
    """
    if agents is not None:
        return _guard(Project(), agents)
    repo = open_repository()
    paths = script_hooks(repo).install(repo, backstop=not no_backstop)
    return Outcome(f"installed:{listed(paths)}", {"hooks": paths})


def _guard(project: Project, names: list[str]) -> Outcome:
    wired, notes = guarded.wire(project, names)
    plan = plan_if_required(project)
    project.stage()
    commit = ("git", "commit", "-m", "chore: guard coding agents")
    step = Fix("", commit) if project.written else None
    if plan:
        steps = then(ours("approve", plan), commit, ours("done", plan, "--commit"))
        step = Fix("these files need an approved plan, which is drafted", steps)
    wrote = f"wrote:{listed(project.written)}" if project.written else "there was nothing left to write"
    text = joined(wrote, *(f"note: {note}" for note in notes))
    return Outcome(text, {"agents": wired, "written": project.written, "notes": notes}, wired == names, step)
