"""Native git hooks. A hook that was there is kept, and ours calls it."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from bencium_gates.core.errors import GateError
from bencium_gates.core.fix import Fix, run
from bencium_gates.core.hooks import BACKSTOP, HOOK_IDS
from bencium_gates.core.program import executable
from bencium_gates.formats.blocks import has_block, marked, with_block, without_block
from bencium_gates.formats.templates import render
from bencium_gates.git import files, worktree, writing
from bencium_gates.git.disk import read_file
from bencium_gates.git.process import ask
from bencium_gates.git.repository import Repository
from bencium_gates.hosts.host import HookRunner, Protection
from bencium_gates.hosts.scripts import wiring_of_text
from bencium_gates.hosts.wiring import Wiring

KEPT = ".before-bencium"
_NEW_SCRIPT = b"#!/usr/bin/env sh\n"
_USUAL_HOOKS = ("pre-commit", "commit-msg", "pre-push")
_SIGNATURE = b"Written by `bencium-gates install`"
_PROGRAM_SETTING = "bencium.program"


class ScriptHooks(HookRunner):
    """Hooks that we write ourselves."""

    set_up = run("install")  # in a work tree that lacks them
    own_folder = ".githooks"

    def wiring(self, path: str, data: bytes) -> Wiring:
        return wiring_of_text(path, data)

    def is_in_use(self, repo: Repository) -> bool:
        return True

    def remedy(self, repo: Repository, hook: str) -> Fix:
        return run("install")

    def protections(self, repo: Repository) -> Iterator[Protection]:
        """Others may be working in the other work trees, so their hooks are looked for, not fired."""
        relative = hooks_path()
        if not relative or os.path.isabs(relative):
            return
        for root in worktree.roots():
            if root != os.getcwd() and os.path.isdir(root):
                is_there = os.access(f"{root}/{relative}/pre-commit", os.X_OK)
                fix = self.set_up._replace(why="set the hooks up in it too")
                yield Protection(f"hooks in {root}", None if is_there else f"{relative} holds no hook there", (fix,))

    def install(self, repo: Repository, backstop: bool = True) -> list[str]:
        """The hooks' paths."""
        paths = []
        for folder in self.folders(repo):
            program = None if _is_in_work_tree(repo, folder) else _program()
            if program is None:
                remember_program()
            if not backstop:
                _remove(folder, BACKSTOP)
            paths += [self._add(folder, name, program) for name in HOOK_IDS.values() if backstop or name != BACKSTOP]
        return paths

    def installed(self, repo: Repository) -> list[str]:
        """The hooks that run us now."""
        scripts = {name: f"{folder}/{name}" for folder in self.folders(repo)[:1] for name in HOOK_IDS.values()}
        return [name for name, path in scripts.items() if _is_ours(path) or has_block(_content(path))]

    def uninstall(self, repo: Repository) -> list[str]:
        removed = [name for folder in self.folders(repo) for name in HOOK_IDS.values() if _remove(folder, name)]
        writing.attempt("config", "--unset", _PROGRAM_SETTING)
        return list(dict.fromkeys(removed))

    def folders(self, repo: Repository) -> list[str]:
        """The one that git uses, and the project's own if this clone has yet to switch to it."""
        folder = _writable(repo)
        return [folder, *([os.path.abspath(self.own_folder)] if self.is_waiting() else [])]

    def is_waiting(self) -> bool:
        return not hooks_path() and any(os.path.isfile(f"{self.own_folder}/{name}") for name in _USUAL_HOOKS)

    def takes_a_block(self, path: str) -> bool:
        """Of a hook that the project may have committed."""
        is_its_own = os.path.isfile(path) and not os.path.islink(path) and not _is_ours(path)
        return is_its_own and bool(re.match(rb"#!.*[/ ](ba|da|z)?sh\b", read_file(path)))

    def _add(self, folder: str, name: str, program: str | None) -> str:
        path = f"{folder}/{name}"
        if program is None and self.takes_a_block(path):
            files.write(path, with_our_block(_content(path), name), executable=not os.path.exists(path))
        else:
            _keep(path)
            files.write(name, render("hooks/hook.sh", hook=name, program=program), executable=True, root=folder)
        return path


def _program() -> str:
    program = executable()
    if program is None:
        raise GateError("the hooks need the bencium-gates command, and it is not installed", "pip install <its folder>")
    return program


def remember_program() -> None:
    """A script in the work tree may be committed, so this machine's path goes into git's configuration."""
    writing.perform("config", _PROGRAM_SETTING, _program())


def with_our_block(script: bytes, hook: str) -> bytes:
    """Near the top, as the script may end in `exit`; but below the line by which husky 8 runs it a second time."""
    script = without_block(script) or _NEW_SCRIPT
    lines = script.splitlines()
    opening = [n for n, line in enumerate(lines, 1) if (n == 1 and line.startswith(b"#!")) or b"/_/husky.sh" in line]
    return with_block(script, marked(render("hooks/block.sh", hook=hook, program=None)), at=max(opening, default=0))


def _content(path: str) -> bytes:
    return read_file(path) if os.path.isfile(path) else b""


def _keep(path: str) -> None:
    if not os.path.lexists(path) or _is_ours(path):
        return
    # A hook manager that writes its hook again, over ours, writes the one that we kept.
    if os.path.lexists(path + KEPT) and _content(path + KEPT) != _content(path):
        problem = f"is not ours, and {os.path.basename(path)}{KEPT} already holds another hook"
        raise GateError(problem, "merge or remove one of them", path=path)
    os.replace(path, path + KEPT)


def _remove(folder: str, name: str) -> bool:
    path = f"{folder}/{name}"
    # A hook runner that was installed after us keeps our script under one of these names.
    ours = next((path + suffix for suffix in ("", ".legacy", ".old") if _is_ours(path + suffix)), None)
    if ours and os.path.lexists(path + KEPT):
        os.replace(path + KEPT, ours)
    elif ours:
        os.unlink(ours)
    return ours is not None or _remove_block(path)


def _remove_block(path: str) -> bool:
    if not os.path.isfile(path) or os.path.islink(path) or not has_block(script := Path(path).read_bytes()):
        return False
    rest = without_block(script)
    if rest in (b"", _NEW_SCRIPT):
        os.unlink(path)
    else:
        files.write(os.path.basename(path), rest, root=os.path.dirname(path))
    return True


def _lasting_setting() -> tuple[str, str]:
    """The scope and the value of core.hooksPath, leaving out what an agent's shell sets for its own commands."""
    fields = ask("config", "-z", "--show-scope", "--type=path", "--get-all", "core.hooksPath").split("\0")
    return [("", ""), *(pair for pair in zip(fields[::2], fields[1::2], strict=False) if pair[0] != "command")][-1]


def hooks_path() -> str:
    return _lasting_setting()[1].rstrip("/")


def _writable(repo: Repository) -> str:
    (scope, value), default = _lasting_setting(), f"{repo.common_dir}/hooks"
    folder = os.path.abspath(value if scope else default)
    own = Fix("give this repository its own hooks", ("git", "config", "core.hooksPath", default))
    if scope and value in ("", os.devnull):
        raise GateError(f"core.hooksPath is {value or 'empty'}, which switches every hook off", own)
    if scope in ("global", "system") and os.path.isabs(value):
        problem = "core.hooksPath is set outside this repository, so hooks there would gate every repository"
        raise GateError(problem, own, path=folder)
    if os.path.islink(folder):
        fix = Fix("name its target instead", ("git", "config", "core.hooksPath", os.path.realpath(folder)))
        raise GateError("is a symbolic link; nothing was written to it", fix, path=folder)
    return folder


def _is_in_work_tree(repo: Repository, folder: str) -> bool:
    return folder.startswith(f"{os.getcwd()}/") and not folder.startswith(f"{repo.common_dir}/")


def _is_ours(path: str) -> bool:
    return os.path.isfile(path) and _SIGNATURE in Path(path).read_bytes()


RUNNER = ScriptHooks()
