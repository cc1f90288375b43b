"""Which protections are really on."""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import NamedTuple

from bencium_gates.adoption import pre_commit
from bencium_gates.adoption.kit import WORKFLOWS
from bencium_gates.adoption.probe import probe
from bencium_gates.adoption.stages import INSTALL_ARGS
from bencium_gates.evidence.trust import holds_a_key
from bencium_gates.harness.acceptance import rows_to_prove, runs_a_command
from bencium_gates.harness.config import read_config
from bencium_gates.harness.hook_ids import HOOK_IDS, configured_stages
from bencium_gates.harness.paths import CONFIG, POLICY, PRE_COMMIT_CONFIG, SIGNERS, STATE, is_workflow
from bencium_gates.harness.pipelines import LEFTHOOK_REQUIRED, read_wiring
from bencium_gates.model import BadFile
from bencium_gates.repo import porcelain, worktree
from bencium_gates.workflow.project import Project

_ADD_WORKFLOWS = "bencium-gates init --source <git URL>@<revision>"


class Protection(NamedTuple):
    name: str
    problem: str | None
    fix: str


def checkup(project: Project) -> list[Protection]:
    return [*_hooks(project), *_worktrees(project), *_settings(project), *_pipelines(project)]


def _hooks(project: Project) -> Iterator[Protection]:
    stages = project.disk.parsed(PRE_COMMIT_CONFIG, configured_stages) or []
    lefthook = next((name for name in project.disk.children("") if name.lstrip(".").startswith("lefthook.")), None)
    settings = (project.disk.read(lefthook) if lefthook else None) or b""
    uses_lefthook = b"bencium" in settings
    for hook_id, hook in HOOK_IDS.items():
        fix = "lefthook install" if uses_lefthook else "bencium-gates install"
        if stages and not porcelain.config("core.hooksPath"):
            fix = " ".join([pre_commit.runner(project.repo) or "pre-commit", *INSTALL_ARGS])
            fix = fix if hook in stages else f"add `- id: {hook_id}` to {PRE_COMMIT_CONFIG}, then: {fix}"
        yield Protection(f"{hook} hook", probe(project, hook, uses_lefthook), fix)
    if uses_lefthook:
        is_strict = LEFTHOOK_REQUIRED.encode() in settings
        problem = None if is_strict else "lefthook passes every commit when its binary is missing"
        yield Protection("lefthook", problem, f"add `{LEFTHOOK_REQUIRED}` to {lefthook}")


def _worktrees(project: Project) -> Iterator[Protection]:
    """Others may be working in them, so their hooks are looked for, not fired."""
    relative = porcelain.config("core.hooksPath", "--path")
    if not relative or os.path.isabs(relative):
        return
    for field in porcelain.run("worktree", "list", "--porcelain", "-z").split("\0"):
        root = field.removeprefix("worktree ")
        if root != field and root != os.getcwd() and os.path.isdir(root):
            is_there = os.access(f"{root}/{relative}/pre-commit", os.X_OK)
            fix = f"set the hooks up in it too ({'npx husky' if '.husky' in relative else 'bencium-gates install'})"
            yield Protection(f"hooks in {root}", None if is_there else f"{relative} holds no hook there", fix)


def _settings(project: Project) -> Iterator[Protection]:
    policy, disk = project.policy, project.disk
    problem = None if project.committed.entry(POLICY) else "none is committed, so integrity findings only warn"
    yield Protection(
        "policy", problem, f"git add {POLICY} && git commit" if policy.exists else "bencium-gates init --commit"
    )
    for rule in policy.disable:
        yield Protection(rule, "the policy disables it", f"take it out of `disable` in {POLICY}")
    is_tracked = project.repo.staged(project.head).new.entry(STATE)
    problem = "it is tracked, so hook runners see its staged phase, not the real one" if is_tracked else None
    yield Protection("state file", problem, f"git rm --cached {STATE} && echo /state >> .harness/.gitignore")
    project.state()
    try:
        rows, problem, fix = rows_to_prove(disk, policy.acceptance_file), None, ""
    except BadFile as fault:
        rows, problem, fix = [], str(fault), fault.help
    yield Protection("acceptance rows", problem, fix)
    has_command = runs_a_command(read_config(disk).checks, rows)
    yield Protection(
        "checks", None if has_command else "verify would run no command", f"add one to verify.cmd in {CONFIG}"
    )
    if policy.signed:
        problem = None if holds_a_key(project.trust.signers) else "no key is committed, so unsigned receipts count"
        yield Protection("signatures", problem, f"add a key to {SIGNERS}")


def _pipelines(project: Project) -> Iterator[Protection]:
    disk, deploy_command = project.disk, read_config(project.disk).deploy
    texts = {path: disk.read(path) or b"" for path in worktree.project_files() if _is_pipeline(path)}
    included = texts.get(".gitlab-ci.yml", b"")
    wirings = {
        path: read_wiring(path, text)
        for path, text in texts.items()
        if not path.startswith(".gitlab/") or os.fsencode(path) in included
    }
    for name, gate in (("audit in CI", "audit"), ("deploy gate in CI", "deploy-gate")):
        heeded = (path for path, wiring in wirings.items() if gate in wiring.guards and not wiring.ignores_failure)
        running = [path for path in heeded if gate != "audit" or not wirings[path].is_by_hand_only]
        if running and not any(map(project.committed.entry, running)):
            yield Protection(name, f"{running[0]} is not committed", "commit it")
        else:
            # `init` overwrites nothing, so it cannot mend a workflow that is there.
            present = [path for path, wiring in wirings.items() if gate in wiring.guards or path == WORKFLOWS[gate]]
            fix = f"edit {present[0]} to run {gate} unasked, and to fail with it" if present else _ADD_WORKFLOWS
            yield Protection(name, None if running else "no workflow runs it unasked and heeds its failure", fix)
    for path, wiring in wirings.items():
        for job, definition in wiring.jobs.items():
            ships = "deploy" in job.lower() or bool(deploy_command and deploy_command in str(definition))
            if ships and "deploy-gate" not in wiring.waits[job]:
                fix = "make it `needs:` a job that runs our action with `gate: deploy`"
                yield Protection(f"job {job} in {path}", "it looks like a deploy, and waits for no gate", fix)


def _is_pipeline(path: str) -> bool:
    return is_workflow(path) or path == ".gitlab-ci.yml" or (path.startswith(".gitlab/") and path.endswith(".yml"))
