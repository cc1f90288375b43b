"""Finds deploys and rollbacks wherever they have got to."""

from typing import Any, TypeVar

from bencium_gates.actions.work.project import Project
from bencium_gates.engine.release import side_trees
from bencium_gates.git import branches
from bencium_gates.receipts.deploy import Deploy
from bencium_gates.receipts.receipt import Receipt
from bencium_gates.receipts.rollback import Rollback
from bencium_gates.receipts.smoke import Smoke

_BRANCHES_SEARCHED = 10


R = TypeVar("R", bound=Receipt[Any])


def newest(project: Project, kind: type[R], digest: str = "") -> R | None:
    """Other branches are searched too: CI, or a colleague, may have deployed since the last pull."""
    repo = project.repo
    default = branches.default_branch(repo)
    tips = [*(branches.tips(repo, default) if default else []), *branches.recent_tips(_BRANCHES_SEARCHED)]
    trees = [project.disk, project.committed, *side_trees(repo), *map(repo.tree, dict.fromkeys(tips))]
    found = (next(kind.intact(tree, digest), None) for tree in trees)
    return max(filter(None, found), key=lambda receipt: receipt.time, default=None)


def went_well(project: Project, act: Deploy | Rollback) -> bool:
    """A deploy that lacked only evidence for its smoke rows is made good by a later smoke of the same content."""
    smoke = newest(project, Smoke, act.digest) if act.facts["stage"] == "smoke" else None
    return act.passed or bool(smoke and smoke.passed and smoke.time > act.time)
