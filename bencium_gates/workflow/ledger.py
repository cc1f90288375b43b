"""Finds receipts wherever they have got to."""

from __future__ import annotations

from bencium_gates.harness.receipts import Receipt, intact, receipt_paths
from bencium_gates.judge.release import side_trees
from bencium_gates.repo import branches
from bencium_gates.workflow.project import Project

_BRANCHES_SEARCHED = 10


def newest(project: Project, kind: str, digest: str = "") -> Receipt | None:
    """Other branches are searched too: CI, or a colleague, may have deployed since the last pull."""
    repo = project.repo
    default = branches.default_branch(repo)
    tips = [*(branches.tips(repo, default) if default else []), *branches.recent_tips(_BRANCHES_SEARCHED)]
    trees = [project.disk, project.committed, *side_trees(repo), *map(repo.tree, dict.fromkeys(tips))]
    found = (next(intact(tree, receipt_paths(tree, kind, digest)), None) for tree in trees)
    return max(filter(None, found), key=lambda receipt: receipt.time, default=None)


def went_well(project: Project, deploy: Receipt) -> bool:
    """A deploy that lacked only evidence for its smoke rows is made good by a later smoke of the same content."""
    smoke = newest(project, "smoke", deploy.digest) if deploy.facts["stage"] == "smoke" else None
    return deploy.passed or bool(smoke and smoke.passed and smoke.time > deploy.time)
