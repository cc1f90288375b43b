"""What later steps do to earlier findings: they waive them, or put them right."""

from bencium_gates.core.finding import Finding, Later
from bencium_gates.core.tree import Deltas, Tree
from bencium_gates.engine.excuses import CURE, LATER_WAIVER, REVERT, excused
from bencium_gates.formats.paths import RECEIPTS
from bencium_gates.git.objects import GitTree
from bencium_gates.git.repository import Repository
from bencium_gates.receipts.trust import Trust
from bencium_gates.receipts.waiver import Waiver
from bencium_gates.rules.hearing import Hearing

_LATER_VERSIONS = 5  # how many of a file's next versions are searched for a test or row that came back


class _Watched:
    """A finding, and what has happened to it since."""

    def __init__(self, finding: Finding, trust: Trust) -> None:
        self.finding, self.trust, self.is_waived = finding, trust, False
        self.versions: list[Tree] = []

    def take(self, waiver: Waiver, at: float | None) -> None:
        # A loosened policy or a new key must not be what makes its own waiver count.
        if waiver.lifts(self.finding):
            self.is_waived |= not self.finding.rule.guards_policy or self.trust._replace(at=at).counts(waiver)


class Aftermath:
    def __init__(self, repo: Repository, first_trust: Trust) -> None:
        self._objects, self._first_trust = repo.objects, first_trust
        self._watched: list[_Watched] = []
        self._by_path: dict[str, list[_Watched]] = {}  # those that look at their file's next versions
        self._trust_when_added: dict[str, Trust] = {}

    def add(self, hearing: Hearing, found: list[Finding]) -> None:
        """Take the next step, and what was found in it."""
        if self._watched:
            self._note_versions(hearing, {finding.key for finding in found if finding.excuse == REVERT})
            self._note_waivers(hearing)
        for finding in found:
            self._watched.append(watched := _Watched(finding, hearing.trust))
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

    def _note_waivers(self, hearing: Hearing) -> None:
        for waiver in Waiver.added(hearing.change):
            if waiver.facts["scope"] == "past" and hearing.trust.counts(waiver):
                for watched in self._watched:
                    watched.take(waiver, hearing.trust.at)

    def findings(self, tip: Tree) -> list[Finding]:
        return [finding for watched in self._watched for finding in self._outcome(watched, tip)]

    def _outcome(self, watched: _Watched, tip: Tree) -> list[Finding]:
        def cured(shown: list[Finding]) -> list[Finding]:
            """A test that came back stays cured even if a later step, judged on its own, takes it away again."""
            cure = watched.finding.cure
            return shown if cure and any(cure(self._later(tree)) for tree in (tip, *watched.versions)) else []

        return excused([watched.finding], {LATER_WAIVER: lambda shown: shown if watched.is_waived else [], CURE: cured})

    def _later(self, tree: Tree) -> Later:
        def changed_since(earlier: Tree) -> Deltas:
            assert isinstance(earlier, GitTree) and isinstance(tree, GitTree)
            return self._objects.remember(f"{earlier.id} {tree.id}", lambda: self._objects.diff(earlier.id, tree.id))

        return Later(tree, lambda r: self._trust_when_added.get(r.path, self._first_trust).counts(r), changed_since)
