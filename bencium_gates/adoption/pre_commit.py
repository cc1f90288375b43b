"""Hooks through pre-commit or prek."""

from __future__ import annotations

import re
import shutil
import subprocess
from pathlib import Path

from bencium_gates.adoption.blocks import marked, with_block
from bencium_gates.adoption.source import Source
from bencium_gates.adoption.stages import INSTALL_ARGS
from bencium_gates.harness.hook_ids import HOOK_IDS, configured_stages
from bencium_gates.harness.markdown import Editor
from bencium_gates.harness.paths import PRE_COMMIT_CONFIG
from bencium_gates.harness.yaml_file import load_yaml
from bencium_gates.model import GateError
from bencium_gates.output.templates import render
from bencium_gates.repo.repository import Repository


def runner(repo: Repository) -> str | None:
    hook = Path(repo.git_path("hooks"), "pre-commit")
    uses_prek = hook.is_file() and b"prek" in hook.read_bytes()
    return next(filter(shutil.which, ("prek", "pre-commit") if uses_prek else ("pre-commit", "prek")), None)


def with_our_hooks(data: bytes, source: Source) -> bytes:
    if configured_stages(data):
        return data
    config, editor = load_yaml(data) or {}, Editor(data or b"repos:\n")
    at = next((n for n, line in enumerate(editor.lines) if re.fullmatch(r"repos *: *(#.*)?\s*", line)), None)
    if at is None or not isinstance(config, dict):
        raise GateError("has no plain `repos:` list to add to", path=PRE_COMMIT_CONFIG)
    entries = (match for line in editor.lines[at:] if (match := re.match(r"( *)-\s", line)))
    indent = next((match[1] for match in entries), "  ")
    # Our entry goes last, so that it judges what the formatters before it leave.
    end = next((n for n, line in enumerate(editor.lines) if n > at and re.match(r"[\w\"']", line)), len(editor.lines))
    while end > at + 1 and not editor.lines[end - 1].strip():
        end -= 1
    entry = render("templates/pre-commit-entry.yaml", source=source, ids=HOOK_IDS)
    editor = Editor(with_block(editor.data(), marked(entry, indent=indent), at=end))
    if "default_install_hook_types" not in config:
        # Without default_stages, the project's other hooks would start to run at each of the new stages too.
        settings = [f"default_install_hook_types: [{', '.join(HOOK_IDS.values())}]"]
        settings += [] if "default_stages" in config else ["default_stages: [pre-commit]"]
        editor.replace(at, at, marked("\n".join(settings)))
    return editor.data()


def install(program: str) -> None:
    result = subprocess.run([program, *INSTALL_ARGS], capture_output=True, stdin=subprocess.DEVNULL)
    if result.returncode:
        raise GateError(f"{program} install failed: {(result.stdout + result.stderr).decode(errors='replace').strip()}")
