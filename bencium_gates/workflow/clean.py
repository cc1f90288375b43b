"""A receipt speaks of a commit, so the files that commands see must be that commit's."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from bencium_gates.evidence.junit import report_files
from bencium_gates.harness.config import Config
from bencium_gates.harness.paths import is_bookkeeping
from bencium_gates.harness.text import without_boxes
from bencium_gates.model import GateError, Tree
from bencium_gates.output.terminal import listed
from bencium_gates.repo import porcelain
from bencium_gates.repo.disk import DiskTree
from bencium_gates.repo.repository import Repository
from bencium_gates.repo.worktree import Comparison, compared_with

_UNTRACKED = " (untracked)"


class Watch:
    def __init__(self, comparison: Comparison, tree: Tree, acceptance_file: str) -> None:
        self._comparison, self._tree, self._acceptance_file = comparison, tree, acceptance_file

    def modified(self) -> list[str]:
        """Tracked files that differ, bookkeeping and ticks aside."""
        return [path for path in self._comparison.modified() if not is_bookkeeping(path) and not self._only_ticks(path)]

    def _only_ticks(self, path: str) -> bool:
        if path != self._acceptance_file:
            return False
        old, new = (without_boxes(tree.read(path) or b"").replace(b"\r\n", b"\n") for tree in (self._tree, DiskTree()))
        return old == new

    def differences(self, config: Config, inputs: Sequence[str]) -> list[str]:
        reports = {path for check in config.checks if check.junit for path in report_files(check.junit)}
        reports.update(inputs)
        extra = [path for path in self._comparison.untracked() if not is_bookkeeping(path) and path not in reports]
        return self.modified() + [path + _UNTRACKED for path in extra]


@contextmanager
def clean_tree(
    repo: Repository,
    commit: str,
    acceptance_file: str,
    config: Config,
    inputs: Sequence[str] = (),
    error: type[GateError] = GateError,
) -> Iterator[Watch]:
    with compared_with(repo, commit) as comparison:
        watch = Watch(comparison, repo.tree(commit), acceptance_file)
        if differences := watch.differences(config, inputs):
            way_out = "commit these, list them in a .gitignore, or set them aside: git stash --include-untracked"
            if differences[0].endswith(_UNTRACKED) and porcelain.is_ignored(differences[0].removesuffix(_UNTRACKED)):
                way_out = (
                    "a personal ignore list does not count, as others lack it: list these in a committed .gitignore"
                )
            if porcelain.config("core.sparseCheckout", "--bool") == "true":
                way_out = "commands must see every file: git sparse-checkout disable"
            if commit != repo.head():
                way_out = f"git switch --detach {commit[:12]}"
            raise error(f"the work tree differs from commit {commit[:12]}:{listed(differences)}", way_out)
        yield watch
