"""How the files on disk differ from a commit."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from tempfile import TemporaryDirectory

from bencium_gates.core.change import Change
from bencium_gates.core.tree import Tree
from bencium_gates.git.process import GitProcess, git
from bencium_gates.git.repository import Repository
from bencium_gates.git.settings import is_ignored

# What people ignore in their personal settings, and no build reads.
_PERSONAL = (".DS_Store", "Thumbs.db", ".idea/", ".vscode/", "*.sw[op]", "*~")
_OF_AGENTS = ("settings.local.json", "CLAUDE.local.md", "AGENTS.override.md", "/.claude/*.lock", "/.aider*")
# What running Python, an editable install and Google's log-in action leave behind.
_OF_TOOLS = ("__pycache__/", "*.egg-info/", "/gha-creds-*.json")
_SHORTCUTS = ("core.sparseCheckout", "core.splitIndex", "core.fsmonitor", "core.ignoreStat", "core.untrackedCache")


def _names(listing: str) -> list[str]:
    return listing.split("\0")[:-1]


class Comparison:
    """Holds a commit against the disk through a scratch index, which has no flag that could hide an edit."""

    def __init__(self, repo: Repository, commit: str, index: str) -> None:
        # Where a file system keeps no modes, every file looks executable, git's own too.
        keeps_modes = not os.stat(f"{repo.git_dir}/HEAD").st_mode & 0o100
        self._settings = [f"{name}=false" for name in _SHORTCUTS]
        self._settings += [f"core.fileMode={keeps_modes}", "core.trustctime=true"]
        self._env = {"GIT_INDEX_FILE": index}
        self._git("read-tree", commit)

    def _git(self, *args: str) -> str:
        return GitProcess(*args, env=self._env, settings=self._settings).output()

    def modified(self) -> list[str]:
        self._git("update-index", "-q", "--refresh")
        return _names(self._git("diff-files", "--name-only", "-z", "--ignore-submodules=none"))

    def untracked(self) -> list[str]:
        litter = (f"--exclude={pattern}" for pattern in (*_PERSONAL, *_OF_AGENTS, *_OF_TOOLS))
        found = _names(self._git("ls-files", "-z", "--others", "--exclude-per-directory=.gitignore", *litter))
        return [path for path in found if not _is_parked_worktree(path)]


def roots() -> list[str]:
    """Of every work tree of this repository."""
    fields = _names(git("worktree", "list", "--porcelain", "-z"))
    return [field.removeprefix("worktree ") for field in fields if field.startswith("worktree ")]


def _is_parked_worktree(path: str) -> bool:
    """Agents keep their work trees inside the project, in a hidden or ignored folder. Git lists one as `folder/`."""
    is_out_of_sight = path.endswith("/") and (path.startswith(".") or is_ignored(path))
    return is_out_of_sight and os.path.realpath(path) in roots()


@contextmanager
def compared_with(repo: Repository, commit: str) -> Iterator[Comparison]:
    with TemporaryDirectory(prefix="bencium-gates-") as folder:
        yield Comparison(repo, commit, f"{folder}/index")


def change_to_disk(repo: Repository, old: Tree, paths: Iterable[str]) -> Change:
    entries = {path: (old.entry(path), repo.disk.entry(path)) for path in paths}
    return Change(old, repo.disk, {path: sides for path, sides in entries.items() if sides[0] != sides[1]})


def changed_since(repo: Repository, base: str | None) -> list[str]:
    """As `git status` sees it: staged, unstaged and untracked."""
    options = ("--name-only", "-z", "--no-renames", "--no-relative", "--ignore-submodules=none")
    tracked = git("diff", *options, repo.tree(base).id, "--")
    others = _names(git("ls-files", "-z", "--others", "--exclude-standard"))
    return _names(tracked) + [path for path in others if not _is_parked_worktree(path)]


def uncommitted(*pathspecs: str) -> list[str]:
    """A quick look for hints; `compared_with` is the one that cannot be fooled."""
    listing = git("status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--", *pathspecs)
    return [line[3:] for line in _names(listing)]


def project_files() -> list[str]:
    return _names(git("ls-files", "-z", "--deduplicate", "--cached", "--others", "--exclude-standard"))
