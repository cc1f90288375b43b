"""The one command to run next, and why."""

from __future__ import annotations

from bencium_gates.gates.plan import unlisted
from bencium_gates.harness.config import read_config
from bencium_gates.harness.paths import CONFIG, is_source
from bencium_gates.harness.receipts import Receipt
from bencium_gates.harness.tasks import read_tasks
from bencium_gates.judge.release import Release
from bencium_gates.repo import branches, worktree
from bencium_gates.workflow.ledger import went_well
from bencium_gates.workflow.planning import OpenPlan
from bencium_gates.workflow.project import Project

_NEW_PLAN = 'bencium-gates next "<title>"'


def next_step(
    project: Project, plan: OpenPlan | None, release: Release | None, deploy: Receipt | None
) -> dict[str, str]:
    if not project.policy.exists and not project.disk.entry(CONFIG):
        why, command = "adopt the gates", "bencium-gates init"
    else:
        why, command = _while_working(project, plan, release) or _once_committed(project, release, deploy)
    return {"why": why, "command": command}


def _while_working(project: Project, plan: OpenPlan | None, release: Release | None) -> tuple[str, str] | None:
    if plan and plan.approval is None:
        why = (
            f"fill in {plan.path}, then ask for approval" if plan.plan.problems else "ask a person to approve the plan"
        )
        return why, plan.command("approve")
    if plan and plan.plan.test and plan.red(project) is None:
        return "write the test, and see it fail", plan.command("red")
    pending = worktree.uncommitted()
    sources = [path for path in pending if is_source(path, project.policy)]
    if plan and not sources:
        return "once the work is committed, close the plan", plan.command("done")
    if sources and release and release.policy.plan_required:
        change = worktree.change_to_disk(project.committed, pending)
        if outside := unlisted(change, release.policy, project.trust.counts):
            if plan:
                return f"{outside[0]} is not in the plan; undo it, or list it and ask again", plan.command("approve")
            if branches.current_branch() == branches.default_branch(project.repo) or not _finished_here(project):
                return f"{outside[0]} has changed, and needs a plan", _NEW_PLAN
    return ("commit what has changed", "git add --all && git commit") if pending or release is None else None


def _finished_here(project: Project) -> bool:
    """After `done`, a review fix on the same branch needs no new plan."""
    return project.state().get("phase") in ("test", "deploy")


def _once_committed(project: Project, release: Release | None, deploy: Receipt | None) -> tuple[str, str]:
    if release and not release.is_open:
        rule = release.findings[0].rule
        if rule in ("deploy/failed", "deploy/rolled-back"):
            return "plan the fix, or if none is needed verify again", _NEW_PLAN
        return "prove this content", release.findings[0].help
    is_live = release and deploy and deploy.digest == release.digest
    if deploy and is_live and deploy.facts["stage"] == "smoke" and not went_well(project, deploy):
        return "prove the [deployed] rows, or roll back", "bencium-gates smoke --commit"
    if read_config(project.committed).deploy and not (deploy and is_live and went_well(project, deploy)):
        return "ship it, if you were asked to (if not, `next` starts a task)", "bencium-gates deploy --commit"
    tasks = read_tasks(project.disk)
    if tasks.open:
        return f"plan the next task: {tasks.open[0].title}", "bencium-gates next"
    return ("take a task from the roadmap", "bencium-gates promote") if tasks.roadmap else ("start a task", _NEW_PLAN)
