"""`bencium-gates loop`."""

import click

from bencium_gates.actions.work.looping import Loop
from bencium_gates.actions.work.project import Project
from bencium_gates.cli.findings import as_data, as_text
from bencium_gates.cli.outcome import Outcome, verb
from bencium_gates.core.text import count, joined, listed

_ENDINGS = {
    "passed": "the checks pass",
    "cap": "the cap is reached",
    "stall": "it has stalled, with nothing improving",
    "integrity": "the bar was lowered (an integrity finding)",
}


@verb
@click.option("--max", "cap", type=click.IntRange(1), default=6, show_default=True, help="Rounds at most.")
@click.option("--stall", type=click.IntRange(1), default=2, show_default=True, help="Rounds with no gain, at most.")
@click.option("--timeout", type=click.IntRange(1), default=3600, show_default=True, help="Seconds for each round.")
@click.argument("agent", nargs=-1, required=True, metavar="-- CMD...")
def command(cap: int, stall: int, timeout: int, agent: tuple[str, ...]) -> Outcome:
    """Run an agent until the starting commit's checks pass.

    Each round, CMD gets the failing checks and what was already tried on stdin, and in the file that
    $BENCIUM_GATES_PROMPT names. The checks decide, never its exit code.
    """
    ending = Loop(Project(), agent, timeout).run(cap, stall)
    line = f"loop stopped after {count(len(ending.rounds), 'round')}: {_ENDINGS[ending.reason]}"
    text = joined(
        as_text(ending.findings), f"{line}; failing:{listed(ending.failing)}" if ending.failing else line, by="\n\n"
    )
    data = {
        "stopped": ending.reason,
        "rounds": ending.rounds,
        "failing": ending.failing,
        "findings": as_data(ending.findings),
    }
    return Outcome(text, data, passed=ending.reason == "passed")
