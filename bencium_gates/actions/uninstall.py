"""`bencium-gates uninstall`."""

from bencium_gates.actions.adoption.runners import script_hooks
from bencium_gates.actions.work.interrupted import open_repository
from bencium_gates.cli.outcome import Outcome, verb


@verb
def command() -> Outcome:
    """Remove the native hooks, and put back any that they kept."""
    repo = open_repository()
    names = script_hooks(repo).uninstall(repo)
    return Outcome(f"removed: {', '.join(names)}" if names else "no native hook of ours is installed", {"hooks": names})
