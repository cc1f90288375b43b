"""`bencium-gates approve`."""

from __future__ import annotations

import click

from bencium_gates.commands.common import Outcome, by_option, key_option, verb
from bencium_gates.gates.plan import is_done
from bencium_gates.harness.patterns import compile_patterns
from bencium_gates.harness.plans import read_plan_digest
from bencium_gates.harness.text import decode
from bencium_gates.model import Refusal
from bencium_gates.output.terminal import listed, tell
from bencium_gates.workflow import pending, planning
from bencium_gates.workflow.consent import consent
from bencium_gates.workflow.project import Project
from bencium_gates.workflow.recording import record


@verb
@click.argument("name", required=False, metavar="[PLAN]")
@by_option
@key_option
def command(name: str | None, by: str | None, key: str | None) -> Outcome:
    """Show a plan, record its approval, and enter the build phase.

    PLAN is a slug or a path. The approval binds to the plan's text: edit it, and it is unapproved.
    """
    project = Project(cached=True)
    chosen = planning.choose(project, name)
    path, plan, again = chosen.path, chosen.plan, chosen.command("approve")
    if plan.problems:
        raise Refusal(f"cannot be approved yet:{listed(plan.problems)}", f"edit it, then {again}", path)
    if is_done(project.disk, chosen.digest):
        raise Refusal("a plan with exactly this text is already done", f"say what is new in it, then {again}", path)
    early = pending.already_changed(project, compile_patterns(plan.files), path)
    tell(project.disk.parsed(path, decode) or "")
    tell(f"The approval covers:{listed(plan.files, most=len(plan.files))}\n")
    if early:
        tell(f"These files were already changed without a plan:{listed(early, most=len(early))}\n")
    word = consent(project.policy, "approval", "Approve this plan?", by)
    if read_plan_digest(project.disk, path) != chosen.digest:
        raise Refusal("it changed while you were reading it", again, path)
    facts = {"plan": path, "title": plan.title, "files": plan.files, "alreadyChanged": early, **word}
    receipt = record(project, "approval", path, chosen.digest, facts, key, must_count=True)
    project.written.append(path)
    project.stage()
    project.set_phase("build", chosen.slug)
    advice = (
        f"write the test, then: {chosen.command('red')}"
        if plan.test
        else f"build it, commit, then: {chosen.command('done')}"
    )
    text = f"approved by {receipt.facts['by']}{' (relayed)' * word['relayed']}: {receipt.path}"
    return Outcome(text, {"receipt": receipt.path, **facts, "by": receipt.facts["by"]}, next=advice)
