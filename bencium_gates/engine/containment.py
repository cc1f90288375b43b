"""Whether a commit has all that a release had: by ancestry or, after a squash or a cherry-pick, by content."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from bencium_gates.core.change import Change
from bencium_gates.core.tree import Entry
from bencium_gates.engine import scope
from bencium_gates.formats.paths import is_bookkeeping
from bencium_gates.formats.text import without_boxes
from bencium_gates.git import branches, history
from bencium_gates.git.repository import Repository
from bencium_gates.receipts.deploy import OriginFacts
from bencium_gates.receipts.edits import EditFacts, describe, pairs_of, spelt
from bencium_gates.receipts.receipt import Receipt

_MOST_STEPS, _MOST_FILES = 500, 1000


class Lineage:
    """Of one commit."""

    def __init__(self, repo: Repository, commit: str, digest: str, checklist: str) -> None:
        self._repo, self._commit, self._digest, self._checklist = repo, commit, digest, checklist

    def facts(self) -> dict[str, object]:
        """What an entry keeps, so that this content is known again."""
        commit, default = self.last_content_commit(), scope.default_branch(self._repo)
        shared = self._repo.find(f"refs/remotes/{branches.own_remote()}/{default}") or self._repo.find(
            f"refs/heads/{default}"
        )
        base = shared and history.merge_base(shared, commit)
        origin = self._origin(base, commit) if base and base != commit else None
        return {"commit": commit, **({"origin": origin} if origin else {})}

    def last_content_commit(self) -> str:
        for commit in history.recent(self._commit, _MOST_STEPS):
            if not commit.parents or content_changes(self._repo.change(commit.parent, commit.id), self._checklist):
                return commit.id
        return self._commit

    def _origin(self, base: str, commit: str) -> OriginFacts | None:
        change = self._repo.change(base, commit)
        paths = [path for path in content_changes(change, self._checklist) if path != self._checklist]
        return (
            {"base": base, "edits": describe((change, path) for path in paths)} if len(paths) <= _MOST_FILES else None
        )

    def contains(self, release: Receipt[Any]) -> bool:
        # Before the ledger, a receipt was committed after its release, on the same line.
        if release.digest == self._digest or self._repo.tree(self._commit).has(release.path):
            return True
        if self._has_work_of(release):
            return True
        if history.is_shallow():
            raise history.too_shallow("tell whether it has what was released before")
        return False

    def brings_back(self, release: Receipt[Any], without: Receipt[Any]) -> bool:
        """Whether it has a release, or any part of one, that other content lacks."""
        theirs, other = self._repo.find(release.commit), self._repo.find(without.commit)
        shared = theirs and history.merge_base(theirs, self._commit)
        common = shared and other and history.merge_base(shared, other)
        has_part = shared and common and content_changes(self._repo.change(common, shared), self._checklist)
        return bool(has_part) or self.contains(release)

    def _has_work_of(self, release: Receipt[Any]) -> bool:
        commit = self._repo.find(release.commit)
        base = commit and history.merge_base(commit, self._commit)
        if commit and base == commit:
            return True
        origin = self._origin(base, commit) if commit and base else release.facts.get("origin")
        return origin is not None and self._has_edits(origin)

    def _has_edits(self, origin: OriginFacts) -> bool:
        """Each at some point since, as with ancestry: what was undone on purpose later is not missing."""
        base = self._repo.find(origin["base"])
        if base is None or history.merge_base(base, self._commit) != base:
            return False
        missing = {edit["path"]: edit for edit in origin["edits"]}
        since = self._repo.change(base, self._commit)
        for path, version in self._versions(base, since):
            if path in missing and _is_made(missing[path], since, version):
                del missing[path]
            if not missing:
                break
        return not missing

    def _versions(self, base: str, since: Change) -> Iterator[tuple[str, Entry | None]]:
        yield from ((path, new) for path, (_, new) in since.deltas.items())
        for commit in history.commits(f"-{_MOST_STEPS}", f"{base}..{self._commit}", ordered=False).values():
            yield from ((path, new) for path, (_, new) in self._repo.change(commit.parent, commit.id).deltas.items())


def _is_made(edit: EditFacts, since: Change, version: Entry | None) -> bool:
    if spelt(version) == edit["after"]:
        return True
    if "made" not in edit:
        return False
    pairs = pairs_of(since, edit["path"], (since.old.entry(edit["path"]), version))
    return Counter(edit["made"].split()) <= +pairs and Counter(edit.get("broken", "").split()) <= -pairs


def content_changes(change: Change, checklist: str) -> list[str]:
    """The paths in which it moves the digest."""

    def is_only_ticked() -> bool:
        return len({without_boxes(tree.read(checklist) or b"") for tree in (change.old, change.new)}) == 1

    return [path for path in change.deltas if not is_bookkeeping(path) and not (path == checklist and is_only_ticked())]
