"""deploy/*: this content ships only on a passing, complete and trusted verify receipt."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from datetime import UTC, datetime, timedelta

from bencium_gates.harness.acceptance import rows_to_prove, runs_a_command
from bencium_gates.harness.config import read_config
from bencium_gates.harness.paths import CONFIG
from bencium_gates.harness.receipts import PARTIAL, Counts, Receipt, receipt_paths, receipts
from bencium_gates.model import Finding, Policy, Tree

VERIFY = "bencium-gates verify --commit"
OVERRIDE_LIFE = timedelta(hours=24)


def examine(
    tree: Tree, policy: Policy, digest: str, doubt: Callable[[Receipt], str | None], rollback: Receipt | None
) -> tuple[Receipt | None, list[Finding]]:
    """The receipt that the verdict rests on, and the findings. There is a finding whenever there is no receipt."""
    resting_on: Receipt | None = None
    doubted: list[Finding] = []
    for receipt in receipts(tree, "verify", digest):
        if rollback and receipt.time <= rollback.time:
            break
        if not receipt.passed and not resting_on:
            return receipt, doubted or [_failed(receipt)]
        if not receipt.passed:
            continue
        if reason := doubt(receipt):
            headline, way_out = "the verify receipt is not signed by a trusted key", f"{VERIFY} --key <private key>"
            doubted = doubted or [Finding("deploy/unsigned", headline, receipt.path, reason, way_out)]
            continue
        resting_on = resting_on or receipt
        if not (rollback and receipt.facts.get("unattended")):
            return resting_on, _omissions(resting_on, tree, policy)
    if rollback and not doubted:
        headline = "this content was rolled back, and no person has verified it since"
        way_out = f"fix the fault, or if the content was not to blame: {VERIFY}"
        return None, [Finding("deploy/rolled-back", headline, rollback.path, rollback.facts["reason"], way_out)]
    return None, doubted or [_unverified(tree, digest)]


def newest_rollback(trees: Sequence[Tree], digest: str) -> Receipt | None:
    """Like a failed verify, a rollback counts signed or not: it can only shut the gate."""
    found = (next(receipts(tree, "rollback", digest), None) for tree in trees)
    return max(filter(None, found), key=lambda receipt: receipt.time, default=None)


def override(tree: Tree, digest: str, counts: Counts, rollback: Receipt | None) -> Receipt | None:
    for waiver in receipts(tree, "waiver", digest):
        is_fresh = datetime.now(UTC) - datetime.fromisoformat(waiver.time) <= OVERRIDE_LIFE
        if not is_fresh or (rollback and waiver.time <= rollback.time):
            break
        if waiver.facts["scope"] == "deploy" and counts(waiver):
            return waiver
    return None


def _unverified(tree: Tree, digest: str) -> Finding:
    others = receipt_paths(tree, "verify")
    if others:
        return Finding("deploy/stale", "the content has changed since it was last verified", others[0], help=VERIFY)
    return Finding("deploy/no-receipt", "no verify receipt is committed", detail=f"content {digest[:16]}", help=VERIFY)


def _failed(receipt: Receipt) -> Finding:
    facts = receipt.facts
    unmet = [check["name"] for check in facts["checks"] if check["status"] != "pass"]
    unmet += [row["text"] for row in facts["rows"] if row["status"] != "pass"]
    detail = "; ".join([*facts.get("problems", ()), *unmet][:5])
    outcome = "was only partial" if facts["result"] == PARTIAL else "failed"
    return Finding("deploy/failed", f"the newest verify of this content {outcome}", receipt.path, detail, VERIFY)


def _omissions(receipt: Receipt, tree: Tree, policy: Policy) -> list[Finding]:
    """Hold the receipt against what this content asks for, so that its own word "passed" is not enough."""
    config, facts = read_config(tree), receipt.facts
    rows = rows_to_prove(tree, policy.acceptance_file)
    ran = {check["cmd"] for check in facts["checks"] if check["status"] == "pass" and check.get("exit") == 0}
    missing = [(CONFIG, f"check {check.name}") for check in config.checks if check.cmd not in ran]
    if config.reviewer and facts.get("reviewer", {}).get("cmd") != config.reviewer:
        missing.append((CONFIG, "the reviewer"))
    proved = Counter(
        (entry["text"], tuple(entry["proofs"]), entry["method"] == "run")
        for entry in facts["rows"]
        if entry["status"] == "pass" and entry["method"] != "none"
    )
    for row in rows:
        key = (row.text, tuple(row.proofs), bool(row.verify or row.tests))
        proved[key] -= 1
        if proved[key] < 0:
            missing.append((policy.acceptance_file, row.text))
    if not runs_a_command(config.checks, rows):
        missing.append((CONFIG, "any command at all"))
    headline = "the verify receipt holds no passing entry for"
    return [Finding("deploy/incomplete", headline, path, what, VERIFY, what) for path, what in missing]
