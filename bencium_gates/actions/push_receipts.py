"""`bencium-gates push-receipts`."""

import click

from bencium_gates.actions.work.delivery import Delivery
from bencium_gates.actions.work.project import Project
from bencium_gates.cli.outcome import Outcome, verb
from bencium_gates.core.text import count
from bencium_gates.engine.release import RECEIPTS_BRANCH
from bencium_gates.engine.scope import checked_out_branch


@verb
@click.option("--remote", default="origin", show_default=True)
def command(remote: str) -> Outcome:
    """For CI: push new receipts to the branch or, if it is protected, to bencium-receipts.

    If neither takes them, it prints them and fails. On GitHub it authenticates with $GH_TOKEN.
    """
    branch, pushed = Delivery(Project(), remote).send(checked_out_branch())
    text = f"pushed {count(len(pushed), 'file')} to {branch}" if pushed else "the remote has every receipt already"
    if branch == RECEIPTS_BRANCH and any("/verify/" in path for path in pushed):
        text += "\nnote: there a verify receipt is kept for the report; the deploy gate reads only the branch's own"
    return Outcome(text, {"branch": branch, "pushed": pushed})
