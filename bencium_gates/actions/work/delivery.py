"""Gets the receipts that CI made back to the repository."""

from collections.abc import Iterator

from bencium_gates.actions.work.project import Project
from bencium_gates.cli.terminal import tell
from bencium_gates.core.errors import Refusal
from bencium_gates.core.text import listed
from bencium_gates.core.tree import Entry, Tree
from bencium_gates.engine.release import RECEIPTS_BRANCH
from bencium_gates.formats.paths import RECEIPTS, is_receipt_file
from bencium_gates.formats.text import without_boxes
from bencium_gates.git import history, writing
from bencium_gates.git.process import git
from bencium_gates.hosts import services_here
from bencium_gates.receipts import kind_at

_ATTEMPTS = 3


class Delivery:
    """Builds its own commit on the remote's tip, so it can never push anything but receipts and their ticks."""

    def __init__(self, project: Project, remote: str) -> None:
        self._project, self._remote = project, remote
        self._credentials = [setting for service in services_here() for setting in service.credentials()]
        writing.stage([RECEIPTS] if project.disk.has(RECEIPTS) else [])
        self._local = project.repo.staged(project.head).new

    def send(self, branch: str | None) -> tuple[str | None, list[str]]:
        """The branch that took them, and the receipts that it did not have before."""
        home = self._fetch(branch) if branch else None
        pending = self._absent_from(home, self._fetch(RECEIPTS_BRANCH))
        if not pending:
            return None, []
        if branch and home and self._push(branch, pending):
            return branch, list(pending)
        if self._push(RECEIPTS_BRANCH, pending):
            return RECEIPTS_BRANCH, list(pending)
        raise self._undelivered(list(pending))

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
            ticks = {} if branch == RECEIPTS_BRANCH else self._ticks(tip)
            commit = writing.commit_on(tip, receipts | ticks, "chore: record receipts [skip ci]")
            pushed = self._reach_remote("push", f"{commit}:refs/heads/{branch}")
            if pushed.passed:
                return True
            before, tip = tip, self._fetch(branch)
            if tip == before:  # it was no race, so trying again would not help
                break
        tell(f"note: {branch} did not take the receipts:\n{pushed.said}")
        return False

    def _fetch(self, branch: str) -> str | None:
        tracking = f"refs/remotes/{self._remote}/{branch}"
        fetched = self._reach_remote("fetch", f"+refs/heads/{branch}:{tracking}")
        return git("rev-parse", tracking).strip() if fetched.passed else None

    def _reach_remote(self, verb: str, refspec: str) -> writing.Attempt:
        return writing.attempt(verb, "--quiet", "--", self._remote, refspec, config=self._credentials)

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
