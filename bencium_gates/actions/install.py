"""`bencium-gates install`."""

import click

from bencium_gates.actions.adoption.runners import script_hooks
from bencium_gates.actions.work.interrupted import open_repository
from bencium_gates.cli.outcome import Outcome, verb
from bencium_gates.core.text import listed


@verb
@click.option("--no-backstop", is_flag=True, help="Leave out the prepare-commit-msg hook.")
def command(no_backstop: bool) -> Outcome:
    """Install native git hooks. A hook that is there is kept, and still runs."""
    repo = open_repository()
    paths = script_hooks(repo).install(repo, backstop=not no_backstop)
    return Outcome(f"installed:{listed(paths)}", {"hooks": paths})
