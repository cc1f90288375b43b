"""Proves that a hook fires by having git fire it, through whatever runner stands in between."""

from __future__ import annotations

import os
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from bencium_gates.harness.hook_ids import HOOK_IDS, NO_REFS, PROBE
from bencium_gates.harness.paths import PRE_COMMIT_CONFIG
from bencium_gates.harness.yaml_file import load_yaml
from bencium_gates.repo import porcelain
from bencium_gates.workflow.project import Project


def probe(project: Project, hook: str, uses_lefthook: bool) -> str | None:
    """Why the hook would not stop a commit or push, if it would not. Our hooks answer the probe by refusing."""
    env = {PROBE: "1", "SKIP": ",".join([os.environ.get("SKIP", ""), *_other_hook_ids(project)]).strip(",")}
    with TemporaryDirectory() as folder:
        if hook == "pre-commit" and uses_lefthook:  # which skips its commands when nothing is staged
            env["GIT_INDEX_FILE"] = f"{folder}/index"
            porcelain.run("read-tree", project.head or "--empty", env=env)
            porcelain.run("update-index", "--force-remove", "--", *list(project.committed.files())[:1], env=env)
        if hook == "pre-push" and project.head:
            object_format = porcelain.run("rev-parse", "--show-object-format").strip()
            porcelain.run("init", "--quiet", "--bare", f"--object-format={object_format}", folder)
            result = porcelain.attempt("push", "--dry-run", folder, "HEAD:refs/heads/probe", env=env)
        else:
            Path(folder, "message").write_text("chore: probe\n")
            args = [f"{folder}/message"] if hook.endswith("-msg") else []
            result = porcelain.attempt("hook", "run", "--ignore-missing", hook, "--", *args, env=env)
    said = (result.stdout + result.stderr).decode(errors="replace").strip()
    if NO_REFS in said and project.head:
        return "it runs, but its runner does not pass on standard input, so it judges nothing"
    if f"{PROBE} reached {hook}" in said:
        return None if result.returncode else "it runs, but its refusal is ignored"
    return f"it fails before it reaches us: {said[-300:]}" if result.returncode else "git does not run it"


def _other_hook_ids(project: Project) -> list[str]:
    """A probe should not run the project's formatters."""
    config: Any = project.disk.parsed(PRE_COMMIT_CONFIG, load_yaml)
    try:
        hooks = [hook for repo in config["repos"] for hook in repo["hooks"]]
        return [hook["id"] for hook in hooks if hook["id"] not in HOOK_IDS and "bencium" not in hook.get("entry", "")]
    except (KeyError, TypeError):
        return []
