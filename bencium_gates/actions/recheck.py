"""`bencium-gates recheck`."""

import click

from bencium_gates.cli.outcome import Outcome, verb
from bencium_gates.core.errors import GateError
from bencium_gates.engine.forges import current_forge
from bencium_gates.hosts import current_run
from bencium_gates.hosts.forge import NoAnswer
from bencium_gates.hosts.token import VARIABLE


@verb
@click.option("--workflow", default="bencium-audit.yml", show_default=True, help="The file that holds the audit job.")
def command(workflow: str) -> Outcome:
    """For CI: after a review, run the pull request's checks again.

    A review starts a run of its own, which cannot turn the required check green. This restarts the run that can.
    """
    forge, ends = current_forge(), current_run().pull_request
    if forge is None or ends is None:
        raise GateError("this is not a pull request's run on GitHub", f"run it on pull_request_review, with {VARIABLE}")
    try:
        address = forge.run_again(workflow, ends[1])
    except NoAnswer as error:
        raise GateError(error.message, "give the job `actions: write`, or run the checks again by hand") from None
    return Outcome(
        f"running again: {address}" if address else f"{workflow} has not run for this commit", {"run": address}
    )
