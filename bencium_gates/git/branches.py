"""Which branch is the default one, and where a branch will land."""

from functools import cache

from bencium_gates.git.history import merge_base
from bencium_gates.git.process import ask, git
from bencium_gates.git.repository import Repository

OWN_REMOTE = "bencium.remote"
_REMOTE_SETTINGS = r"^(remote\..*\.(url|fetch)|bencium\.remote)$"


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
def recent_tips(count: int, but: str) -> list[str]:
    """Of the branches that moved last, `but` one, whichever remote has it."""
    options = ("--sort=-committerdate", f"--count={count + 2}", "--format=%(objectname) %(refname)")
    lines = git("for-each-ref", *options, "refs/heads", "refs/remotes").splitlines()
    return list(dict.fromkeys(line.split()[0] for line in lines if not line.endswith(f"/{but}")))


@cache
def remotes() -> dict[str, list[str]]:
    """Those that could be the project's own, each with what it fetches: the one that is named, or origin, or all."""
    settings = [line.partition(" ")[::2] for line in ask("config", "--get-regexp", _REMOTE_SETTINGS).splitlines()]
    found: dict[str, list[str]] = {}
    for key, value in settings:
        if key != OWN_REMOTE:
            found.setdefault(key.removeprefix("remote.").rpartition(".")[0], []).append(value * key.endswith(".fetch"))
    chosen = dict(settings).get(OWN_REMOTE) or ("origin" if "origin" in found else None)
    return {chosen: found.get(chosen, [])} if chosen else found


def own_remote() -> str | None:
    return next(iter(remotes())) if len(remotes()) == 1 else None
