"""`bencium-gates doctor`."""

from bencium_gates.actions.adoption.checkup import checkup, remarks
from bencium_gates.actions.work.project import Project
from bencium_gates.cli.outcome import Outcome, verb
from bencium_gates.cli.terminal import labelled, runnable
from bencium_gates.core.text import count, joined, printable
from bencium_gates.hosts.host import Protection

_UNSEEN = "not visible from here: branch protection, required checks, and hosts that deploy on every push"


@verb
def command() -> Outcome:
    """Check which protections are really on; exit 1 if one is off.

    It has git fire each hook. Nothing is committed or pushed.
    """
    project = Project()
    protections, notes = checkup(project), [*remarks(project), _UNSEEN]
    off = sum(bool(protection.problem) for protection in protections)
    summary = f"{count(off, 'protection')} off" if off else "every protection is on"
    text = joined(*map(_lines, protections), *(f"note: {note}" for note in notes), summary)
    data = [
        {"name": name, "on": not problem, "problem": problem, "help": problem and runnable(help)}
        for name, problem, help in protections
    ]
    return Outcome(text, {"protections": data, "notes": notes}, passed=not off)


def _lines(protection: Protection) -> str:
    name, problem, help = protection
    return (
        joined(printable(f"OFF  {name}: {problem}"), labelled("     help", help))
        if problem
        else f"on   {printable(name)}"
    )
