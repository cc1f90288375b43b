"""Native git hooks. A hook that was there is kept, and ours calls it."""

from __future__ import annotations

import os
import shlex
from pathlib import Path

from bencium_gates.adoption.blocks import has_block, marked, with_block, without_block
from bencium_gates.harness.hook_ids import HOOK_IDS
from bencium_gates.model import GateError
from bencium_gates.output.templates import render
from bencium_gates.output.terminal import executable
from bencium_gates.repo import files, porcelain
from bencium_gates.repo.process import ask
from bencium_gates.repo.repository import Repository

BACKSTOP = "prepare-commit-msg"
_KEPT = ".before-bencium"
_SIGNATURE = b"Written by `bencium-gates install`"
_PROGRAM_SETTING = "bencium.program"


def _folder(repo: Repository) -> str:
    folder = os.path.abspath(repo.git_path("hooks"))
    is_shared = ask("config", "--show-scope", "--get", "core.hooksPath").startswith(("global", "system", "command"))
    if is_shared and os.path.isabs(porcelain.config("core.hooksPath", "--path")):
        way_out = (
            f"give this repository its own hooks: git config core.hooksPath {shlex.quote(f'{repo.common_dir}/hooks')}"
        )
        raise GateError(
            "core.hooksPath is set outside this repository, so hooks there would gate every repository", way_out, folder
        )
    if os.path.islink(folder):
        way_out = f"name its target instead: git config core.hooksPath {shlex.quote(os.path.realpath(folder))}"
        raise GateError("is a symbolic link; nothing was written to it", way_out, folder)
    return folder


def _is_husky(folder: str) -> bool:
    """husky regenerates its own folder, and runs the scripts in the one above."""
    return folder.endswith("/.husky/_")


def _is_ours(path: str) -> bool:
    return os.path.isfile(path) and _SIGNATURE in Path(path).read_bytes()


def install(repo: Repository, backstop: bool = True) -> list[str]:
    """The hooks' paths."""
    folder, program = _folder(repo), executable()
    if program is None:
        raise GateError("the hooks need the bencium-gates command, and it is not installed", "pip install <its folder>")
    # A folder in the work tree may be committed, so this machine's path goes into git's configuration instead.
    is_shared = folder.startswith(f"{os.getcwd()}/") and not folder.startswith(f"{repo.common_dir}/")
    if is_shared:
        porcelain.run("config", _PROGRAM_SETTING, program)
    reference = f'"$(git config --get {_PROGRAM_SETTING})"' if is_shared else shlex.quote(program)
    names = [name for name in HOOK_IDS.values() if backstop or name != BACKSTOP]
    if not backstop:
        _remove(folder, BACKSTOP)
    return [
        _add_to_husky(folder, name, reference) if _is_husky(folder) else _add(folder, name, reference) for name in names
    ]


def _add(folder: str, name: str, reference: str) -> str:
    path, script = f"{folder}/{name}", render("hooks/hook.sh", hook=name, program=reference)
    if os.path.lexists(path) and not _is_ours(path):
        if os.path.lexists(path + _KEPT):
            raise GateError(
                f"is not ours, and {name}{_KEPT} already holds another hook", "merge or remove one of them", path
            )
        os.rename(path, path + _KEPT)
    files.write(name, script, executable=True, root=folder)
    return path


def _add_to_husky(folder: str, name: str, reference: str) -> str:
    path = os.path.relpath(f"{folder}/../{name}")
    before = Path(path).read_bytes() if os.path.exists(path) else b""
    block = marked(render("hooks/husky.sh", hook=name, program=reference))
    files.write(path, with_block(before, block, at=int(before.startswith(b"#!"))))
    return path


def uninstall(repo: Repository) -> list[str]:
    folder = _folder(repo)
    removed = [name for name in HOOK_IDS.values() if _remove(folder, name)]
    porcelain.attempt("config", "--unset", _PROGRAM_SETTING)
    return removed


def _remove(folder: str, name: str) -> bool:
    if _is_husky(folder):
        script = Path(os.path.relpath(f"{folder}/../{name}"))
        if not (script.exists() and has_block(script.read_bytes())):
            return False
        rest = without_block(script.read_bytes())
        files.write(str(script), rest) if rest else files.remove(str(script))
        return True
    path = f"{folder}/{name}"
    # A hook runner that was installed after us keeps our script under one of these names.
    ours = next((path + suffix for suffix in ("", ".legacy", ".old") if _is_ours(path + suffix)), None)
    if ours and os.path.lexists(path + _KEPT):
        os.replace(path + _KEPT, ours)
    elif ours:
        os.unlink(ours)
    return ours is not None
