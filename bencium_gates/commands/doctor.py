"""`bencium-gates doctor`."""

from __future__ import annotations

from bencium_gates.adoption.checkup import checkup
from bencium_gates.commands.common import Outcome, verb
from bencium_gates.output.terminal import count, labelled, printable, runnable
from bencium_gates.workflow.project import Project

_UNSEEN = "not visible from here: branch protection, required checks, and hosts that deploy on every push"


@verb
def command() -> Outcome:
    """Check which protections are really on; exit 1 if one is off.

    It has git fire each hook. Nothing is committed or pushed.
    """
    project = Project()
    protections, policy = checkup(project), project.policy
    optional = {"plan.required": policy.plan_required, "acceptance.require_receipt": policy.require_receipt}
    notes = [*(f"the policy does not ask for {name}" for name, is_on in optional.items() if not is_on), _UNSEEN]
    lines = []
    for name, problem, fix in protections:
        lines += (
            [printable(f"OFF  {name}: {problem}"), labelled("     help", fix)]
            if problem
            else [f"on   {printable(name)}"]
        )
    off = sum(bool(protection.problem) for protection in protections)
    lines += [
        *(f"note: {note}" for note in notes),
        f"{count(off, 'protection')} off" if off else "every protection is on",
    ]
    data = [
        {"name": name, "on": not problem, "problem": problem, "help": problem and runnable(fix)}
        for name, problem, fix in protections
    ]
    return Outcome("\n".join(filter(None, lines)), {"protections": data, "notes": notes}, passed=not off)
