"""Where things stand."""

from __future__ import annotations

from typing import Any

from bencium_gates.harness.acceptance import read_rows
from bencium_gates.harness.plans import open_plans
from bencium_gates.harness.receipts import Receipt
from bencium_gates.judge.release import Release
from bencium_gates.repo import branches
from bencium_gates.workflow import planning
from bencium_gates.workflow.guidance import next_step
from bencium_gates.workflow.ledger import newest, went_well
from bencium_gates.workflow.project import Project


def _plan_of_this_branch(project: Project) -> str | None:
    """The state file stays behind when branches are switched; a plan that only this branch has is still its plan."""
    plans = open_plans(project.disk)
    default = branches.default_branch(project.repo) if plans else None
    shared = [project.repo.tree(tip) for tip in branches.tips(project.repo, default)] if default else []
    own = [path for path in plans if not any(tree.entry(path) for tree in shared)]
    return own[0] if len(own) == 1 else None


def standing(project: Project, with_next: bool = True) -> dict[str, Any]:
    path = planning.current_path(project) or _plan_of_this_branch(project)
    plan = planning.load(project, path) if path else None
    rows = read_rows(project.disk, project.policy.acceptance_file)
    release = Release(project.repo, "HEAD") if project.head else None
    deploy, rollback = (newest(project, kind) if with_next else None for kind in ("deploy", "rollback"))

    def tally(deployed: bool) -> dict[str, int]:
        ticks = [row.ticked for row in rows if row.deployed == deployed]
        return {"ticked": sum(ticks), "total": len(ticks)}

    def event(receipt: Receipt | None) -> dict[str, Any] | None:
        if receipt is None:
            return None
        return {"time": receipt.time, "passed": went_well(project, receipt), "receipt": receipt.path}

    refusal = release.findings[0] if release and release.findings else None
    return {
        "phase": project.state().get("phase"),
        "plan": plan and {"slug": plan.slug, "title": plan.plan.title, "approved": plan.approval is not None},
        "rows": {"local": tally(False), "deployed": tally(True)},
        "can_deploy": bool(release and release.is_open),
        "deploy_gate": refusal.rule if refusal else release.level() if release else "no commit yet",
        "last_deploy": event(deploy),
        "last_rollback": event(rollback),
        "next": next_step(project, plan, release, deploy) if with_next else None,
    }
