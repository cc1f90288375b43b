"""Notes of two branches must merge on a forge, which runs no merge driver. So only one branch edits a shared file."""

from datetime import UTC, datetime

from bencium_gates.actions.work.project import Project
from bencium_gates.git import branches, settings


def may_edit(project: Project, path: str) -> bool:
    """The default branch may. So may any, if git ignores the file: it cannot conflict, and its notes stay private."""
    branch = branches.current_branch()
    is_default = branch is not None and branch == branches.default_branch(project.repo)
    return is_default or project.head is None or settings.is_ignored(path)


def new_note(folder: str, name: str) -> str:
    """A path that no other branch takes, and that sorts by age."""
    return f"{folder}/{datetime.now(UTC):%Y%m%dT%H%M%S%fZ}-{name}.md"
