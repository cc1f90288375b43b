"""Judges the work tree, and edits that are not made yet, as the hooks would judge a commit of them."""

import os
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping

from bencium_gates import rules
from bencium_gates.core.change import Change
from bencium_gates.core.errors import MAX_FILE_BYTES
from bencium_gates.core.finding import Finding
from bencium_gates.core.tree import FOLDER, SUBMODULE, Deltas, Entry
from bencium_gates.engine.excuses import judge, requested
from bencium_gates.engine.index import Index
from bencium_gates.git.disk import DiskTree, read_file
from bencium_gates.git.objects import GitTree
from bencium_gates.git.repository import Repository
from bencium_gates.rules.hearing import Hearing

Drafts = Mapping[str, bytes | None]  # what files are about to hold; None is a deletion


class AsIfStaged(Repository):
    """A repository whose index seems to hold some files as they are on disk, or as they are drafted."""

    @property
    def is_combining(self) -> bool:
        """Whether the work tree holds other commits' work, whose conflicts are anyone's to resolve."""
        return self.is_under_way("MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "rebase-merge", "rebase-apply")

    def take(self, paths: Iterable[str], drafts: Drafts) -> None:
        entries = {path: self.disk.entry(path) for path in paths if path not in drafts}
        on_disk = {path: entry for path, entry in entries.items() if _is_file(entry)}
        self.drafts, self.taken = drafts, on_disk | dict(self._entries(drafts, self.objects.blob_id))

    def sketch(self, drafts: Drafts) -> None:
        """Enough for a glance. Ids are made up, since loading a hash function would take a tenth of the call."""
        self.drafts, self.taken = drafts, dict(self._entries(drafts, lambda _: os.urandom(20).hex()))

    def _entries(self, drafts: Drafts, id_of: Callable[[bytes], str]) -> Iterator[tuple[str, Entry | None]]:
        head = self.tree(self.head())
        for path, data in drafts.items():
            was = head.entry(path)
            now = None if data is None else (was[0] if was else "100644", id_of(data))
            yield path, was if head.content(was, path) == data else now

    def staged(self, base: str | None) -> Change:
        old, head = self.tree(base), self.tree(self.head())
        deltas = self.objects.diff(old.id, head.id) if old.id != head.id else {}
        deltas |= {path: (old.entry(path), entry) for path, entry in self.taken.items()}
        deltas = {path: (was, now) for path, (was, now) in deltas.items() if was != now and _is_file(was)}
        return Change(old, _Unstored(self, old.id, deltas), deltas)

    def land(self, change: Change, target: str) -> None:
        change.onto = onto = self.tree(target)
        change.result = _Unstored(self, onto.id, change.deltas)


def _is_file(entry: Entry | None) -> bool:
    return entry is None or entry[0] not in (FOLDER, SUBMODULE)


class _Unstored(GitTree):
    def __init__(self, repo: AsIfStaged, tree_id: str, overlay: Deltas) -> None:
        super().__init__(repo.objects, tree_id, overlay)
        self._disk, self._drafts, self._taken = repo.disk, repo.drafts, repo.taken

    def blob(self, entry: Entry, path: str, limit: int = MAX_FILE_BYTES) -> bytes:
        if self._taken.get(path) != entry:
            return super().blob(entry, path, limit)
        return self._drafts[path] or b"" if path in self._drafts else self._disk.blob(entry, path, limit)


class _KnownByStat(DiskTree):
    """An id only finds a file's parse in the cache, so this tells versions apart as git's index does."""

    def entry(self, path: str) -> Entry | None:
        if not os.path.isfile(path) or os.path.islink(path):
            return super().entry(path)
        stat = os.stat(path)
        return "100644", f"{stat.st_ino}-{stat.st_size}-{stat.st_mtime_ns}-{stat.st_ctime_ns}"

    def blob(self, entry: Entry, path: str, limit: int = MAX_FILE_BYTES) -> bytes:
        return read_file(path, limit)


class Edits(Index):
    """The files that the repository has taken."""

    def __init__(self, repo: AsIfStaged) -> None:
        head = repo.head()
        super().__init__(repo, head, repo.staged(head))
        # The other rules would object to honest work that is half done: a test is cut here before it is pasted there.
        names = ["plan_unapproved", *["acceptance_unproved"] * self._adds_a_tick(repo.drafts)] if head else []
        self._concerns = {**rules.OF_THE_PHASE, **{name: rules.OF_THE_CONTENT[name] for name in names}}

    def _adds_a_tick(self, drafts: Drafts) -> bool:
        """To the checklist as it is on disk. Any other edit of it needs no Markdown parser."""
        path = self.trust.policy.acceptance_file
        return path in drafts and not _ticks(drafts[path]) <= _ticks(_KnownByStat(self.repo.objects).read(path))

    def at_a_glance(self) -> list[Finding]:
        """Finds plans and approvals on disk, and reads neither the index nor history. It may find too much."""
        self.change.result = disk = _KnownByStat(self.repo.objects)
        hearing = Hearing(self.change, self.trust, self.local)
        return _blocking(judge(hearing, self._concerns, requested(self.repo, disk)))

    def in_full(self) -> list[Finding]:
        """With every excuse that a hook has. The repository must have taken the uncommitted plans and receipts."""
        return _blocking(self._judge_on_branch(Hearing(self.change, self.trust, self.local), self._concerns))

    def as_a_commit(self) -> list[Finding]:
        """Under every rule, with a message that cites nothing."""
        return [*_blocking(self.judge_content()), *self.foreseen()]

    def size(self, paths: Iterable[str]) -> int:
        """Changed lines. One that only moves is not counted, so this is never more than git's count."""
        total = 0
        for path in paths:
            old, new = (Counter((side or b"").splitlines()) for side in self.change.sides(path))
            total += max(1, (old - new).total() + (new - old).total())
        return total


def _ticks(data: bytes | None) -> set[bytes]:
    return set(re.findall(rb"\[[xX]\][^\r\n]*", data or b""))


def _blocking(findings: list[Finding]) -> list[Finding]:
    return [finding for finding in findings if finding.blocks]
