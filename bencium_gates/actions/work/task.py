"""What a task has changed so far, and its test. `red` and `done` both look at those."""

from collections.abc import Callable
from typing import NamedTuple

from bencium_gates.actions.proof.runner import Job, Run, open_runner
from bencium_gates.actions.work.planning import OpenPlan
from bencium_gates.actions.work.project import Project
from bencium_gates.core.change import Change
from bencium_gates.formats.config import read_config
from bencium_gates.formats.paths import is_source
from bencium_gates.git import history, worktree


class Work(NamedTuple):
    """The plan's own files, and whatever is uncommitted, against the commit before the plan was first committed."""

    start: str | None
    change: Change


def work_on(project: Project, plan: OpenPlan) -> Work:
    repo, start = project.repo, project.head
    if project.head and project.committed.has(plan.path):
        start = repo.find(f"{history.adding(project.head, plan.path)}^")
    approval, pending = plan.approved(), set(worktree.uncommitted())
    paths = (path for path in worktree.changed_since(repo, start) if approval.lists(path) or path in pending)
    sources = (path for path in paths if is_source(path, project.policy) and "__pycache__/" not in path)
    return Work(start, worktree.change_to_disk(repo, repo.tree(start), sources))


def run_test(project: Project, command: str, is_wanted: Callable[[Run], bool] | None = None) -> Run:
    with open_runner() as runner:
        result = runner.run(Job(command, read_config(project.disk).timeout, is_wanted=is_wanted))
        runner.stop_if_interrupted()
    return result
