"""The steps of `init`, in order."""

import os
import shutil
from collections.abc import Iterator
from functools import partial
from itertools import chain, count
from pathlib import Path
from typing import NamedTuple

import click

from bencium_gates.actions.adoption.interview import interview
from bencium_gates.actions.adoption.kit import Kit
from bencium_gates.actions.adoption.runners import script_hooks
from bencium_gates.actions.adoption.source import Source, installed
from bencium_gates.actions.work import archive
from bencium_gates.actions.work.project import Project
from bencium_gates.core.errors import BadFile, GateError
from bencium_gates.core.hooks import HOOK_IDS
from bencium_gates.formats.paths import CONFIG, PLANS, POLICY, STATE, is_source
from bencium_gates.formats.templates import render
from bencium_gates.git import files, settings, worktree, writing
from bencium_gates.git.process import literal
from bencium_gates.hosts import pre_commit
from bencium_gates.readers.project.scan import Scan, scan
from bencium_gates.receipts.trust import Trust
from bencium_gates.rules.hearing import Hearing
from bencium_gates.rules.policy import read_policy
from bencium_gates.rules.triggers import triggers

_AGAIN = "run `bencium-gates init --source <git URL>@<revision>`"
_PLAN_SLUG = "extend-bencium-gates"
_WHY = (
    "Plans, decisions and verification are checked in git and CI, so they hold for every agent and every person"
    " who commits here."
)


class Choices(NamedTuple):
    answers: dict[str, str | None]
    ask: bool
    hooks: str | None
    claude_hook: bool | None
    verify_in_ci: bool


def adopt(choices: Choices, given: Source | None) -> tuple[Project, str, list[str]]:
    """The project with its files written, how the hooks were set up, and notes."""
    _ensure_repository()
    project, source = Project(), given or installed()
    is_first = not project.disk.has(POLICY) and not project.committed.has(POLICY)
    facts, ask = _scan(project), choices.ask and is_first
    kit = Kit(project, interview(choices.answers, facts, ask), facts)
    wants_context = choices.claude_hook
    if ask and wants_context is None:
        wants_context = click.confirm(
            "Load `bencium-gates context` at the start of each Claude Code chat?", True, err=True
        )
    kit.check()
    with files.locked():
        hooked = _set_up_hooks(project, choices.hooks, source, kit.notes)
        kit.write_settings()
        kit.write_documents()
        if wants_context:
            kit.load_context_in_claude()
        _set_up_ci(kit, source, given is not None, hooked, choices.verify_in_ci)
        _record_adoption(project, is_first)
        if not project.disk.has(STATE):
            project.set_phase("roadmap")
    return project, hooked, [*kit.notes, *_unused_choices(choices._replace(claude_hook=wants_context), is_first)]


def _ensure_repository() -> None:
    if "GIT_DIR" not in os.environ and not any(
        (folder / ".git").exists() for folder in (Path.cwd(), *Path.cwd().parents)
    ):
        writing.perform("init", "--quiet", *([] if settings.get("init.defaultBranch") else ["--initial-branch=main"]))


def _set_up_ci(kit: Kit, source: Source | None, is_given: bool, hooked: str, verify_in_ci: bool) -> None:
    if source is None:
        kit.notes.append(f"no workflow was written, as this installation does not say where it came from; {_AGAIN}")
        return
    if is_given or not source.is_local:
        kit.write_workflows(source, verify_in_ci)
    else:
        kit.notes.append(f"no workflow was written, as CI cannot reach {source.url}; {_AGAIN}")
    if source.is_local and (is_given or hooked != "native"):
        kit.notes.append(f"{source.url} exists only on this machine; others will need a URL that they can reach")


def _unused_choices(choices: Choices, is_first: bool) -> Iterator[str]:
    if is_first and choices.claude_hook is None:
        yield "to load `context` at the start of each Claude Code chat, add --claude-hook"
    if not is_first and (choices.verify_in_ci or any(choices.answers.values())):
        yield f"answers go only into files that are new; to change a command, edit {CONFIG}"


def _scan(project: Project) -> Scan:
    def read(path: str) -> bytes | None:
        try:
            return project.disk.read(path)
        except BadFile:
            return None

    # A test command that goes through a tool this user does not have would fail, and take a waiver to change.
    unusable = {f"{tool}.lock" for tool in ("uv", "poetry") if not shutil.which(tool)}
    return scan([path for path in worktree.project_files() if path not in unusable], read)


def _set_up_hooks(project: Project, wanted: str | None, source: Source | None, notes: list[str]) -> str:
    if wanted == "pre-commit" or (wanted is None and project.disk.has(pre_commit.SETTINGS)):
        try:
            return _through_pre_commit(project, source)
        except GateError as error:
            if wanted:
                raise
            notes.append(f"the hooks are native, although this project uses pre-commit: {error}")
    scripts = script_hooks(project.repo).install(project.repo)
    # husky's scripts are the project's own files.
    project.written += worktree.uncommitted(*literal(*scripts)) if not os.path.isabs(scripts[0]) else []
    return "native"


def _through_pre_commit(project: Project, source: Source | None) -> str:
    program = pre_commit.program(project.repo)
    is_listed = pre_commit.listed_stages(project.disk)
    if source is None and not is_listed:
        raise GateError("this installation does not say where it came from", "add --source <git URL>@<revision>")
    if program is None:
        raise GateError("neither pre-commit nor prek is on PATH", "install one, or use --hooks native")
    if settings.get("core.hooksPath"):
        raise GateError(f"{program} does not install hooks while core.hooksPath is set", "use --hooks native")
    if source and not is_listed:
        entry = render("templates/pre-commit-entry.yaml", source=source, ids=HOOK_IDS)
        project.edit(pre_commit.SETTINGS, partial(pre_commit.with_entry, entry=entry))
    script_hooks(project.repo).uninstall(project.repo)
    pre_commit.install(program)
    return program


def plan_if_required(project: Project) -> str | None:
    """Once the gates are on, even our own workflows need an approved plan. This drafts it, and gives its slug."""
    policy = read_policy(project.committed)
    sources = [path for path in project.written if is_source(path, policy)]
    if not (policy.plan_required and sources):
        return None
    slugs = chain([_PLAN_SLUG], (f"{_PLAN_SLUG}-{number}" for number in count(2)))
    slug = next(slug for slug in slugs if not project.disk.has(f"{PLANS}/{slug}.md"))
    project.write(f"{PLANS}/{slug}.md", render("templates/adoption-plan.md", files=sources))
    return slug


def _record_adoption(project: Project, is_first: bool) -> None:
    change = worktree.change_to_disk(project.repo, project.committed, project.written)
    affects = [trigger.bullet for trigger in triggers(Hearing(change, Trust(read_policy(project.disk), b"")))]
    if is_first or affects:
        archive.add_decision(
            project, "Adopt bencium-gates" if is_first else "Run bencium-gates in CI", affects, why=_WHY
        )
