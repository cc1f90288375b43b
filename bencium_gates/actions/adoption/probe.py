"""Proves that a hook fires by having git fire it, through whatever runner stands in between."""

import os
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from bencium_gates.actions.work.project import Project
from bencium_gates.core.fix import Fix, Help, ours
from bencium_gates.core.hooks import NO_REFS, PROBE
from bencium_gates.git import settings, writing
from bencium_gates.git.process import git
from bencium_gates.hosts.agents import AGENTS, current_agent
from bencium_gates.hosts.host import HookRunner, Protection


def probe(project: Project, hook: str, runners: Sequence[HookRunner]) -> str | None:
    """Why the hook would not stop a commit or push, if it would not. Our hooks answer the probe by refusing."""
    with TemporaryDirectory() as scratch:
        env = {PROBE: "1"}
        for runner in runners:
            env |= runner.probe_environment(project.repo, hook, scratch)
        result = _fire(project, hook, scratch, env)
    if NO_REFS in result.said and project.head:
        return "it runs, but its runner does not pass on standard input, so it judges nothing"
    if f"{PROBE} reached {hook}" in result.said:
        return "it runs, but its refusal is ignored" if result.passed else None
    return "git does not run it" if result.passed else f"it fails before it reaches us: {result.said[-300:]}"


def overridden(hook: Protection) -> Protection:
    """Adds the cause to a hook that is off, if core.hooksPath sends git elsewhere."""
    setting = settings.get("core.hooksPath", "--show-scope", "--show-origin")
    scope, origin, folder = (*setting.split("\t"), "", "")[:3]
    if not scope or (scope == "local" and os.path.isdir(folder)):
        return hook  # the project's own choice of folder, which `install` follows
    where = origin.removeprefix("file:")
    help: Help = (Fix("", ("git", "config", "--file", where, "--unset", "core.hooksPath")),)
    if scope == "command":
        where, help = "this shell's GIT_CONFIG_* variables", ("unset them, or run `doctor` from your own terminal",)
    if scope == "command" and current_agent() == "gemini-cli":
        where = f"{AGENTS['gemini'].title}, in every shell that it starts"
        guard = Fix("have the guard judge its commits and pushes", ours("install", "--agents", "gemini"))
        help = (guard, "to see the hooks themselves, run `doctor` from your own terminal")
    elif scope != "command" and folder != os.devnull:
        help = hook.help
    return Protection(hook.name, f"{hook.problem}, as core.hooksPath is set to {folder!r} by {where}", help)


def _fire(project: Project, hook: str, scratch: str, env: dict[str, str]) -> writing.Attempt:
    if hook == "pre-push" and project.head:
        object_format = git("rev-parse", "--show-object-format").strip()
        writing.perform("init", "--quiet", "--bare", f"--object-format={object_format}", scratch)
        return writing.attempt("push", "--dry-run", scratch, "HEAD:refs/heads/probe", env=env)
    Path(scratch, "message").write_text("chore: probe\n")
    args = [f"{scratch}/message"] if hook.endswith("-msg") else []
    return writing.attempt("hook", "run", "--ignore-missing", hook, "--", *args, env=env)
