"""Puts our hooks beside the project's own, through whatever runs those."""

import os
import re
from collections.abc import Iterator
from functools import partial

from bencium_gates.actions.adoption.pick import Pick
from bencium_gates.actions.adoption.runners import script_hooks
from bencium_gates.actions.adoption.source import Source
from bencium_gates.actions.work.project import Project
from bencium_gates.core.errors import GateError, parse_file
from bencium_gates.core.hooks import HOOK_IDS
from bencium_gates.formats.templates import render
from bencium_gates.git import files, settings, worktree
from bencium_gates.git.process import literal
from bencium_gates.hosts import lefthook, native, own_ci, pre_commit
from bencium_gates.hosts.husky import Husky
from bencium_gates.readers.project.tracked import TrackedFiles

_OLDER_PYTHON = r"(?:^|python|python: *[\"']?)3\.(?:\d|10)\b"
# These write their own scripts over git's hooks each time that they install, and their settings take no marked block.
_OVERWRITERS = {
    "simple-git-hooks": ("package.json", '"simple-git-hooks"'),
    "yorkie": ("package.json", '"gitHooks"'),
    "ghooks": ("package.json", '"ghooks"'),
    "husky 4": ("package.json", r'"husky"\s*:\s*\{'),
    "overcommit": (".overcommit.yml", r"\w"),
    "CaptainHook": ("captainhook.json", r"\w"),
    "GrumPHP": ("composer.json", "grumphp"),
    "cargo-husky": ("Cargo.toml", "cargo-husky"),
}


def choose_runner(project: Project, tracked: TrackedFiles, source: Source | None, is_given: bool) -> Pick:
    scripts = script_hooks(project.repo)
    if isinstance(scripts, Husky):
        return Pick("hooks", "husky", "a block in each of its scripts")
    if project.disk.has(pre_commit.SETTINGS):
        is_listed = "id: bencium-" in tracked.text(pre_commit.SETTINGS)
        if fault := None if is_listed else _harm_to_others(tracked, source, is_given):
            return Pick("hooks", "native", f"{pre_commit.SETTINGS} is left as it is, as {fault}")
        return Pick("hooks", "pre-commit", pre_commit.SETTINGS)
    path, data = lefthook.settings_of(project.repo)
    if data:
        return Pick("hooks", "lefthook", path)
    folder = native.hooks_path() or (scripts.own_folder if scripts.is_waiting() else None)
    return Pick("hooks", "native", f"in {folder}" if folder else "a hook that is there still runs")


def _harm_to_others(tracked: TrackedFiles, source: Source | None, is_given: bool) -> str | None:
    """Where pre-commit cannot install one of its hooks, every commit and every run in CI fails."""
    if source and not is_given and not source.url.startswith("http"):
        return f"others may be unable to install from {source.url}"
    linting = (own.job["steps"] for own in own_ci.github_jobs(tracked) if "pre-commit" in str(own.job["steps"]))
    versions = [
        *re.findall(r"(?m)^default_language_version:(.*(?:\n[ \t].*)*)", tracked.text(pre_commit.SETTINGS)),
        *re.findall(r"'python-version': '(.*?)'", str(list(linting))),
        tracked.text(".python-version"),
    ]
    is_old = any(re.search(_OLDER_PYTHON, text) for text in versions)
    return "the project runs it on a Python older than 3.11, which cannot install us" if is_old else None


def set_up_hooks(project: Project, choice: Pick, source: Source | None, is_required: bool = False) -> Pick:
    """What was done. Native hooks stand in for a runner that cannot be used here."""
    try:
        if choice.value == "pre-commit":
            return choice._replace(value=_through_pre_commit(project, source))
        if choice.value == "lefthook":
            _through_lefthook(project)
            return choice
    except GateError as error:
        if is_required:
            raise
        choice = Pick("hooks", "native", f"although this project uses {choice.value}: {error}")
    install_scripts(project)
    return choice


def install_scripts(project: Project, backstop: bool = True) -> None:
    paths = [os.path.relpath(path) for path in script_hooks(project.repo).install(project.repo, backstop)]
    # Hooks in the work tree are the project's own files.
    inside = [path + end for path in paths for end in ("", native.KEPT) if not path.startswith(("../", ".git/"))]
    project.written += worktree.uncommitted(*literal(*inside)) if inside else []


def _through_pre_commit(project: Project, source: Source | None) -> str:
    program = pre_commit.program(project.repo)
    is_listed = pre_commit.listed_stages(project.disk)
    if source is None and not is_listed:
        raise GateError("this installation does not say where it came from", "add --source <git URL>@<revision>")
    if program is None:
        raise GateError("neither pre-commit nor prek is on PATH", "install one, or use --hooks native")
    if settings.get("core.hooksPath"):
        raise GateError(f"{program} does not install hooks while core.hooksPath is set", "use --hooks native")
    native.RUNNER.uninstall(project.repo)
    if source and not is_listed:
        entry = render("templates/pre-commit-entry.yaml", source=source, ids=HOOK_IDS)
        pre_commit.try_out(program, entry)
        stages = pre_commit.stages_in_use(project.repo)
        project.edit(pre_commit.SETTINGS, partial(pre_commit.with_entry, entry=entry, stages=stages))
    pre_commit.install(program)
    return program


def _through_lefthook(project: Project) -> None:
    path, data = lefthook.settings_of(project.repo)
    if b"bencium" not in data or lefthook.JOBS.encode() in data:  # or its users have added our jobs by hand
        extended = parse_file(path, data, partial(lefthook.extending_ours, path))
        project.edit(lefthook.JOBS, lambda own: own or render("hooks/lefthook.yml", hooks=HOOK_IDS.values()).encode())
        for hook in HOOK_IDS.values():
            script = f".lefthook/{hook}/bencium.sh"
            if not project.disk.has(script):  # lefthook would make it executable, and so leave the tree dirty
                files.write(script, "", executable=True)
            project.edit(script, partial(native.with_our_block, hook=hook))
        project.edit(path, lambda _: extended)
    native.RUNNER.uninstall(project.repo)
    native.remember_program()
    if not lefthook.install():
        raise GateError("`lefthook install` cannot run here yet; once it has, lefthook runs the gates")


def overwriters(tracked: TrackedFiles) -> Iterator[str]:
    for name, (path, sign) in _OVERWRITERS.items():
        if re.search(sign, tracked.text(path)):
            yield f"{name} writes over git's hooks whenever it installs; run `bencium-gates install` after it"
