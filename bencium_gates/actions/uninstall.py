"""`bencium-gates uninstall`."""

from bencium_gates.actions.adoption import agents as guarded
from bencium_gates.actions.adoption.runners import script_hooks
from bencium_gates.actions.work.interrupted import open_repository
from bencium_gates.actions.work.project import Project
from bencium_gates.cli.outcome import Outcome, verb
from bencium_gates.hosts.agents import AGENTS


@verb
@guarded.agents_option
def command(agents: list[str] | None) -> Outcome:
    """Remove the native hooks and every agent's guard, or with --agents only those guards.

    It puts back any hook that ours kept, and leaves an agent's other settings.
    """
    repo = open_repository()
    unwired = guarded.unwire(Project(), AGENTS if agents is None else agents) if repo.has_work_tree else []
    hooks = script_hooks(repo).uninstall(repo) if agents is None else []
    names = [*hooks, *(f"the guard in {AGENTS[name].file}" for name in unwired)]
    nothing = "no native hook of ours is installed" if agents is None else "none of these agents has the guard"
    return Outcome(f"removed: {', '.join(names)}" if names else nothing, {"hooks": hooks, "agents": unwired})
