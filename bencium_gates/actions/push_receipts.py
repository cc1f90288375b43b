"""`bencium-gates push-receipts`."""

import click

from bencium_gates.actions.work.delivery import Delivery
from bencium_gates.actions.work.keeper import Keeper
from bencium_gates.actions.work.project import Project
from bencium_gates.cli.outcome import Outcome, verb
from bencium_gates.core.text import count
from bencium_gates.engine.scope import checked_out_branch
from bencium_gates.receipts.ledger import BRANCH


@verb
@click.option("--remote", default="origin", show_default=True)
def command(remote: str) -> Outcome:
    """For CI: push new receipts to the branch or, if it is protected, to the ledger; and any queued entries.

    If neither takes them, it prints them and fails. On GitHub it authenticates with $BENCIUM_TOKEN or $GH_TOKEN.
    """
    project = Project()
    branch, pushed = Delivery(project, remote).send(checked_out_branch())
    Keeper(project.repo, remote=remote).sync()
    text = f"pushed {count(len(pushed), 'file')} to {branch}" if pushed else "the remote has every receipt already"
    if branch == BRANCH and any("/verify/" in path for path in pushed):
        text += "\nnote: there a verify receipt is kept for the report; the deploy gate reads only the branch's own"
    return Outcome(text, {"branch": branch, "pushed": pushed})
