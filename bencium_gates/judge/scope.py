"""Which commits to audit, when the user names a range and when nobody does."""

from __future__ import annotations

import os

from bencium_gates.harness.paths import POLICY
from bencium_gates.judge.audit import Audit
from bencium_gates.model import GateError
from bencium_gates.repo import branches, history
from bencium_gates.repo.repository import Repository

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_PASSED = "audited-up-to"


def named(audit: Audit, revisions: str) -> None:
    """`A...B`, `A..B`, or one commit."""
    repo = audit.repo
    left, dots, right = revisions.partition("..." if "..." in revisions else "..")
    if not dots:
        tip = repo.commit(revisions)
        audit.line(repo.find(f"{tip}^"), tip)
    else:
        judge = audit.branch if dots == "..." else audit.line
        judge(repo.commit(left or "HEAD"), repo.commit(right or "HEAD"))


def automatic(audit: Audit, with_history: bool = False) -> None:
    """What this checkout is about to merge or ship. `with_history` adds what a branch was built on."""
    repo, event = audit.repo, _github_event()
    request, queue = event.get("pull_request", {}), event.get("merge_group", {})
    gitlab_target = os.environ.get("CI_MERGE_REQUEST_TARGET_BRANCH_SHA") or os.environ.get(
        "CI_MERGE_REQUEST_DIFF_BASE_SHA"
    )
    if request or queue:
        try:
            ends = (
                (request["base"]["sha"], request["head"]["sha"]) if request else (queue["base_sha"], queue["head_sha"])
            )
        except (KeyError, TypeError):
            raise GateError("the event names no base and head commit", path=os.environ["GITHUB_EVENT_PATH"]) from None
        audit.branch(*(repo.commit(str(end)) for end in ends))
    elif gitlab_target:
        audit.branch(
            repo.commit(gitlab_target), repo.commit(os.environ.get("CI_MERGE_REQUEST_SOURCE_BRANCH_SHA") or "HEAD")
        )
    else:
        before = event.get("before") or os.environ.get("CI_COMMIT_BEFORE_SHA")
        default = default_branch(repo)
        pushed = repo.find(str(before or f"refs/remotes/origin/{default}"))
        ref(audit, checked_out_branch(), repo.commit("HEAD"), pushed, with_history)


def ref(audit: Audit, branch: str | None, tip: str, pushed: str | None, with_history: bool = False) -> None:
    """Audit `tip` as the new end of a branch (None for a tag or a detached HEAD), whose remote end is `pushed`."""
    repo, default = audit.repo, default_branch(audit.repo)
    target = default and branch != default and branches.landing(repo, default, tip)
    base = target and history.merge_base(target, tip)
    # A tag on the default branch's history ships that history, so it must not pass as an empty branch.
    if not target or (branch is None and base == tip):
        since_adoption(audit, tip, pushed)
        return
    # A branch cut from unpushed work on the default branch carries that work with it.
    shared = repo.find(f"refs/remotes/origin/{default}") or target
    if base and (with_history or shared != target):
        since_adoption(audit, base, shared)
    audit.branch(target, tip)


def since_adoption(audit: Audit, tip: str, pushed: str | None) -> None:
    """Everything since the gates were adopted, so that a refused commit does not ride out on the next push."""
    repo = audit.repo
    # Early word need not judge again what it has already passed. CI keeps no cache, and judges it all.
    passed = repo.find(repo.cache.get(_PASSED) or "none") if repo.is_cached else None
    if passed and history.is_on_line(tip, passed):
        return
    if passed and history.is_on_line(passed, tip):
        audit.line(passed, tip)
    else:
        audit.line(before_adoption(audit, tip, pushed), tip)
    if repo.is_cached and audit.passed and repo.tree(tip).entry(POLICY):
        repo.cache.put(_PASSED, tip)


def before_adoption(audit: Audit, tip: str, pushed: str | None) -> str | None:
    """The last commit that is not judged; None if they all are."""
    if history.is_shallow():
        history.complete(audit.repo, "--first-parent", tip)
    if adoption := history.touching(tip, POLICY, "--first-parent")[-1:]:
        return audit.repo.find(f"{adoption[0]}^")
    audit.notes[f"there is no {POLICY}, so only unpushed commits are judged; `bencium-gates init` adds one"] = None
    return pushed and history.merge_base(pushed, tip)


def _github_event() -> dict[str, Any]:
    path = os.environ.get("GITHUB_EVENT_PATH")
    if not path:
        return {}
    import json

    try:
        with open(path, "rb") as file:
            return dict(json.load(file))
    except (ValueError, TypeError) as error:
        raise GateError(f"not a GitHub event: {error}", path=path) from None


def default_branch(repo: Repository) -> str | None:
    """A CI checkout has no origin/HEAD, so the service's word comes first."""
    told = (_github_event().get("repository") or {}).get("default_branch") or os.environ.get("CI_DEFAULT_BRANCH")
    return str(told) if told else branches.default_branch(repo)


def checked_out_branch() -> str | None:
    github_ref = os.environ.get("GITHUB_REF", "")
    told = github_ref.removeprefix("refs/heads/") if github_ref.startswith("refs/heads/") else None
    return told or os.environ.get("CI_COMMIT_BRANCH") or branches.current_branch()
