"""Audits what a push is about to send."""

import os
import sys

from bencium_gates.core.errors import GateError
from bencium_gates.engine import scope
from bencium_gates.engine.audit import Audit
from bencium_gates.git import history, settings
from bencium_gates.git.repository import Repository


def audit_push(pushed: list[tuple[str, str, str | None]] | None = None) -> Audit:
    audit = Audit(repo := Repository(cached=True), settings.own_signers(), before_push=True)
    for local, remote_ref, remote in pushed or updates():
        tip = repo.find(local)  # none for a deletion
        if tip is None or not remote_ref.startswith(("refs/heads/", "refs/tags/")):
            continue
        branch = remote_ref.removeprefix("refs/heads/") if remote_ref.startswith("refs/heads/") else None
        target = scope.target_of(repo, branch, tip)
        # A branch with a history of its own (pages, our receipts) will never be merged.
        if not target or history.merge_base(target, tip) or history.is_shallow():
            scope.ref(audit, branch, tip, repo.find(remote))
    _hint_at_reviews(audit)
    return audit


def _hint_at_reviews(audit: Audit) -> None:
    is_earlier = any(finding.blocks and finding.commit != audit.repo.head() for finding in audit.findings)
    if is_earlier and audit.repo.disk.has(".github"):
        audit.notes["if that came from a reviewed pull request, `git fetch` brings the record of the review"] = None


def updates() -> list[tuple[str, str, str | None]]:
    """The local commit, the remote ref and the remote's commit, for each ref."""
    env = os.environ
    if "PRE_COMMIT_REMOTE_BRANCH" in env:  # the runner has read standard input, and tells of the first ref only
        local = env.get("PRE_COMMIT_TO_REF") or env.get("PRE_COMMIT_LOCAL_BRANCH") or "HEAD"
        return [(local, env["PRE_COMMIT_REMOTE_BRANCH"], env.get("PRE_COMMIT_FROM_REF"))]
    lines = [] if sys.stdin.isatty() else filter(bytes.strip, sys.stdin.buffer)
    try:
        return [(local, ref, remote) for _, local, ref, remote in (os.fsdecode(line).rsplit(None, 3) for line in lines)]
    except ValueError:
        raise GateError("standard input is not the list of refs that git gives to pre-push") from None
