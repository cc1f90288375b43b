"""`bencium-gates approve`."""

import os

from bencium_gates.actions.work import pending, planning
from bencium_gates.actions.work.consent import consent
from bencium_gates.actions.work.planning import OpenPlan
from bencium_gates.actions.work.project import Project
from bencium_gates.actions.work.recording import Recorder
from bencium_gates.cli.options import by_option, key_option, plan_argument
from bencium_gates.cli.outcome import Outcome, verb
from bencium_gates.cli.terminal import tell
from bencium_gates.core.errors import Refusal
from bencium_gates.core.text import listed
from bencium_gates.formats.changing_tests import HEADING
from bencium_gates.formats.plans import read_plan_digest
from bencium_gates.formats.text import decode
from bencium_gates.receipts.approval import Approval, ApprovalFacts
from bencium_gates.receipts.done import Done


@verb
@plan_argument
@by_option
@key_option
def command(name: str | None, by: str | None, key: str | None) -> Outcome:
    """Show a plan, record its approval, and enter the build phase.

    PLAN is a slug or a path. The approval binds to the plan's text: edit it, and it is unapproved.
    """
    project = Project(cached=True)
    chosen = planning.choose(project, name)
    path, plan = chosen.path, chosen.plan
    folders = [
        f"## {HEADING} takes files, and {entry.path!r} is a folder"
        for entry in plan.changing_tests
        if os.path.isdir(entry.path)
    ]
    if problems := [*plan.problems, *folders]:
        raise Refusal(f"cannot be approved yet:{listed(problems)}", chosen.step("approve", "edit it, then"), path=path)
    if Done.closes(project.disk, chosen.digest):
        fix = chosen.step("approve", "say what is new in it, then")
        raise Refusal("a plan with exactly this text is already done", fix, path=path)
    early = pending.already_changed(project, chosen)
    _show(project, chosen, early)
    word = consent(project.policy, Approval.kind, "Approve this plan?", by)
    if read_plan_digest(project.disk, path) != chosen.digest:
        raise Refusal("it changed while you were reading it", chosen.step("approve"), path=path)
    facts: ApprovalFacts = {"plan": path, "title": plan.title, "files": plan.files, "alreadyChanged": early}
    facts["testsThatChange"] = [entry._asdict() for entry in plan.changing_tests]
    receipt = Recorder(project, key, word).permit(Approval, path, chosen.digest, facts)
    project.written.append(path)
    project.stage()
    project.set_phase("build", chosen.slug)
    step = chosen.step("red", "write the test, then") if plan.test else chosen.step("done", "build it, commit, then")
    text = f"approved by {receipt.by}{' (relayed)' * receipt.is_relayed}: {receipt.path}"
    return Outcome(text, {"receipt": receipt.path, **facts, **word, "by": receipt.by}, next=step)


def _show(project: Project, chosen: OpenPlan, early: list[str]) -> None:
    tell(project.disk.parsed(chosen.path, decode) or "")
    lists = {
        "The approval covers": chosen.plan.files,
        "These tests may change what they expect, or go": [entry.test for entry in chosen.plan.changing_tests],
        "These files were already changed without a plan": early,
    }
    for title, items in lists.items():
        if items:
            tell(f"{title}:{listed(items, most=None)}\n")
