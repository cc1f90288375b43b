"""The repository around the current directory. Opening it moves to its root, so every path is relative to that."""

import os

from bencium_gates.core.change import Change
from bencium_gates.core.errors import GateError
from bencium_gates.core.fix import Fix
from bencium_gates.git.cache import Cache
from bencium_gates.git.diffs import RAW_DIFF, parse_raw_diff
from bencium_gates.git.disk import DiskTree
from bencium_gates.git.objects import GitTree, Objects
from bencium_gates.git.process import GitProcess, ask, git

_LAYOUT = ("--git-dir", "--git-common-dir", "--show-object-format", "--is-inside-work-tree", "--show-cdup")
SWAP_FOLDER = ".harness/replay"
SWAP_JOURNAL = f"{SWAP_FOLDER}/journal.json"  # there while files of the work tree are swapped
_FSCK = Fix("", ("git", "fsck"))


class Repository:
    def __init__(self, cached: bool = False) -> None:
        """A verdict that counts is never `cached`: anyone who can commit can also write to the cache."""
        layout = GitProcess("rev-parse", "--path-format=absolute", *_LAYOUT)
        reader = GitProcess("cat-file", "--batch-command")
        self.git_dir, self.common_dir, object_format, inside, way_up, *_ = layout.output().split("\n")
        self.has_work_tree = inside == "true"
        self.invoked_in = os.getcwd()
        if way_up:
            os.chdir(way_up)
        self.cache, self.is_cached = Cache(self.common_dir), cached
        self.objects = Objects(reader, object_format, self.cache if cached else None)
        self.disk = DiskTree(self.objects)

    def find(self, revision: str | None) -> str | None:
        return self.objects.resolve(f"{revision}^{{commit}}") if revision else None

    def commit(self, revision: str) -> str:
        found = self.find(revision)
        if found is None and revision == "HEAD":
            raise GateError("this repository has no commit yet", Fix("", ("git", "commit")))
        if found is None:
            raise GateError(f"{revision} is not a commit in this clone", "fetch it; in GitHub Actions, fetch-depth: 0")
        return found

    def head(self) -> str | None:
        """None before the first commit. A HEAD that names a lost object is an error, never a fresh start."""
        found = self.find("HEAD")
        if found is None and ask("rev-parse", "--quiet", "--verify", "HEAD"):
            raise GateError("HEAD names a commit that git cannot read", _FSCK)
        return found

    def tree(self, commit: str | None) -> GitTree:
        tree_id = self.objects.resolve(f"{commit}^{{tree}}") if commit else self.objects.empty_tree
        if tree_id is None:
            raise GateError(f"git cannot read the tree of {commit}", _FSCK)
        return GitTree(self.objects, tree_id)

    def change(self, old: str | None, new: str) -> Change:
        before, after = self.tree(old), self.tree(new)
        return Change(before, after, self.objects.diff(before.id, after.id))

    def staged(self, base: str | None) -> Change:
        """From a commit to the index, which is the temporary one during `git commit -a`."""
        old = self.tree(base)
        deltas = parse_raw_diff(git("diff-index", "--cached", "--ita-invisible-in-index", *RAW_DIFF, old.id, "--"))
        return Change(old, GitTree(self.objects, old.id, deltas), deltas)

    def land(self, change: Change, target: str) -> None:
        """Have the change judged as landing on `target`, which may have moved since the branch was cut."""
        change.onto = onto = self.tree(target)
        change.result = GitTree(self.objects, onto.id, change.deltas)

    def is_under_way(self, *markers: str) -> bool:
        return any(os.path.exists(f"{self.git_dir}/{marker}") for marker in markers)

    def hooks_folder(self) -> str:
        return os.path.abspath(git("rev-parse", "--git-path", "hooks").removesuffix("\n"))
