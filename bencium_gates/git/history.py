"""Commits, and the steps of a first-parent line."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

from bencium_gates.core.errors import GateError
from bencium_gates.core.fix import Fix
from bencium_gates.git.process import ask, git, literal
from bencium_gates.git.repository import Repository

_FORMAT = "--format=%H%x00%T%x00%P%x00%ct%x00%an%x00%B%x00"


class Commit(NamedTuple):
    id: str
    tree: str
    parents: list[str]
    time: int
    author: str
    message: str

    @property
    def parent(self) -> str | None:
        return self.parents[0] if self.parents else None

    @property
    def subject(self) -> str:
        return self.message.partition("\n")[0]


class Step(NamedTuple):
    commit: Commit
    brought_in: list[Commit]  # the commit itself and, for a merge, the side branch


class TooShallow(GateError):
    pass


def too_shallow(to: str = "judge") -> TooShallow:
    in_ci = "in CI, set fetch-depth: 0 (GitHub Actions) or GIT_DEPTH: 0 (GitLab)"
    return TooShallow(f"this clone is too shallow to {to}", Fix("", ("git", "fetch", "--unshallow")), in_ci)


def commits(*revisions: str, ordered: bool = True) -> dict[str, Commit]:
    """Newest first. To be `ordered`, with no commit before its children, git must read the whole range."""
    order = ["--topo-order"] if ordered else []
    listing = git("rev-list", *order, "--no-commit-header", "--encoding=UTF-8", _FORMAT, *revisions, "--")
    fields = iter(listing.split("\0"))
    found = (
        Commit(commit_id.strip(), tree, parents.split(), int(time or 0), author, message)
        for commit_id, tree, parents, time, author, message in zip(*[fields] * len(Commit._fields), strict=False)
    )
    return {commit.id: commit for commit in found}


def recent(tip: str | None, count: int) -> list[Commit]:
    """The last steps of a line, newest first."""
    return list(commits("--first-parent", f"-{count}", tip, ordered=False).values()) if tip else []


def complete(repo: Repository, *revisions: str) -> dict[str, Commit]:
    """Like `commits`, but refuses a range that a shallow clone cuts off: its edge would pass for a root commit."""
    found = commits(*revisions)
    for commit in found.values():
        if not commit.parents and b"\nparent " in repo.objects.content(commit.id).partition(b"\n\n")[0]:
            raise too_shallow()
    return found


def steps(found: Mapping[str, Commit], tip: str) -> list[Step]:
    """The first-parent line within `found`, oldest first."""
    line = []
    cursor: str | None = tip
    while cursor and cursor in found:
        line.append(found[cursor])
        cursor = line[-1].parent
    seen: set[str] = set()
    result = []
    for commit in reversed(line):
        brought_in, pending = [], [commit.id]
        while pending:
            current = pending.pop()
            if current in found and current not in seen:
                seen.add(current)
                brought_in.append(found[current])
                pending += found[current].parents
        result.append(Step(commit, brought_in))
    return result


def meeting_point(line: Sequence[Step]) -> str | None:
    """Where a side line last met the rest of history: its merge base, with no need to ask git."""
    own = {commit.id for step in line for commit in step.brought_in}
    parents = (parent for step in reversed(line) for commit in step.brought_in for parent in reversed(commit.parents))
    return next((parent for parent in parents if parent not in own), None)


def tree_pairs(repo: Repository, line: Sequence[Commit]) -> list[tuple[str, str]]:
    """Each commit's tree beside its first parent's."""
    known: dict[str | None, str] = {commit.id: commit.tree for commit in line}
    return [(known.get(commit.parent) or repo.tree(commit.parent).id, commit.tree) for commit in line]


def touching(tip: str, path: str, *options: str) -> list[str]:
    """The commits that changed a path, newest first."""
    return git("rev-list", *options, tip, "--", *literal(path)).split()


def adding(tip: str, path: str) -> str:
    """The newest step that added a path."""
    options = ("-1", "--first-parent", "--diff-filter=A", "--no-renames", "--no-follow", "--root")
    return git("log", *options, "--no-show-signature", "--no-patch", "--format=%H", tip, "--", *literal(path)).strip()


def is_on_line(commit: str, tip: str) -> bool:
    """Whether first parents lead from `tip` to `commit`."""
    line = git("rev-list", "--first-parent", "--parents", f"{commit}..{tip}", "--").splitlines()
    return line[-1].split()[1:2] == [commit] if line else commit == tip


@cache
def merge_base(*commit_ids: str) -> str | None:
    return ask("merge-base", *commit_ids) or None


def fork_point(target: str, tip: str) -> str:
    base = merge_base(target, tip)
    if base is None:
        raise too_shallow() if is_shallow() else GateError(f"{target} and {tip} share no history")
    return base


def is_shallow() -> bool:
    return ask("rev-parse", "--is-shallow-repository") == "true"


def commit_time(commit: str) -> int:
    return recent(commit, 1)[0].time
