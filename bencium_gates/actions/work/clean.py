"""A receipt speaks of a commit, so the files that commands see must be that commit's."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from bencium_gates.core.errors import GateError
from bencium_gates.core.fix import Fix
from bencium_gates.core.policy import Policy
from bencium_gates.core.text import first_few, listed
from bencium_gates.core.tree import Tree
from bencium_gates.formats.config import read_config
from bencium_gates.formats.junit import report_files
from bencium_gates.formats.paths import is_bookkeeping
from bencium_gates.formats.text import without_boxes
from bencium_gates.git import settings
from bencium_gates.git.repository import Repository
from bencium_gates.git.worktree import Comparison, compared_with

_SET_ASIDE = ("git", "stash", "--include-untracked")


class Watch(NamedTuple):
    comparison: Comparison
    tree: Tree
    disk: Tree
    acceptance_file: str

    def modified(self) -> list[str]:
        """Tracked files that differ, bookkeeping and ticks aside."""
        return [path for path in self.comparison.modified() if not is_bookkeeping(path) and not self._only_ticks(path)]

    def disturbances(self) -> list[str]:
        """What voids a run that has just ended."""
        changed = self.modified()
        return [f"tracked files changed during the run: {first_few(changed, 5)}"] if changed else []

    def _only_ticks(self, path: str) -> bool:
        if path != self.acceptance_file:
            return False
        old, new = (without_boxes(tree.read(path) or b"").replace(b"\r\n", b"\n") for tree in (self.tree, self.disk))
        return old == new

    def untracked(self, inputs: Sequence[str]) -> list[str]:
        """Bookkeeping, the checks' reports and the command's own inputs aside."""
        reports = {path for check in read_config(self.tree).checks if check.junit for path in report_files(check.junit)}
        expected = reports.union(inputs)
        return [path for path in self.comparison.untracked() if not is_bookkeeping(path) and path not in expected]


@contextmanager
def clean_tree(
    repo: Repository, commit: str, policy: Policy, inputs: Sequence[str] = (), error: type[GateError] = GateError
) -> Iterator[Watch]:
    with compared_with(repo, commit) as comparison:
        watch = Watch(comparison, repo.tree(commit), repo.disk, policy.acceptance_file)
        modified, untracked = watch.modified(), watch.untracked(inputs)
        if differences := [*modified, *(f"{path} (untracked)" for path in untracked)]:
            fix = _way_to_clean(repo, commit, None if modified else untracked[0])
            raise error(f"the work tree differs from commit {commit[:12]}:{listed(differences)}", fix)
        yield watch


def _way_to_clean(repo: Repository, commit: str, untracked: str | None) -> Fix | str:
    if commit != repo.head():
        return Fix("", ("git", "switch", "--detach", commit[:12]))
    if settings.get("core.sparseCheckout", "--bool") == "true":
        return Fix("commands must see every file", ("git", "sparse-checkout", "disable"))
    if untracked and settings.is_ignored(untracked):
        return "a personal ignore list does not count, as others lack it: list these in a committed .gitignore"
    if untracked:
        why = "list what a tool made, and any secret, in a committed .gitignore; commit the rest, or set it aside"
        return Fix(why, _SET_ASIDE)
    return Fix("commit these, or set them aside", _SET_ASIDE)
