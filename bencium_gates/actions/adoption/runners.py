"""Which hook runners a repository uses."""

from bencium_gates.git.repository import Repository
from bencium_gates.hosts import HOOK_RUNNERS
from bencium_gates.hosts.host import HookRunner
from bencium_gates.hosts.native import ScriptHooks


def runners_in_use(repo: Repository) -> list[HookRunner]:
    """The first has the hooks."""
    return [runner for runner in HOOK_RUNNERS.values() if runner.is_in_use(repo)]


def script_hooks(repo: Repository) -> ScriptHooks:
    """Where `install` puts our own scripts."""
    return next(
        runner for runner in HOOK_RUNNERS.values() if isinstance(runner, ScriptHooks) and runner.is_in_use(repo)
    )
