"""What later steps do to earlier findings: they permit them, or put them right."""

from collections.abc import Iterator
from typing import Any

from bencium_gates.core.finding import Finding, Later
from bencium_gates.core.tree import Deltas, Tree
from bencium_gates.engine.excuses import CURE, LATER_WAIVER, REVERT, excused
from bencium_gates.formats.paths import RECEIPTS
from bencium_gates.git.objects import GitTree
from bencium_gates.git.repository import Repository
from bencium_gates.receipts.approval import Approval
from bencium_gates.receipts.permission import Permission, permit
from bencium_gates.receipts.trust import Trust
from bencium_gates.receipts.waiver import Waiver
from bencium_gates.rules.hearing import Hearing

_LATER_VERSIONS = 5  # how many of a file's next versions are searched for a test or row that came back
_LONGEST_RUN = 200  # of steps whose net edit of one file a later yes can cover


class _Watched:
    """A finding, and what has happened to it since."""

    def __init__(self, finding: Finding, trust: Trust) -> None:
        self.finding, self.trust = finding, trust
        self.permitted_by: set[str] = set()  # kinds of receipt
        self.versions: list[Tree] = []

    def take(self, permission: Permission[Any], at: float | None) -> None:
        # A loosened policy or a new key must not be what makes its own waiver count.
        if not self.finding.rule.guards_policy or self.trust._replace(at=at).counts(permission):
            self.permitted_by.add(permission.kind)


def _permitted(alike: list[_Watched], permission: Permission[Any]) -> Iterator[_Watched]:
    """A person saw single steps, or what the latest ones did together: a branch that has since been rebased."""
    yield from (watched for watched in alike if permit([permission], watched.finding))
    runs = (alike[-length:] for length in range(min(len(alike), _LONGEST_RUN), 1, -1))
    yield from next((run for run in runs if permit([permission], *(one.finding for one in run))), ())


class Aftermath:
    def __init__(self, repo: Repository, first_trust: Trust) -> None:
        self._objects, self._first_trust = repo.objects, first_trust
        self._watched: list[_Watched] = []
        self._by_key: dict[tuple[str, str, str], list[_Watched]] = {}
        self._by_path: dict[str, list[_Watched]] = {}  # those that look at their file's next versions
        self._trust_when_added: dict[str, Trust] = {}

    def add(self, hearing: Hearing, found: list[Finding]) -> None:
        """Take the next step, and what was found in it."""
        if self._watched:
            self._note_versions(hearing, {finding.key for finding in found if finding.excuse == REVERT})
            self._note_permissions(hearing)
        for finding in found:
            self._watched.append(watched := _Watched(finding, hearing.trust))
            self._by_key.setdefault(finding.key, []).append(watched)
            if finding.cure and finding.rule.guards_bar:
                self._by_path.setdefault(finding.path, []).append(watched)
        if self._watched:
            self._trust_when_added.update(dict.fromkeys(hearing.change.added(RECEIPTS), hearing.trust))

    def _note_versions(self, hearing: Hearing, reverted: set[tuple[str, str, str]]) -> None:
        change = hearing.change
        for path in change.deltas.keys() & self._by_path.keys():
            self._by_path[path] = [one for one in self._by_path[path] if len(one.versions) < _LATER_VERSIONS]
            for watched in self._by_path[path]:
                watched.versions.append(change.new)
        for watched in self._watched if reverted else ():
            if watched.finding.key in reverted:  # reverting the cure brings the finding back
                watched.versions = [change.new] * _LATER_VERSIONS

    def _note_permissions(self, hearing: Hearing) -> None:
        waivers = [waiver for waiver in Waiver.added(hearing.change) if waiver.facts["scope"] == "past"]
        approvals = [approval for approval in Approval.added(hearing.change) if approval.facts["alreadyChanged"]]
        permissions: list[Permission[Any]] = [*waivers, *approvals]
        for permission in filter(hearing.trust.counts, permissions):
            for alike in self._by_key.values():
                for watched in _permitted(alike, permission) if permission.names(alike[0].finding) else ():
                    watched.take(permission, hearing.trust.at)

    def findings(self, tip: Tree) -> list[Finding]:
        return [finding for watched in self._watched for finding in self._outcome(watched, tip)]

    def _outcome(self, watched: _Watched, tip: Tree) -> list[Finding]:
        def waived(shown: list[Finding]) -> list[Finding]:
            return shown if Waiver.kind in watched.permitted_by else []

        def cured(shown: list[Finding]) -> list[Finding]:
            """A test that came back stays cured even if a later step, judged on its own, takes it away again."""
            cure, trees = watched.finding.cure, (tip, *watched.versions)
            is_cured = Approval.kind in watched.permitted_by or (cure and any(cure(self._later(t)) for t in trees))
            return shown if is_cured else []

        return excused([watched.finding], {LATER_WAIVER: waived, CURE: cured})

    def _later(self, tree: Tree) -> Later:
        def changed_since(earlier: Tree) -> Deltas:
            assert isinstance(earlier, GitTree) and isinstance(tree, GitTree)
            return self._objects.remember(f"{earlier.id} {tree.id}", lambda: self._objects.diff(earlier.id, tree.id))

        return Later(tree, lambda r: self._trust_when_added.get(r.path, self._first_trust).counts(r), changed_since)
