"""`bencium-gates request`."""

import click

from bencium_gates.actions.proof.old_tests import waiting_for_a_yes
from bencium_gates.actions.work import pending, planning
from bencium_gates.actions.work.planning import OpenPlan
from bencium_gates.actions.work.project import Project
from bencium_gates.actions.work.recording import Recorder
from bencium_gates.cli.options import words
from bencium_gates.cli.outcome import Outcome, verb
from bencium_gates.core.errors import Refusal
from bencium_gates.core.finding import Finding
from bencium_gates.core.fix import Fix, ours, then
from bencium_gates.core.text import listed
from bencium_gates.engine.requests import is_off_default
from bencium_gates.formats.json_file import canonical
from bencium_gates.formats.text import sha256
from bencium_gates.receipts.permission import edits_shown
from bencium_gates.receipts.request import AskedFacts, Request, RequestFacts
from bencium_gates.rules.requested import OF_A_REPLAY_BY_ID, replayed_id

_MEANWHILE = """Hooks, `done` and `verify` now let that through on this branch, with a warning. The audit refuses it
until a person approves the pull request, or runs `approve` or `waive --for`. Tell them that it is waiting."""


@verb
@click.argument("reason", callback=words)
def command(reason: str) -> Outcome:
    """Ask for a person's yes when nobody is there, and go on meanwhile.

    It lists what is waiting: staged findings, old tests that fail, and a draft plan, whose files it opens.
    It works only off the default branch, and nothing that it lists can be merged or deployed without the yes.
    """
    project = Project()
    if not is_off_default(project.repo):
        fix = Fix("", then(("git", "switch", "--create", "<branch>"), ours("request", reason)))
        raise Refusal("work that waits for a yes must be on a branch of its own", fix)
    found, draft = _waiting(project), _draft(project)
    if not found and not draft:
        raise Refusal("nothing is waiting for a yes", "stage the change, fill in a plan, or run `verify` first")
    facts: RequestFacts = {
        "reason": reason,
        "findings": list({finding.key: _asked(project, finding) for finding in found}.values()),
        "edits": edits_shown(found),
    }
    lines, subject, digest = [f"{f.rule.id}: {f.fact}" for f in found], "findings", sha256(canonical(facts["findings"]))
    if draft:
        facts |= {"plan": draft.path, "files": draft.plan.files}
        facts["testsThatChange"] = [entry._asdict() for entry in draft.plan.changing_tests]
        lines, subject, digest = [f"the plan {draft.path}", *lines], draft.path, draft.digest
        project.written.append(draft.path)
    receipt = Recorder(project).permit(Request, subject, digest, facts)
    project.stage()
    text = f"requested a yes to:{listed(lines)}\n{_MEANWHILE}"
    return Outcome(text, {"receipt": receipt.path, **facts}, next=Fix("", ("git", "commit")))


def _waiting(project: Project) -> list[Finding]:
    found = [*pending.staged_findings(project), *waiting_for_a_yes(project)]
    return [finding for finding in found if finding.blocks] or pending.refused_on_branch(project)


def _draft(project: Project) -> OpenPlan | None:
    path = planning.open_plan_here(project)
    plan = planning.load(project, path) if path else None
    if plan is None or plan.approval or plan.request:
        return None
    planning.require_complete(plan, "request", "<why>")
    return plan


def _asked(project: Project, finding: Finding) -> AskedFacts:
    rule, path, subject = finding.key
    asked: AskedFacts = {
        "rule": rule,
        "path": path,
        "subject": subject,
        "headline": finding.headline,
        "detail": finding.detail,
        "tests": list(finding.tests),
    }
    if rule in OF_A_REPLAY_BY_ID:
        asked["replayed"] = replayed_id(project.committed, path)
    return asked
