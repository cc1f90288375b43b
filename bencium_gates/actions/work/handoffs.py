"""The default branch's handoff is a block of memory.md. Any other branch's is a file of its own."""

import os

from bencium_gates.actions.work import sharing
from bencium_gates.actions.work.project import Project
from bencium_gates.formats.memory import split_handoff, with_handoff
from bencium_gates.formats.paths import HANDOFFS, MEMORY, notes_in
from bencium_gates.formats.text import decode, sha256, slug
from bencium_gates.git import branches, files


def _branch_name() -> str:
    """With a hash, as different branches can share a slug."""
    branch = branches.current_branch() or "HEAD"
    return f"{slug(branch)}-{sha256(os.fsencode(branch))[:6]}"


def _author(path: str) -> str:
    return path.removeprefix(HANDOFFS).partition("-")[2].removesuffix(".md")


def _own_files(project: Project) -> list[str]:
    name = _branch_name()
    return [path for path in notes_in(project.disk, HANDOFFS) if _author(path) == name]


def here(project: Project) -> str:
    """Where this branch's handoff is. One that has written none inherits memory's."""
    return max(_own_files(project), default=MEMORY)


def elsewhere(project: Project) -> list[str]:
    """The last handoff of each other branch that was merged into this one, newest first."""
    last = {_author(path): path for path in notes_in(project.disk, HANDOFFS)}
    last.pop(_branch_name(), None)
    return sorted(last.values(), reverse=True)


def read(project: Project, path: str) -> str:
    if path == MEMORY:
        return (project.disk.parsed(MEMORY, split_handoff) or ("", ""))[0]
    return project.disk.parsed(path, decode) or ""


def write(project: Project, block: str) -> str:
    with files.together():
        earlier = _own_files(project)
        if not earlier and sharing.may_edit(project, MEMORY):
            project.edit(MEMORY, lambda data: with_handoff(data or b"# Memory\n", block))
            return MEMORY
        path = sharing.new_note(HANDOFFS, _branch_name())
        project.write(path, f"{block}\n")
        for old in _unmerged(project, earlier):
            project.remove(old)
        return path


def _unmerged(project: Project, paths: list[str]) -> list[str]:
    """Git takes a replaced file for a renamed one, so two namesake branches that replace the same one conflict."""
    default = branches.default_branch(project.repo)
    shared = [project.repo.tree(tip) for tip in branches.tips(project.repo, default)] if default else []
    return [path for path in paths if not any(tree.has(path) for tree in shared)]
