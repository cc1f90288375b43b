"""Which branch is the default one, and where a branch will land."""

from functools import cache

from bencium_gates.git.history import merge_base
from bencium_gates.git.process import ask, git
from bencium_gates.git.repository import Repository


def current_branch() -> str | None:
    return ask("symbolic-ref", "--quiet", "HEAD").removeprefix("refs/heads/") or None


def tips(repo: Repository, branch: str) -> list[str]:
    """The branch on origin, then here, where they exist."""
    found = (repo.find(f"refs/remotes/origin/{branch}"), repo.find(f"refs/heads/{branch}"))
    return [tip for tip in found if tip]


@cache
def default_branch(repo: Repository) -> str | None:
    named = ask("symbolic-ref", "--quiet", "refs/remotes/origin/HEAD").removeprefix("refs/remotes/origin/")
    return next((name for name in (named, "main", "master") if name and tips(repo, name)), None)


def landing(repo: Repository, branch: str, commit: str) -> str | None:
    """The tip of `branch` that `commit` will be merged into: origin's, unless it forked from unpushed work."""
    candidates = tips(repo, branch)
    if len(set(candidates)) < 2:
        return candidates[0] if candidates else None
    remote, local = candidates
    return remote if merge_base(commit, remote) == merge_base(commit, remote, local) else local


@cache
def recent_tips(count: int) -> list[str]:
    options = ("--sort=-committerdate", f"--count={count}", "--format=%(objectname)")
    return list(dict.fromkeys(git("for-each-ref", *options, "refs/heads", "refs/remotes").split()))
