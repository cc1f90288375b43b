"""`bencium-gates uninstall`."""

from __future__ import annotations

from bencium_gates.adoption import native
from bencium_gates.commands.common import Outcome, verb
from bencium_gates.repo.repository import Repository


@verb
def command() -> Outcome:
    """Remove the native hooks, and put back any that they kept."""
    names = native.uninstall(Repository())
    return Outcome(f"removed: {', '.join(names)}" if names else "no native hook of ours is installed", {"hooks": names})
