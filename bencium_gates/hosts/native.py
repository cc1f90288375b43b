"""Native git hooks. A hook that was there is kept, and ours calls it."""

import os
import shlex
from collections.abc import Iterator
from pathlib import Path

from bencium_gates.core.errors import GateError
from bencium_gates.core.fix import Fix, run
from bencium_gates.core.hooks import BACKSTOP, HOOK_IDS
from bencium_gates.core.program import executable
from bencium_gates.formats.templates import render
from bencium_gates.git import files, settings, writing
from bencium_gates.git.process import git
from bencium_gates.git.repository import Repository
from bencium_gates.hosts.host import HookRunner, Protection
from bencium_gates.hosts.scripts import wiring_of_text
from bencium_gates.hosts.wiring import Wiring

_KEPT = ".before-bencium"
_SIGNATURE = b"Written by `bencium-gates install`"
_PROGRAM_SETTING = "bencium.program"


class ScriptHooks(HookRunner):
    """Hooks that we write ourselves."""

    set_up = run("install")  # in a work tree that lacks them

    def wiring(self, path: str, data: bytes) -> Wiring:
        return wiring_of_text(path, data)

    def is_in_use(self, repo: Repository) -> bool:
        return True

    def remedy(self, repo: Repository, hook: str) -> Fix:
        return run("install")

    def protections(self, repo: Repository) -> Iterator[Protection]:
        """Others may be working in the other work trees, so their hooks are looked for, not fired."""
        relative = settings.get("core.hooksPath", "--path")
        if not relative or os.path.isabs(relative):
            return
        for field in git("worktree", "list", "--porcelain", "-z").split("\0"):
            root = field.removeprefix("worktree ")
            if root not in (field, os.getcwd()) and os.path.isdir(root):
                is_there = os.access(f"{root}/{relative}/pre-commit", os.X_OK)
                fix = self.set_up._replace(why="set the hooks up in it too")
                yield Protection(f"hooks in {root}", None if is_there else f"{relative} holds no hook there", (fix,))

    def install(self, repo: Repository, backstop: bool = True) -> list[str]:
        """The hooks' paths."""
        folder = _folder(repo)
        reference = _program_reference(repo, folder)
        if not backstop:
            self.remove(folder, BACKSTOP)
        return [self.add(folder, name, reference) for name in HOOK_IDS.values() if backstop or name != BACKSTOP]

    def uninstall(self, repo: Repository) -> list[str]:
        folder = _folder(repo)
        removed = [name for name in HOOK_IDS.values() if self.remove(folder, name)]
        writing.attempt("config", "--unset", _PROGRAM_SETTING)
        return removed

    def add(self, folder: str, name: str, reference: str) -> str:
        path, script = f"{folder}/{name}", render("hooks/hook.sh", hook=name, program=reference)
        if os.path.lexists(path) and not _is_ours(path):
            if os.path.lexists(path + _KEPT):
                problem = f"is not ours, and {name}{_KEPT} already holds another hook"
                raise GateError(problem, "merge or remove one of them", path=path)
            os.rename(path, path + _KEPT)
        files.write(name, script, executable=True, root=folder)
        return path

    def remove(self, folder: str, name: str) -> bool:
        path = f"{folder}/{name}"
        # A hook runner that was installed after us keeps our script under one of these names.
        ours = next((path + suffix for suffix in ("", ".legacy", ".old") if _is_ours(path + suffix)), None)
        if ours and os.path.lexists(path + _KEPT):
            os.replace(path + _KEPT, ours)
        elif ours:
            os.unlink(ours)
        return ours is not None


def _folder(repo: Repository) -> str:
    folder = repo.hooks_folder()
    is_shared = settings.get("core.hooksPath", "--show-scope").startswith(("global", "system", "command"))
    if is_shared and os.path.isabs(settings.get("core.hooksPath", "--path")):
        fix = Fix("give this repository its own hooks", ("git", "config", "core.hooksPath", f"{repo.common_dir}/hooks"))
        problem = "core.hooksPath is set outside this repository, so hooks there would gate every repository"
        raise GateError(problem, fix, path=folder)
    if os.path.islink(folder):
        fix = Fix("name its target instead", ("git", "config", "core.hooksPath", os.path.realpath(folder)))
        raise GateError("is a symbolic link; nothing was written to it", fix, path=folder)
    return folder


def _program_reference(repo: Repository, folder: str) -> str:
    """A folder in the work tree may be committed, so then this machine's path goes into git's configuration."""
    program = executable()
    if program is None:
        raise GateError("the hooks need the bencium-gates command, and it is not installed", "pip install <its folder>")
    if not folder.startswith(f"{os.getcwd()}/") or folder.startswith(f"{repo.common_dir}/"):
        return shlex.quote(program)
    writing.perform("config", _PROGRAM_SETTING, program)
    return f'"$(git config --get {_PROGRAM_SETTING})"'


def _is_ours(path: str) -> bool:
    return os.path.isfile(path) and _SIGNATURE in Path(path).read_bytes()


RUNNER = ScriptHooks()
