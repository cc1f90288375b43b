"""Judges a commit for release: the deploy gate, from what is committed and from the ledger."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import partial
from itertools import islice

from bencium_gates.core.errors import BadFile
from bencium_gates.core.finding import Finding
from bencium_gates.engine import lock, scope
from bencium_gates.engine.audit import Audit
from bencium_gates.engine.containment import Lineage, content_changes
from bencium_gates.engine.requests import open_requests
from bencium_gates.formats.digest import content_digest
from bencium_gates.formats.environments import Environment
from bencium_gates.git import history
from bencium_gates.git.repository import Repository
from bencium_gates.receipts.ledger import Ledger
from bencium_gates.receipts.resume import Resume
from bencium_gates.receipts.rollback import Rollback
from bencium_gates.receipts.standing import Standing
from bencium_gates.receipts.trust import RECORDED, Trust, signers_of
from bencium_gates.receipts.verify import Verify
from bencium_gates.receipts.waiver import Waiver
from bencium_gates.rules import OF_A_DESTINATION, OF_A_RELEASE, RULES
from bencium_gates.rules.deploy.candidate import Candidate, examine
from bencium_gates.rules.deploy.destination import Destination
from bencium_gates.rules.deploy.rolled_back import resume_for
from bencium_gates.rules.policy import read_policy

OVERRIDE_LIFE = timedelta(hours=24)
_ROLLBACKS_READ = 20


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
        self.lineage = Lineage(repo, self.commit, self.digest, policy.acceptance_file)
        self.override = self._fresh_override() if allow_override else None
        self.candidate = Candidate(tree, self.trust, self.digest)  # until it is judged
        self.findings: list[Finding] = []
        self._destination: Destination | None = None
        self._was_rerun = False

    def judge(self, environment: Environment, ledger: Ledger) -> None:
        """It can be judged again, when the ledger has moved."""
        if self.override and self._is_ended(self.override, Standing(ledger, environment.name, self.trust)):
            self.override = None
        if not self.override:
            self.candidate = examine(self.tree, self.trust, self.digest)
            self._destination = self.destination(environment, ledger)
        self.findings = self._check()

    def destination(self, environment: Environment, ledger: Ledger) -> Destination:
        standing = partial(Standing, ledger, trust=self.trust)
        earlier = standing(environment.after) if environment.after else None
        left = partial(lock.seconds_left, self.repo.cache)
        return Destination(
            self.candidate,
            environment,
            standing(environment.name),
            earlier,
            self.lineage.contains,
            self.lineage.brings_back,
            left,
        )

    @property
    def is_open(self) -> bool:
        return not self.findings

    @property
    def is_proved(self) -> bool:
        """Whether only the ledger, if anything, stands in its way."""
        return not any(finding for name in OF_A_RELEASE for finding in RULES[name].check(self.candidate))

    @property
    def basis(self) -> Waiver | Verify | None:
        """The receipt that the verdict rests on."""
        return self.override or self.candidate.passed or self.candidate.failed

    @property
    def resume(self) -> Resume | None:
        """The one that lets it past the last rollback."""
        to = self._destination
        return resume_for(to, to.standing.rollback) if to and to.standing.rollback else None

    def _check(self) -> list[Finding]:
        if self._destination is None:
            return []
        found = [finding for name in OF_A_RELEASE for finding in RULES[name].check(self.candidate)]
        found += (finding for name in OF_A_DESTINATION for finding in RULES[name].check(self._destination))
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

    def _fresh_override(self) -> Waiver | None:
        for waiver in Waiver.each(self.tree, self.digest):
            is_fresh = abs(datetime.now(UTC) - datetime.fromisoformat(waiver.time)) <= OVERRIDE_LIFE
            if is_fresh and waiver.facts["scope"] == "deploy" and self.trust.counts(waiver):
                return waiver
        return None

    def _is_ended(self, override: Waiver, standing: Standing) -> bool:
        """By a rollback of this content. A ledger that cannot be read must not stop an emergency."""
        with suppress(BadFile):
            for rollback in islice(standing.acts(Rollback), _ROLLBACKS_READ):
                is_later = (
                    rollback.is_before_ledger and rollback.digest == self.digest and rollback.time >= override.time
                )
                if is_later or override.path in rollback.facts.get("overrides", ()):
                    return True
        return False

    def _changed_since(self, receipt_path: str) -> list[str]:
        claimed = (self.repo.find(found.commit) for found in Verify.intact_at(self.tree, [receipt_path]))
        # After a rebase or squash that commit is gone, but the one that added the receipt is close to it.
        verified = next(claimed, None) or next(iter(history.touching(self.commit, receipt_path, "-1")), self.commit)
        return content_changes(self.repo.change(verified, self.commit), self.policy.acceptance_file)


def audit_if_requested(release: Release) -> Audit | None:
    """The gate alone does not audit, but a request on this branch says that there is something to find."""
    if release.override or release.commit != release.repo.head() or not open_requests(release.repo, release.tree):
        return None
    audit = Audit(release.repo)
    audit.branch(scope.target_of(release.repo, None, release.commit) or release.commit, release.commit)
    return audit
