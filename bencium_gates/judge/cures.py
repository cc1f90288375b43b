"""What later steps do to earlier findings: they waive them, or put them right."""

from __future__ import annotations

from bencium_gates.evidence.trust import Trust
from bencium_gates.gates.waivers import lifted_keys
from bencium_gates.harness.paths import RECEIPTS
from bencium_gates.harness.receipts import Receipt, added_receipts
from bencium_gates.judge.change import POLICY_CHANGED
from bencium_gates.model import Change, Deltas, Finding, Later, Tree
from bencium_gates.repo.objects import GitTree
from bencium_gates.repo.repository import Repository

_LATER_VERSIONS = 5  # how many of a file's next versions are searched for a test or row that came back


class Aftermath:
    def __init__(self, repo: Repository, first_trust: Trust) -> None:
        self._objects, self._first_trust = repo.objects, first_trust
        self._findings: list[tuple[Finding, Trust, list[Tree]]] = []
        self._watchers: dict[str, list[list[Tree]]] = {}
        self._trust_when_added: dict[str, Trust] = {}

    def add(self, change: Change, trust: Trust, found: list[Finding]) -> None:
        """Take the next step, with the trust that judged it and what was found."""
        for path in change.deltas.keys() & self._watchers.keys():
            for versions in self._watchers[path]:
                versions.append(change.new)
            self._watchers[path] = [versions for versions in self._watchers[path] if len(versions) < _LATER_VERSIONS]
        for finding, _, versions in self._findings if change.exempted else ():
            if finding.key in change.exempted:  # reverting the cure brings the finding back
                versions[:] = [change.new] * _LATER_VERSIONS
        if self._findings or found:
            self._trust_when_added.update(dict.fromkeys(change.added(RECEIPTS), trust))
        for waiver in added_receipts(change, "waiver") if self._findings else ():
            if waiver.facts["scope"] == "past" and trust.counts(waiver):
                self._waive_earlier(waiver, trust)
        for finding in found:
            versions = []
            self._findings.append((finding, trust, versions))
            if finding.cured and finding.rule.startswith("integrity/"):
                self._watchers.setdefault(finding.path, []).append(versions)

    def _waive_earlier(self, waiver: Receipt, now: Trust) -> None:
        keys = lifted_keys(waiver)
        for finding, then, _ in self._findings:
            # A loosened policy or a new key must not be what makes its own waiver count.
            if finding.key in keys and (
                finding.rule != POLICY_CHANGED or Trust(then.policy, then.signers, now.at).counts(waiver)
            ):
                finding.waived = True

    def standing(self, tip: Tree) -> list[Finding]:
        """A test that came back stays cured even if a later step, judged on its own, takes it away again."""
        return [
            finding
            for finding, _, versions in self._findings
            if finding.waived or not (finding.cured and any(finding.cured(self._later(t)) for t in (tip, *versions)))
        ]

    def _later(self, tree: Tree) -> Later:
        def counts(receipt: Receipt) -> bool:
            return self._trust_when_added.get(receipt.path, self._first_trust).counts(receipt)

        def changed_since(earlier: Tree) -> Deltas:
            assert isinstance(earlier, GitTree) and isinstance(tree, GitTree)
            pair = (earlier.id, tree.id)
            return self._objects.remember(" ".join(pair), lambda: self._objects.diff(*pair))

        return Later(tree, counts, changed_since)
