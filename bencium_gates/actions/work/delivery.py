"""Gets the receipts that CI made back to the repository."""

from collections.abc import Iterator

from bencium_gates.actions.work.keeper import remote_named
from bencium_gates.actions.work.project import Project
from bencium_gates.cli.terminal import tell
from bencium_gates.core.errors import Refusal
from bencium_gates.core.text import listed
from bencium_gates.core.tree import Entry, Tree
from bencium_gates.engine.containment import content_changes
from bencium_gates.formats.paths import RECEIPTS, is_receipt_file
from bencium_gates.formats.text import without_boxes
from bencium_gates.git import history, writing
from bencium_gates.git.remote import tracking_ref
from bencium_gates.receipts import kind_at
from bencium_gates.receipts.ledger import BRANCH
from bencium_gates.receipts.trust import yeses_added

_ATTEMPTS = 3
_MESSAGE = "chore: record receipts"  # no [skip ci], which would also keep a tag on this commit from starting a release


class Delivery:
    """Builds its own commit on the remote's tip, so it can never push anything but receipts and their ticks."""

    def __init__(self, project: Project, remote: str) -> None:
        self._project, self._remote = project, remote_named(remote)
        writing.stage([RECEIPTS] if project.disk.has(RECEIPTS) else [])
        self._local = project.repo.staged(project.head).new

    def send(self, branch: str | None) -> tuple[str | None, list[str]]:
        """The branch that took them, and the receipts that it did not have before."""
        home = self._fetch(branch) if branch else None
        if self._has_unpushed_work(home):  # its receipts must travel with it
            return None, []
        pending, unkept = self._absent_from(home), self._absent_from(home, self._fetch(BRANCH))
        if pending and branch and home and self._push(branch, pending):
            return branch, list(pending)
        if unkept and not self._push(BRANCH, unkept):
            raise self._undelivered(list(unkept))
        return BRANCH if unkept else None, list(unkept)

    def _has_unpushed_work(self, home: str | None) -> bool:
        project = self._project
        base = home and project.head and history.merge_base(home, project.head)
        change = project.repo.change(base, project.head) if base and project.head else None
        return bool(change and (content_changes(change, project.policy.acceptance_file) or yeses_added(change)))

    def _absent_from(self, *tips: str | None) -> dict[str, Entry]:
        known = [self._project.repo.tree(tip) for tip in tips]
        return {path: entry for path, entry in _receipt_files(self._local) if not any(t.has(path) for t in known)}

    def _undelivered(self, paths: list[str]) -> Refusal:
        for path in paths:
            tell(f"--- {path}\n{(self._local.read(path) or b'').decode(errors='replace')}")
        way_out = "give the job `contents: write`; commit the receipts, printed above, by hand"
        return Refusal(f"these receipts could not be pushed, and exist only here:{listed(paths)}", way_out)

    def _push(self, branch: str, receipts: dict[str, Entry]) -> bool:
        tip = self._fetch(branch)
        for _ in range(_ATTEMPTS):
            ticks = {} if branch == BRANCH else self._ticks(tip)
            commit = writing.commit_on(self._project.repo.git_dir, tip, receipts | ticks, _MESSAGE)
            pushed = self._remote.push(commit, branch)
            if pushed.passed:
                return True
            before, tip = tip, self._fetch(branch)
            if tip == before:  # it was no race, so trying again would not help
                break
        tell(f"note: {branch} did not take the receipts:\n{pushed.said}")
        return False

    def _fetch(self, branch: str) -> str | None:
        is_fetched = self._remote.fetch(branch).passed
        return self._project.repo.find(tracking_ref(self._remote.name, branch)) if is_fetched else None

    def _ticks(self, tip: str | None) -> dict[str, Entry]:
        """Ticks go only where nothing else has happened since the run began."""
        project, path = self._project, self._project.policy.acceptance_file
        entry, theirs = self._local.entry(path), project.repo.tree(tip)
        if not entry or without_boxes(theirs.read(path) or b"") != without_boxes(self._local.read(path) or b""):
            return {}
        return {path: entry} if self._is_behind_us(tip) else {}

    def _is_behind_us(self, tip: str | None) -> bool:
        project, theirs = self._project, self._project.repo.tree(tip)
        if tip and project.head and history.merge_base(tip, project.head) == tip:
            return True
        # An earlier delivery from this run moves the branch, but brings nothing that we do not have.
        has_no_news = all(self._local.has(receipt) for receipt, _ in _receipt_files(theirs))
        checklist = project.policy.acceptance_file
        return has_no_news and theirs.entry(checklist) == project.committed.entry(checklist)


def _receipt_files(tree: Tree) -> Iterator[tuple[str, Entry]]:
    return (
        (path, entry)
        for path, entry in tree.files().items()
        if is_receipt_file(path) and kind_at(path.removesuffix(".sig"))
    )
