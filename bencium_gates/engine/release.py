"""Judges a commit for release: the deploy gate, from what is committed."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta

from bencium_gates.core.finding import Finding
from bencium_gates.core.tree import Tree
from bencium_gates.formats.digest import content_digest
from bencium_gates.formats.paths import is_bookkeeping
from bencium_gates.formats.text import without_boxes
from bencium_gates.git import branches, history
from bencium_gates.git.repository import Repository
from bencium_gates.receipts.rollback import Rollback
from bencium_gates.receipts.trust import RECORDED, Trust, signers_of
from bencium_gates.receipts.verify import Verify
from bencium_gates.receipts.waiver import Waiver
from bencium_gates.rules import OF_A_RELEASE, RULES
from bencium_gates.rules.deploy.candidate import Candidate, examine
from bencium_gates.rules.policy import read_policy

RECEIPTS_BRANCH = "bencium-receipts"
OVERRIDE_LIFE = timedelta(hours=24)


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
            policy = policy._replace(signed=["verify"])  # whoever names trusted keys does not mean "or none"
        self.trust = Trust(policy, outside_signers or signers_of(tree), history.commit_time(self.commit))
        self.digest = tree.remember(f"digest-{tree.id}", lambda: content_digest(tree, policy.acceptance_file), True)
        rollback = self._newest_rollback()
        self.override = self._override(rollback) if allow_override else None
        self.candidate = Candidate(tree, self.trust, self.digest)
        if not self.override:
            self.candidate = examine(tree, self.trust, self.digest, rollback)
        self.findings, self._was_rerun = self._check(), False

    @property
    def is_open(self) -> bool:
        return not self.findings

    @property
    def basis(self) -> Waiver | Verify | None:
        """The receipt that the verdict rests on."""
        return self.override or self.candidate.passed or self.candidate.failed

    def _check(self) -> list[Finding]:
        found = () if self.override else (f for name in OF_A_RELEASE for f in RULES[name].check(self.candidate))
        return [finding._replace(commit=self.commit) for finding in found]

    def explained(self) -> list[Finding]:
        """The findings, with the details that take a look at history."""
        self.candidate = self.candidate._replace(changed_since=self._changed_since)
        return self.findings and self._check()

    def note_rerun(self, failures: Sequence[str]) -> None:
        self.candidate = self.candidate._replace(rerun_failures=failures)
        self.findings, self._was_rerun = self._check(), True

    def level(self) -> str:
        """How much the verdict proves."""
        level = self.trust.level(self.basis) if self.basis else RECORDED
        if not self._was_rerun:
            return level
        return "re-run here" if level == RECORDED else f"{level}, re-run here"

    def _newest_rollback(self) -> Rollback | None:
        found = (next(Rollback.each(tree, self.digest), None) for tree in (self.tree, *side_trees(self.repo)))
        return max(filter(None, found), key=lambda receipt: receipt.time, default=None)

    def _override(self, rollback: Rollback | None) -> Waiver | None:
        for waiver in Waiver.each(self.tree, self.digest):
            is_fresh = datetime.now(UTC) - datetime.fromisoformat(waiver.time) <= OVERRIDE_LIFE
            if not is_fresh or (rollback and waiver.time <= rollback.time):
                break
            if waiver.facts["scope"] == "deploy" and self.trust.counts(waiver):
                return waiver
        return None

    def _changed_since(self, receipt_path: str) -> list[str]:
        claimed = (self.repo.find(found.commit) for found in Verify.intact_at(self.tree, [receipt_path]))
        # After a rebase or squash that commit is gone, but the one that added the receipt is close to it.
        verified = next(claimed, None) or next(iter(history.touching(self.commit, receipt_path, "-1")), self.commit)
        change, checklist = self.repo.change(verified, self.commit), self.policy.acceptance_file
        then, now = (without_boxes(tree.read(checklist) or b"") for tree in (change.old, change.new))
        return [path for path in change.deltas if not is_bookkeeping(path) and (path != checklist or then != now)]
