"""The steps of `init`, in order."""

import os
from collections.abc import Iterator, Sequence
from itertools import chain, count
from pathlib import Path
from typing import NamedTuple

from bencium_gates.actions.adoption import agents, guesses, hooking, ignores, workflows
from bencium_gates.actions.adoption.interview import interview
from bencium_gates.actions.adoption.kit import Kit
from bencium_gates.actions.adoption.pick import Pick
from bencium_gates.actions.adoption.source import Source, installed
from bencium_gates.actions.work import archive
from bencium_gates.actions.work.project import Project
from bencium_gates.core.errors import BadFile
from bencium_gates.formats.paths import CONFIG, PLANS, POLICY, STATE, is_source
from bencium_gates.formats.templates import render
from bencium_gates.git import files, settings, worktree, writing
from bencium_gates.readers.project.scan import Scan, scan
from bencium_gates.receipts.trust import Trust
from bencium_gates.rules.hearing import Hearing
from bencium_gates.rules.policy import read_policy
from bencium_gates.rules.triggers import triggers

_AGAIN = "run `bencium-gates init --source <git URL>@<revision>`"
_PLAN_SLUG = "extend-bencium-gates"
_WHY = (
    "Plans, decisions and verification are checked in git and CI, so they hold for\n"
    "every agent and every person who commits here."
)
_TOLD = "as you said"


class Choices(NamedTuple):
    answers: dict[str, str | None]
    ask: bool
    hooks: str | None
    agents: list[str] | None
    claude_hook: bool | None
    verify_in_ci: bool
    tests: Sequence[str] = ()
    ci: str | None = None
    dry_run: bool = False


class Adoption(NamedTuple):
    project: Project  # with the paths that were written
    chosen: list[Pick]
    notes: list[str]
    was_asked: bool = False


def adopt(choices: Choices, given: Source | None) -> Adoption:
    if not choices.dry_run:
        _ensure_repository()
    project, source = Project(), given or installed()
    is_first = not (project.disk.has(POLICY) or project.committed.has(POLICY))
    facts, ask = survey(project), choices.ask and is_first
    answers = interview(choices.answers, choices.tests, facts, ask)
    kit = Kit(project, answers, facts)
    kit.check()
    chosen = [*guesses.of_layout(project, facts), *guesses.of_commands(project, facts, answers)]
    hooks, ci = (
        _runner(project, facts, choices.hooks, source, bool(given)),
        _service(facts, choices.ci, source, bool(given)),
    )
    notes = [*guesses.gaps(facts, answers), *hooking.overwriters(facts.files), *ignores.left_to_do(facts.files)]
    if choices.dry_run:
        return Adoption(project, [*chosen, hooks, *ci], notes)
    with files.locked():
        hooks = hooking.set_up_hooks(project, hooks, source, is_required=bool(choices.hooks))
        kit.write_settings()
        kit.write_documents()
        kit.notes += agents.adopt(project, choices.agents, choices.claude_hook, is_first, ask)
        _set_up_ci(project, kit, facts, ci[0].value, source, choices.verify_in_ci)
        _record_adoption(project, is_first)
    notes += [*kit.notes, *_unused_choices(choices, is_first)]
    return Adoption(project, [*chosen, hooks, *ci], notes, ask)


def _ensure_repository() -> None:
    if "GIT_DIR" not in os.environ and not any(
        (folder / ".git").exists() for folder in (Path.cwd(), *Path.cwd().parents)
    ):
        writing.perform("init", "--quiet", *([] if settings.get("init.defaultBranch") else ["--initial-branch=main"]))


def _runner(project: Project, facts: Scan, wanted: str | None, source: Source | None, is_given: bool) -> Pick:
    return Pick("hooks", wanted, _TOLD) if wanted else hooking.choose_runner(project, facts.files, source, is_given)


def _service(facts: Scan, wanted: str | None, source: Source | None, is_given: bool) -> list[Pick]:
    """The CI service, and then how its jobs get the project ready."""
    if wanted == "none":
        return [Pick("ci", "none", _TOLD)]
    if source is None or (source.is_local and not is_given):
        fault = f"CI cannot reach {source.url}" if source else "this installation does not say where it came from"
        return [Pick("ci", "none", f"no workflow was written, as {fault}; {_AGAIN}")]
    service = Pick("ci", wanted, _TOLD) if wanted else workflows.choose_service(facts)
    return [service, workflows.set_up_choice(facts, service.value)]


def _set_up_ci(project: Project, kit: Kit, facts: Scan, service: str, source: Source | None, verify: bool) -> None:
    if source and service != "none":
        values = workflows.workflow_values(project, facts, service, source, verify)
        kit.write_workflows(workflows.workflow_files(service, values))
        kit.notes += workflows.left_to_do(project, facts, service, source)


def _unused_choices(choices: Choices, is_first: bool) -> Iterator[str]:
    if not is_first and (choices.verify_in_ci or choices.tests or any(choices.answers.values())):
        yield f"answers go only into files that are new; to change a command, edit {CONFIG}"


def survey(project: Project) -> Scan:
    """What the project's files say of it, whichever tools this machine has."""

    def read(path: str) -> bytes | None:
        try:
            return project.disk.read(path)
        except BadFile:
            return None

    return scan(worktree.project_files(), read)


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
    if not project.disk.has(STATE):
        project.set_phase("roadmap")
    record_triggers(project, "Adopt bencium-gates" if is_first else "Run bencium-gates in CI", _WHY, always=is_first)


def record_triggers(project: Project, title: str, why: str, always: bool = False) -> None:
    """A decision that names whatever we wrote that needs one."""
    change = worktree.change_to_disk(project.repo, project.committed, project.written)
    affects = [trigger.bullet for trigger in triggers(Hearing(change, Trust(read_policy(project.disk), b"")))]
    if always or affects:
        archive.add_decision(project, title, affects, why=why)
