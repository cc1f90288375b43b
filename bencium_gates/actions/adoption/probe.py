"""Proves that a hook fires by having git fire it, through whatever runner stands in between."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from bencium_gates.actions.work.project import Project
from bencium_gates.core.hooks import NO_REFS, PROBE
from bencium_gates.git import writing
from bencium_gates.git.process import git
from bencium_gates.hosts.host import HookRunner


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


def _fire(project: Project, hook: str, scratch: str, env: dict[str, str]) -> writing.Attempt:
    if hook == "pre-push" and project.head:
        object_format = git("rev-parse", "--show-object-format").strip()
        writing.perform("init", "--quiet", "--bare", f"--object-format={object_format}", scratch)
        return writing.attempt("push", "--dry-run", scratch, "HEAD:refs/heads/probe", env=env)
    Path(scratch, "message").write_text("chore: probe\n")
    args = [f"{scratch}/message"] if hook.endswith("-msg") else []
    return writing.attempt("hook", "run", "--ignore-missing", hook, "--", *args, env=env)
