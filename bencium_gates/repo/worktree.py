"""How the files on disk differ from a commit."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from tempfile import TemporaryDirectory

from bencium_gates.model import Change, Tree
from bencium_gates.repo import porcelain
from bencium_gates.repo.disk import DiskTree
from bencium_gates.repo.repository import Repository

# What people ignore in their personal settings, and no build reads.
_LITTER = (".DS_Store", "Thumbs.db", ".idea/", ".vscode/", "*.sw[op]", "*~", "__pycache__/", "settings.local.json")
_NO_SHORTCUTS = ("core.sparseCheckout", "core.splitIndex", "core.fsmonitor", "core.ignoreStat", "core.untrackedCache")


def _names(listing: str) -> list[str]:
    return listing.split("\0")[:-1]


class Comparison:
    """Holds a commit against the disk through an index of its own, which has no flag that could hide an edit."""

    def __init__(self, repo: Repository, commit: str, index: str) -> None:
        # Where a file system keeps no modes, every file looks executable, git's own too.
        keeps_modes = not os.stat(f"{repo.git_dir}/HEAD").st_mode & 0o100
        settings = [
            *(f"{name}=false" for name in _NO_SHORTCUTS),
            f"core.fileMode={keeps_modes}",
            "core.trustctime=true",
        ]
        self._options = [word for setting in settings for word in ("-c", setting)]
        self._env = {"GIT_INDEX_FILE": index}
        self._git("read-tree", commit)

    def _git(self, *args: str) -> str:
        return porcelain.run(*self._options, *args, env=self._env)

    def modified(self) -> list[str]:
        self._git("update-index", "-q", "--refresh")
        return _names(self._git("diff-files", "--name-only", "-z", "--ignore-submodules=none"))

    def untracked(self) -> list[str]:
        litter = (f"--exclude={pattern}" for pattern in _LITTER)
        return _names(self._git("ls-files", "-z", "--others", "--exclude-per-directory=.gitignore", *litter))


@contextmanager
def compared_with(repo: Repository, commit: str) -> Iterator[Comparison]:
    with TemporaryDirectory(prefix="bencium-gates-") as folder:
        yield Comparison(repo, commit, f"{folder}/index")


def change_to_disk(old: Tree, paths: Iterable[str]) -> Change:
    disk = DiskTree()
    sides = ((path, old.entry(path), disk.entry(path)) for path in paths)
    return Change(old, disk, {path: (before, after) for path, before, after in sides if before or after})


def working_change(repo: Repository, base: str | None) -> Change:
    """From a commit to the disk as `git status` sees it: staged, unstaged and untracked."""
    options = ("--name-only", "-z", "--no-renames", "--no-relative", "--ignore-submodules=none")
    tracked = porcelain.run("--no-optional-locks", "diff", *options, repo.tree(base).id, "--")
    return change_to_disk(
        repo.tree(base), _names(tracked + porcelain.run("ls-files", "-z", "--others", "--exclude-standard"))
    )


def uncommitted(*pathspecs: str) -> list[str]:
    """A quick look for hints; `compared_with` is the one that cannot be fooled."""
    status = ("--no-optional-locks", "status", "--porcelain", "-z", "--no-renames", "--untracked-files=all")
    return [line[3:] for line in _names(porcelain.run(*status, "--", *pathspecs))]


def project_files() -> list[str]:
    return _names(porcelain.run("ls-files", "-z", "--deduplicate", "--cached", "--others", "--exclude-standard"))
