"""Which commits to audit, when the user names a range and when nobody does."""

from bencium_gates.core.errors import GateError
from bencium_gates.engine.audit import Audit
from bencium_gates.formats.paths import POLICY
from bencium_gates.git import branches, history
from bencium_gates.git.repository import Repository
from bencium_gates.hosts import current_run
from bencium_gates.hosts.host import CIRun

_PASSED = "audited-up-to"


def named(audit: Audit, revisions: str) -> None:
    """`A...B`, `A..B`, or one commit."""
    repo = audit.repo
    left, dots, right = revisions.partition("..." if "..." in revisions else "..")
    if not dots:
        tip = repo.commit(revisions)
        audit.line(repo.find(f"{tip}^"), tip)
    elif dots == "...":
        audit.branch(repo.commit(left or "HEAD"), repo.commit(right or "HEAD"))
    else:
        audit.line(repo.commit(left or "HEAD"), repo.commit(right or "HEAD"))


def automatic(audit: Audit, with_history: bool = False) -> None:
    """What this checkout is about to merge or ship. `with_history` adds what a branch was built on."""
    repo, run = audit.repo, current_run()
    if run.pull_request:
        is_from_fork = run.is_from_fork or bool(audit.pull_request and audit.pull_request["fork"])
        audit.branch(target_of_run(repo, run), _head_of_run(repo, run.pull_request[1]), is_from_fork=is_from_fork)
    else:
        pushed = repo.find(run.before or f"refs/remotes/origin/{default_branch(repo)}")
        ref(audit, checked_out_branch(), repo.commit("HEAD"), pushed, with_history)


def target_of_run(repo: Repository, run: CIRun) -> str:
    """A pull request's target as it is now, which its event may lag behind."""
    assert run.pull_request
    named, now = (
        repo.find(run.pull_request[0]),
        repo.find(run.target_branch and f"refs/remotes/origin/{run.target_branch}"),
    )
    return (
        now if now and (named is None or history.merge_base(named, now) == named) else repo.commit(run.pull_request[0])
    )


def _head_of_run(repo: Repository, head: str) -> str:
    if repo.find(head) is None and not history.is_shallow():
        way_out = "check out the pull request itself: run on `pull_request`, and give the checkout no other `ref`"
        raise GateError(f"the pull request's head, {head}, is not in this clone", way_out)
    return repo.commit(head)


def target_of(repo: Repository, branch: str | None, tip: str) -> str | None:
    """Where a branch will land; None for the default one."""
    default = default_branch(repo)
    return branches.landing(repo, default, tip) if default and branch != default else None


def ref(audit: Audit, branch: str | None, tip: str, pushed: str | None, with_history: bool = False) -> None:
    """Audit `tip` as the new end of a branch (None for a tag or a detached HEAD), whose remote end is `pushed`."""
    repo = audit.repo
    target = target_of(repo, branch, tip)
    base = target and history.merge_base(target, tip)
    # A tag on the default branch's history ships that history, so it must not pass as an empty branch.
    if not target or (branch is None and base == tip):
        since_adoption(audit, tip, pushed)
        return
    # A branch cut from unpushed work on the default branch carries that work with it.
    shared = repo.find(f"refs/remotes/origin/{default_branch(repo)}") or target
    if base and (with_history or shared != target):
        since_adoption(audit, base, shared)
    audit.branch(target, tip, is_pull_request=False)


def since_adoption(audit: Audit, tip: str, pushed: str | None) -> None:
    """Everything since the gates were adopted, so that a refused commit does not ride out on the next push."""
    repo = audit.repo
    # A hook need not judge again what it has already passed. CI keeps no cache, and judges it all.
    passed = repo.find(repo.cache.get(_PASSED)) if repo.is_cached else None
    if passed and history.is_on_line(tip, passed):
        return
    audit.line(passed if passed and history.is_on_line(passed, tip) else before_adoption(audit, tip, pushed), tip)
    if repo.is_cached and audit.passed and repo.tree(tip).has(POLICY):
        repo.cache.put(_PASSED, tip)


def before_adoption(audit: Audit, tip: str, pushed: str | None) -> str | None:
    """The last commit that is not judged; None if they all are."""
    if history.is_shallow():
        history.complete(audit.repo, "--first-parent", tip)
    if adoption := history.touching(tip, POLICY, "--first-parent")[-1:]:
        return audit.repo.find(f"{adoption[0]}^")
    audit.notes[f"there is no {POLICY}, so only unpushed commits are judged; `bencium-gates init` adds one"] = None
    return pushed and history.merge_base(pushed, tip)


def default_branch(repo: Repository) -> str | None:
    """A CI checkout has no origin/HEAD, so the service's word comes first."""
    return current_run().default_branch or branches.default_branch(repo)


def checked_out_branch() -> str | None:
    return current_run().branch or branches.current_branch()
