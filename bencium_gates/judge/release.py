"""Judges a commit for release: the deploy gate, from what is committed."""

from __future__ import annotations

from bencium_gates.evidence.trust import RECORDED, Trust, signers_of
from bencium_gates.gates import deploy
from bencium_gates.harness.digest import content_digest
from bencium_gates.harness.paths import is_bookkeeping
from bencium_gates.harness.policy import read_policy
from bencium_gates.harness.receipts import Receipt, intact
from bencium_gates.harness.text import without_boxes
from bencium_gates.model import Finding, Tree
from bencium_gates.repo import branches, history
from bencium_gates.repo.repository import Repository

RECEIPTS_BRANCH = "bencium-receipts"
_NAMED_PATHS = 8


def side_trees(repo: Repository) -> list[Tree]:
    """Where CI leaves its receipts when the default branch is protected."""
    return [repo.tree(tip) for tip in dict.fromkeys(branches.tips(repo, RECEIPTS_BRANCH))]


class Release:
    def __init__(
        self, repo: Repository, revision: str, outside_signers: bytes | None = None, allow_override: bool = False
    ) -> None:
        self.repo, self.commit = repo, repo.commit(revision)
        self.tree = tree = repo.tree(self.commit)
        self.policy = policy = read_policy(tree)
        if outside_signers and not policy.signed:
            policy.signed = ["verify"]  # whoever names trusted keys does not mean "or none"
        self.trust = Trust(policy, outside_signers or signers_of(tree), history.commit_time(self.commit))
        self.digest = tree.remember(f"digest-{tree.id}", lambda: content_digest(tree, policy.acceptance_file), True)
        rollback = deploy.newest_rollback([tree, *side_trees(repo)], self.digest)
        self.override = deploy.override(tree, self.digest, self.trust.counts, rollback) if allow_override else None
        self.receipt: Receipt | None = None
        self.findings: list[Finding] = []
        self.was_rerun = False
        if not self.override:
            self.receipt, self.findings = deploy.examine(tree, policy, self.digest, self.trust.doubt, rollback)
        for finding in self.findings:
            finding.commit = self.commit

    @property
    def is_open(self) -> bool:
        return not self.findings

    def explain_staleness(self) -> None:
        for finding in self.findings:
            if finding.rule == "deploy/stale":
                finding.detail = self._changed_since(finding.path)

    def _changed_since(self, receipt_path: str) -> str:
        claimed = (self.repo.find(found.facts.get("commit", "none")) for found in intact(self.tree, [receipt_path]))
        # After a rebase or squash that commit is gone, but the one that added the receipt is close to it.
        verified = next(claimed, None) or next(iter(history.touching(self.commit, receipt_path, "-1")), self.commit)
        paths = [path for path in self.repo.change(verified, self.commit).deltas if not is_bookkeeping(path)]
        if not self._checklist_differs(verified):
            paths = [path for path in paths if path != self.policy.acceptance_file]
        more = f" and {len(paths) - _NAMED_PATHS} more" if len(paths) > _NAMED_PATHS else ""
        return f"changed since: {', '.join(paths[:_NAMED_PATHS])}{more}" if paths else "it is for other content"

    def _checklist_differs(self, commit: str) -> bool:
        path = self.policy.acceptance_file
        return without_boxes(self.repo.tree(commit).read(path) or b"") != without_boxes(self.tree.read(path) or b"")

    def level(self) -> str:
        """How much the verdict proves."""
        receipt = self.override or self.receipt
        level = self.trust.level(receipt) if receipt else RECORDED
        if not self.was_rerun:
            return level
        return "re-run here" if level == RECORDED else f"{level}, re-run here"
