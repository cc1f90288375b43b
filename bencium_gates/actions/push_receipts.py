"""`bencium-gates push-receipts`."""

import click

from bencium_gates.actions.work.delivery import Delivery
from bencium_gates.actions.work.keeper import Keeper
from bencium_gates.actions.work.project import Project
from bencium_gates.cli.outcome import Outcome, verb
from bencium_gates.core.errors import GateError
from bencium_gates.core.text import count
from bencium_gates.engine.ledger import unseen
from bencium_gates.engine.scope import checked_out_branch
from bencium_gates.receipts.ledger import BRANCH


@verb
@click.option("--remote", help="[default: origin, or the only one]")
def command(remote: str | None) -> Outcome:
    """For CI: push new receipts to the branch or, if it is protected, to the ledger; and any queued entries.

    If neither takes them, it prints them and fails. On GitHub it authenticates with $BENCIUM_TOKEN or $GH_TOKEN.
    """
    project = Project()
    keeper = Keeper(project.repo, remote=remote)
    if keeper.remote is None:
        raise GateError(unseen(keeper.read()) or "this repository has no remote")
    try:
        branch, pushed = Delivery(project, keeper.remote.name).send(checked_out_branch())
    finally:
        is_sent = keeper.try_sync("the ledger's queued entries are still only here")
    if not is_sent:
        raise GateError("the ledger could not be pushed")
    text = f"pushed {count(len(pushed), 'file')} to {branch}" if pushed else "there was no receipt to deliver"
    text += "; the remote's ledger is up to date"
    if branch == BRANCH and any("/verify/" in path for path in pushed):
        text += "\nnote: there a verify receipt is kept for the report; the deploy gate reads only the branch's own"
    return Outcome(text, {"branch": branch, "pushed": pushed})
