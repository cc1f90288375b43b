"""`bencium-gates install`."""

from __future__ import annotations

import click

from bencium_gates.adoption import native
from bencium_gates.commands.common import Outcome, verb
from bencium_gates.output.terminal import listed
from bencium_gates.repo.repository import Repository


@verb
@click.option("--no-backstop", is_flag=True, help="Leave out the prepare-commit-msg hook.")
def command(no_backstop: bool) -> Outcome:
    """Install native git hooks. A hook that is there is kept, and still runs."""
    paths = native.install(Repository(), backstop=not no_backstop)
    return Outcome(f"installed:{listed(paths)}", {"hooks": paths})
