"""Where things stand, and the one command to run next."""

from __future__ import annotations

from typing import Any

from bencium_gates.harness.acceptance import read_rows
from bencium_gates.harness.config import read_config
from bencium_gates.harness.paths import CONFIG, TASKS, is_source
from bencium_gates.harness.receipts import Receipt
from bencium_gates.harness.tasks import Tasks, parse_tasks
from bencium_gates.judge.release import Release
from bencium_gates.repo import worktree
from bencium_gates.workflow import planning
from bencium_gates.workflow.ledger import newest
from bencium_gates.workflow.planning import OpenPlan
from bencium_gates.workflow.project import Project


def read_tasks(project: Project) -> Tasks:
    return project.disk.parsed(TASKS, parse_tasks) or Tasks([], [])


def standing(project: Project, with_next: bool = True) -> dict[str, Any]:
    path = planning.current_path(project)
    plan = planning.load(project, path) if path else None
    rows = read_rows(project.disk, project.policy.acceptance_file)
    release = Release(project.repo, "HEAD") if project.head else None
    deploy, rollback = (newest(project, kind) if with_next else None for kind in ("deploy", "rollback"))

    def tally(deployed: bool) -> dict[str, int]:
        ticks = [row.ticked for row in rows if row.deployed == deployed]
        return {"ticked": sum(ticks), "total": len(ticks)}

    def event(receipt: Receipt | None) -> dict[str, Any] | None:
        return {"time": receipt.time, "passed": receipt.passed, "receipt": receipt.path} if receipt else None

    refusal = release.findings[0] if release and release.findings else None
    return {
        "phase": project.state().get("phase"),
        "plan": plan and {"slug": plan.slug, "title": plan.plan.title, "approved": plan.approval is not None},
        "rows": {"local": tally(False), "deployed": tally(True)},
        "can_deploy": bool(release and release.is_open),
        "deploy_gate": refusal.rule if refusal else release.level() if release else "no commit yet",
        "last_deploy": event(deploy),
        "last_rollback": event(rollback),
        "next": _next_step(project, plan, release, deploy) if with_next else None,
    }


def _next_step(
    project: Project, plan: OpenPlan | None, release: Release | None, deploy: Receipt | None
) -> dict[str, str]:
    def step(why: str, command: str) -> dict[str, str]:
        return {"why": why, "command": command}

    if not project.policy.exists and not project.disk.entry(CONFIG):
        return step("adopt the gates", "bencium-gates init")
    pending = worktree.uncommitted()
    if plan:
        if plan.approval is None:
            why = (
                f"fill in {plan.path}, then ask for approval"
                if plan.plan.problems
                else "ask a person to approve the plan"
            )
            return step(why, plan.command("approve"))
        if plan.plan.test and plan.red(project) is None:
            return step("write the test, and see it fail", plan.command("red"))
        if not any(is_source(path, project.policy) for path in pending):
            return step("once the work is committed, close the plan", plan.command("done"))
    if pending or release is None:
        return step("commit what has changed", "git add --all && git commit")
    tasks = read_tasks(project)
    if not release.is_open and release.findings[0].rule not in ("deploy/failed", "deploy/rolled-back"):
        return step("prove this content", "bencium-gates verify --commit")
    if not release.is_open:
        return step("plan the fix, or if none is needed verify again", 'bencium-gates next "<title>"')
    if read_config(project.committed).deploy and not (deploy and deploy.digest == release.digest and deploy.passed):
        return step("ship it", "bencium-gates deploy --commit")
    if tasks.open:
        return step(f"plan the next task: {tasks.open[0].title}", "bencium-gates next")
    if tasks.roadmap:
        return step("take a task from the roadmap", "bencium-gates promote")
    return step("start a task", 'bencium-gates next "<title>"')
