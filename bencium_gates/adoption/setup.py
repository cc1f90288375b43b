"""The steps of `init`, in order."""

from __future__ import annotations

import os
import shutil
from functools import partial
from itertools import chain, count
from pathlib import Path
from typing import NamedTuple

import click

from bencium_gates.adoption import native, pre_commit
from bencium_gates.adoption.interview import interview
from bencium_gates.adoption.kit import Kit
from bencium_gates.adoption.source import Source, installed
from bencium_gates.gates.triggers import triggers
from bencium_gates.harness.hook_ids import configured_stages
from bencium_gates.harness.paths import CONFIG, PLANS, POLICY, PRE_COMMIT_CONFIG, STATE, is_source
from bencium_gates.harness.policy import read_policy
from bencium_gates.model import BadFile, GateError
from bencium_gates.output.templates import render
from bencium_gates.readers.project.scan import Scan, scan
from bencium_gates.repo import files, porcelain, worktree
from bencium_gates.workflow import archive
from bencium_gates.workflow.project import Project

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
    if (
        not any((folder / ".git").exists() for folder in (Path.cwd(), *Path.cwd().parents))
        and "GIT_DIR" not in os.environ
    ):
        branch = [] if porcelain.config("init.defaultBranch") else ["--initial-branch=main"]
        porcelain.run("init", "--quiet", *branch)
    project, source = Project(), given or installed()
    is_first = not project.disk.entry(POLICY) and not project.committed.entry(POLICY)
    facts = _scan(project)
    ask = choices.ask and is_first
    kit = Kit(project, interview(choices.answers, facts, ask), facts)
    question = "Load `bencium-gates context` at the start of each Claude Code chat?"
    wants_context = (
        click.confirm(question, True, err=True) if ask and choices.claude_hook is None else choices.claude_hook
    )
    kit.check()
    with files.locked():
        hooked = _set_up_hooks(project, choices.hooks, source, kit.notes)
        kit.write_settings()
        kit.write_documents()
        if wants_context:
            kit.load_context_in_claude()
        elif wants_context is None and is_first:
            kit.notes.append("to load `context` at the start of each Claude Code chat, add --claude-hook")
        if source and (given or not source.is_local):
            kit.write_workflows(source, choices.verify_in_ci)
        else:
            cause = f"CI cannot reach {source.url}" if source else "this installation does not say where it came from"
            kit.notes.append(f"no workflow was written, as {cause}; {_AGAIN}")
        if source and source.is_local and (given or hooked != "native"):
            kit.notes.append(f"{source.url} exists only on this machine; others will need a URL that they can reach")
        _record_adoption(project, is_first)
        if not is_first and (choices.verify_in_ci or any(choices.answers.values())):
            kit.notes.append(f"answers go only into files that are new; to change a command, edit {CONFIG}")
        if not project.disk.entry(STATE):
            project.set_phase("roadmap")
    return project, hooked, kit.notes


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
    if wanted == "pre-commit" or (wanted is None and project.disk.entry(PRE_COMMIT_CONFIG)):
        try:
            return _through_pre_commit(project, source)
        except GateError as error:
            if wanted:
                raise
            notes.append(f"the hooks are native, although this project uses pre-commit: {error}")
    scripts = native.install(project.repo)
    # husky's scripts are the project's own files.
    project.written += worktree.uncommitted(*porcelain.literal(scripts)) if not os.path.isabs(scripts[0]) else []
    return "native"


def _through_pre_commit(project: Project, source: Source | None) -> str:
    program = pre_commit.runner(project.repo)
    is_listed = project.disk.parsed(PRE_COMMIT_CONFIG, configured_stages)
    if source is None and not is_listed:
        raise GateError("this installation does not say where it came from", "add --source <git URL>@<revision>")
    if program is None:
        raise GateError("neither pre-commit nor prek is on PATH", "install one, or use --hooks native")
    if porcelain.config("core.hooksPath"):
        raise GateError(f"{program} does not install hooks while core.hooksPath is set", "use --hooks native")
    if source and not is_listed:
        project.edit(PRE_COMMIT_CONFIG, partial(pre_commit.with_our_hooks, source=source))
    native.uninstall(project.repo)
    pre_commit.install(program)
    return program


def plan_if_required(project: Project) -> str | None:
    """Once the gates are on, even our own workflows need an approved plan. This drafts it, and gives its slug."""
    policy = read_policy(project.committed)
    sources = [path for path in project.written if is_source(path, policy)]
    if not (policy.plan_required and sources):
        return None
    slugs = chain([_PLAN_SLUG], (f"{_PLAN_SLUG}-{number}" for number in count(2)))
    slug = next(slug for slug in slugs if not project.disk.entry(f"{PLANS}/{slug}.md"))
    project.write(f"{PLANS}/{slug}.md", render("templates/adoption-plan.md", files=sources))
    return slug


def _record_adoption(project: Project, is_first: bool) -> None:
    change = worktree.change_to_disk(project.committed, project.written)
    affects = [trigger.bullet for trigger in triggers(change, read_policy(project.disk))]
    if is_first or affects:
        archive.add_decision(
            project, "Adopt bencium-gates" if is_first else "Run bencium-gates in CI", affects, why=_WHY
        )
