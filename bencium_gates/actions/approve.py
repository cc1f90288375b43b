"""`bencium-gates approve`."""

import click

from bencium_gates.actions.work import pending, planning, refusals
from bencium_gates.actions.work.consent import consent, is_watched
from bencium_gates.actions.work.planning import OpenPlan
from bencium_gates.actions.work.project import Project
from bencium_gates.actions.work.recording import Recorder
from bencium_gates.actions.work.small_change import approve_staged
from bencium_gates.cli.options import by_option, key_option, plan_argument, words
from bencium_gates.cli.outcome import Outcome, verb
from bencium_gates.cli.terminal import tell
from bencium_gates.core.errors import GateError, Refusal
from bencium_gates.core.fix import Fix
from bencium_gates.core.text import listed
from bencium_gates.formats.plans import read_plan_digest
from bencium_gates.formats.text import decode
from bencium_gates.receipts.approval import Approval, ApprovalFacts
from bencium_gates.receipts.done import Done
from bencium_gates.receipts.edits import describe


@verb
@plan_argument
@click.option("--staged", "title", metavar="TITLE", callback=words, help="Approve the staged change, with no plan.")
@by_option
@key_option
def command(name: str | None, title: str | None, by: str | None, key: str | None) -> Outcome:
    """Show a plan, record its approval, and enter the build phase.

    PLAN is a slug or a path. The approval binds to the plan's text: edit it, and it is unapproved.
    A change of a few lines needs no plan: stage it, and use --staged.
    """
    if name and title:
        raise GateError("PLAN and --staged cannot be combined")
    project = Project(cached=True)
    if title:
        return approve_staged(project, title, by, key)
    chosen = planning.choose(project, name, planning.finished_unapproved(project))
    with refusals.remembered(project, chosen, chosen.step("approve").command):
        return _approve(project, chosen, by, key)


def _approve(project: Project, chosen: OpenPlan, by: str | None, key: str | None) -> Outcome:
    path, plan = chosen.path, chosen.plan
    planning.require_complete(chosen, "approve", chosen.slug)
    if Done.closes(project.disk, chosen.digest) and not chosen.archived:
        fix = chosen.step("approve", "say what is new in it, then")
        raise Refusal("a plan with exactly this text is already done", fix, path=path)
    edits = describe(pending.already_changed(project, chosen))
    early = sorted({edit["path"] for edit in edits})
    _show(project, chosen, early)
    facts: ApprovalFacts = {"plan": path, "title": plan.title, "files": plan.files, "alreadyChanged": early}
    facts |= {"edits": edits, "testsThatChange": [entry._asdict() for entry in plan.changing_tests]}
    word = consent(project.policy, Approval.kind, "Approve this plan?", by, {**facts, "digest": chosen.digest})
    if read_plan_digest(project.disk, chosen.file) != chosen.digest:
        raise Refusal("it changed while you were reading it", chosen.step("approve"), path=path)
    receipt = Recorder(project, key, word).permit(Approval, path, chosen.digest, facts)
    project.written.append(chosen.file)
    project.stage()
    step = (
        Fix("", ("git", "commit", "-m", f"chore: approve {plan.title}")) if chosen.archived else _begin(project, chosen)
    )
    return Outcome(receipt.summary, {"receipt": receipt.path, **facts, **word, "by": receipt.by}, next=step)


def _begin(project: Project, chosen: OpenPlan) -> Fix:
    project.set_phase("build", chosen.slug)
    return (
        chosen.step("red", "write the test, then")
        if chosen.plan.test
        else chosen.step("done", "build it, commit, then")
    )


def _show(project: Project, chosen: OpenPlan, early: list[str]) -> None:
    if is_watched():  # an agent that relays the yes has the plan already
        tell(project.disk.parsed(chosen.file, decode) or "")
    lists = {
        "The approval covers": chosen.plan.files,
        "These tests may change what they expect, or go": [entry.test for entry in chosen.plan.changing_tests],
        "These files were already changed without a plan": early,
    }
    for title, items in lists.items():
        if items:
            tell(f"{title}:{listed(items, most=None)}\n")
