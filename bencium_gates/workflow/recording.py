"""Writes receipts, and signs them."""

from __future__ import annotations

from datetime import UTC, datetime, timedelta
from typing import Any

from bencium_gates import __version__
from bencium_gates.evidence.signing import sign
from bencium_gates.harness import receipts
from bencium_gates.harness.receipts import Receipt
from bencium_gates.model import GateError
from bencium_gates.output.terminal import tell
from bencium_gates.repo import files, porcelain
from bencium_gates.workflow.project import Project


def signing_key(project: Project, kind: str, key: str | None) -> str | None:
    """The key that was given, or git's SSH signing key where the policy lists this kind."""
    if key or not project.policy.asks_to_sign(kind) or porcelain.config("gpg.format") != "ssh":
        return key
    return porcelain.config("user.signingKey") or None


def record(
    project: Project, kind: str, subject: str, digest: str, facts: dict[str, Any], key: str | None, must_count: bool
) -> Receipt:
    """Write a receipt. One that tells what happened is written even if it cannot be signed; a permission is not."""
    with files.locked():
        when = _next_moment(project, digest)
        common = {"time": when, "by": porcelain.user(), "tool": f"bencium-gates {__version__}"}
        statement = receipts.statement(
            kind, subject, digest, common | ({"commit": project.head} if project.head else {}) | facts
        )
        path, data = receipts.receipt_path(kind, digest, when), receipts.canonical(statement)
        receipts.parse_receipt(data)
        signature = _signature(project, kind, data, key, must_count)
        if signature:
            project.write(f"{path}.sig", signature)
        project.write(path, data)
    receipt = receipts.read_receipt(project.disk, path)
    if doubt := project.trust.doubt(receipt):
        if must_count:
            for written in (path, f"{path}.sig")[: 1 + bool(signature)]:
                files.remove(written)
            raise GateError(f"this {kind} would not count: {doubt}", "sign it with a trusted key: add --key <file>")
        tell(f"warning: this {kind} receipt is not trusted: {doubt}; sign the next one with --key <file>")
    return receipt


def _signature(project: Project, kind: str, data: bytes, key: str | None, must_count: bool) -> bytes | None:
    key = signing_key(project, kind, key)
    try:
        return sign(data, kind, key) if key else None
    except GateError as error:
        if must_count:
            raise
        tell(f"warning: {error}")
        return None


def _next_moment(project: Project, digest: str) -> str:
    """Now, or just after this subject's newest receipt if another machine's clock ran a little ahead."""
    now = datetime.now(UTC)
    paths = [path for kind in receipts.KINDS for path in receipts.receipt_paths(project.disk, kind, digest)[:1]]
    times = (datetime.fromisoformat(receipt.time) for receipt in receipts.intact(project.disk, paths))
    return max([now, *(time + timedelta(microseconds=1) for time in times)]).strftime("%Y-%m-%dT%H:%M:%S.%fZ")
