"""The repository around the current directory. Opening it moves to its root, so every path is relative to that."""

from __future__ import annotations

import os
from collections.abc import Callable

from bencium_gates.model import Change, GateError
from bencium_gates.repo.cache import Cache
from bencium_gates.repo.diffs import RAW_DIFF, parse_raw_diff
from bencium_gates.repo.objects import GitTree, Objects
from bencium_gates.repo.process import Git, git


class Repository:
    def __init__(self, cached: bool = False, meanwhile: Callable[[], object] = tuple) -> None:
        """Only early word may be `cached`: anyone who can commit can also write to the cache.

        `meanwhile` runs while git starts.
        """
        layout = Git(
            "rev-parse",
            "--path-format=absolute",
            "--git-dir",
            "--git-common-dir",
            "--show-object-format",
            "--is-inside-work-tree",
            "--show-cdup",
        )
        reader = Git("cat-file", "--batch-command")
        meanwhile()
        self.git_dir, self.common_dir, object_format, inside, way_up, *_ = layout.output().split("\n")
        self.has_work_tree = inside == "true"
        self.invoked_in = os.getcwd()
        if way_up:
            os.chdir(way_up)
        self.cache, self.is_cached = Cache(self.common_dir), cached
        self.objects = Objects(reader, object_format, self.cache if cached else None)

    def find(self, revision: str) -> str | None:
        return self.objects.resolve(f"{revision}^{{commit}}")

    def commit(self, revision: str) -> str:
        found = self.find(revision)
        if found is None and revision == "HEAD":
            raise GateError("this repository has no commit yet", "git commit")
        if found is None:
            raise GateError(f"{revision} is not a commit in this clone", "fetch it; in GitHub Actions, fetch-depth: 0")
        return found

    def head(self) -> str | None:
        """None before the first commit. A HEAD that names a lost object is an error, never a fresh start."""
        found = self.find("HEAD")
        if found is None and Git("rev-parse", "--quiet", "--verify", "HEAD").finish()[0] == 0:
            raise GateError("HEAD names a commit that git cannot read", "git fsck")
        return found

    def tree(self, commit: str | None) -> GitTree:
        tree_id = self.objects.resolve(f"{commit}^{{tree}}") if commit else self.objects.empty_tree
        if tree_id is None:
            raise GateError(f"git cannot read the tree of {commit}", "git fsck")
        return GitTree(self.objects, tree_id)

    def change(self, old: str | None, new: str) -> Change:
        before, after = self.tree(old), self.tree(new)
        return Change(before, after, self.objects.diff(before.id, after.id))

    def staged(self, base: str | None, meanwhile: Callable[[GitTree], object] = id) -> Change:
        """From a commit to the index, which is the temporary one during `git commit -a`."""
        old = self.tree(base)
        listing = Git("diff-index", "--cached", "--ita-invisible-in-index", *RAW_DIFF, old.id, "--")
        meanwhile(old)
        deltas = parse_raw_diff(listing.output())
        return Change(old, GitTree(self.objects, old.id, deltas), deltas)

    def land(self, change: Change, target: str) -> None:
        """Have the change judged as landing on `target`, which may have moved since the branch was cut."""
        change.onto = onto = self.tree(target)
        change.result = GitTree(self.objects, onto.id, change.deltas)

    def is_under_way(self, *markers: str) -> bool:
        return any(os.path.exists(f"{self.git_dir}/{marker}") for marker in markers)

    def git_path(self, name: str) -> str:
        return git("rev-parse", "--git-path", name).removesuffix("\n")
