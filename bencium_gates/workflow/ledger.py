"""Finds receipts wherever they have got to."""

from __future__ import annotations

from bencium_gates.harness.receipts import Receipt, intact, receipt_paths
from bencium_gates.judge.release import side_trees
from bencium_gates.workflow.project import Project


def newest(project: Project, kind: str) -> Receipt | None:
    """Of any subject: on disk, committed, or on the branch where CI leaves its receipts."""
    trees = (project.disk, project.committed, *side_trees(project.repo))
    found = (next(intact(tree, receipt_paths(tree, kind)), None) for tree in trees)
    return max(filter(None, found), key=lambda receipt: receipt.time, default=None)
