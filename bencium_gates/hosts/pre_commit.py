"""pre-commit, and prek, which reads the same file."""

import os
import re
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import suppress
from itertools import takewhile
from typing import Any

from bencium_gates.core.errors import GateError, Refusal
from bencium_gates.core.fix import Fix
from bencium_gates.core.hooks import HOOK_IDS
from bencium_gates.core.tree import Tree
from bencium_gates.formats.blocks import marked, with_block
from bencium_gates.formats.markdown import Editor
from bencium_gates.formats.yaml_file import as_list, as_mapping, load_yaml
from bencium_gates.git import settings
from bencium_gates.git.process import ask
from bencium_gates.git.repository import Repository
from bencium_gates.hosts.host import HookRunner
from bencium_gates.hosts.scripts import read_script
from bencium_gates.hosts.wiring import Wiring

SETTINGS = ".pre-commit-config.yaml"
# A plain `install` sets up one stage, which would leave our other hooks silently off.
_INSTALL = ("install", *(f"--hook-type={stage}" for stage in HOOK_IDS.values()))
_STAGES = (
    *HOOK_IDS.values(),
    *("pre-merge-commit", "pre-rebase", "post-checkout", "post-commit", "post-merge", "post-rewrite", "manual"),
)


class PreCommit(HookRunner):
    def wiring(self, path: str, data: bytes) -> Wiring:
        wiring = Wiring()
        for repo, hook in _hooks(data):
            if str(hook.get("id")) in HOOK_IDS and "entry" not in hook:
                wiring.pins[str(repo.get("repo"))] = str(repo.get("rev"))
                _read_our_hook(hook, wiring)
            else:
                wiring.guards |= read_script(str(hook.get("entry", "")), wiring)
        return wiring

    def is_in_use(self, repo: Repository) -> bool:
        return repo.disk.has(SETTINGS)

    def remedy(self, repo: Repository, hook: str) -> Fix | None:
        if not listed_stages(repo.disk) or settings.get("core.hooksPath"):
            return None
        [hook_id] = (hook_id for hook_id, stage in HOOK_IDS.items() if stage == hook)
        first = "" if hook in listed_stages(repo.disk) else f"add `- id: {hook_id}` to {SETTINGS}, then"
        return Fix(first, (program(repo) or "pre-commit", *_INSTALL))

    def probe_environment(self, repo: Repository, hook: str, scratch: str) -> dict[str, str]:
        """A probe should not run the project's formatters."""
        hooks = (hook for _, hook in _hooks(repo.disk.read(SETTINGS) or b"") if "bencium" not in str(hook.get("entry")))
        others = [str(hook.get("id")) for hook in hooks if str(hook.get("id")) not in HOOK_IDS]
        return {"SKIP": ",".join([os.environ.get("SKIP", ""), *others]).strip(",")}


def _hooks(data: bytes) -> Iterator[tuple[dict[str, Any], dict[str, Any]]]:
    for repo in map(as_mapping, as_list(as_mapping(load_yaml(data)).get("repos"))):
        yield from ((repo, as_mapping(hook)) for hook in as_list(repo.get("hooks")))


def _stage(name: object) -> str:
    """Older releases spelled three of them without their first word."""
    return f"pre-{name}" if name in ("commit", "push", "merge-commit") else str(name)


def _read_our_hook(hook: dict[str, Any], wiring: Wiring) -> None:
    stage = HOOK_IDS[hook["id"]]
    if stage in map(_stage, as_list(hook.get("stages", stage))):
        wiring.guards.add(f"hook {stage}")
    if "args" in hook:
        wiring.holes.add(f"{hook['id']} args: {hook['args']}")
    if str(hook.get("always_run", "true")).lower() != "true":
        wiring.holes.add(f"{hook['id']} always_run: {hook['always_run']}")


def _parse_stages(data: bytes) -> list[str]:
    guards = RUNNER.wiring(SETTINGS, data).guards
    return [stage for stage in HOOK_IDS.values() if f"hook {stage}" in guards]


def listed_stages(tree: Tree) -> list[str]:
    """The git hooks at which the settings run us."""
    return tree.parsed(SETTINGS, _parse_stages, lasting=True) or []


def program(repo: Repository) -> str | None:
    uses_prek = "prek" in _script(repo.hooks_folder(), "pre-commit")
    return next(filter(shutil.which, ("prek", "pre-commit") if uses_prek else ("pre-commit", "prek")), None)


def install(program: str) -> None:
    _run(program, *_INSTALL)


def try_out(program: str, entry: str) -> None:
    """Have it build our environment. Once we are listed, a failure to do that would fail every commit."""
    from tempfile import TemporaryDirectory  # hooks import this module

    with TemporaryDirectory() as folder:
        with open(f"{folder}/{SETTINGS}", "w") as file:
            file.write(f"repos:\n{entry}")
        _run(program, "install-hooks", f"--config={file.name}")


def _run(program: str, *args: str) -> None:
    result = subprocess.run([program, *args], capture_output=True, stdin=subprocess.DEVNULL)
    if result.returncode:
        said = (result.stdout + result.stderr).decode(errors="replace").strip().splitlines()
        raise GateError(f"{program} {args[0]} failed: {'; '.join(map(str.strip, said[-2:]))}")


def require_installed(repo: Repository, index: Tree) -> None:
    folder = repo.hooks_folder()
    missing = [s for s in listed_stages(index) if not re.search("pre-commit|prek|bencium", _script(folder, s))]
    if missing:  # on newer git, prek registers its hooks in the configuration
        registered = ask("config", "--get-regexp", r"^hook\..*\.event$").split()
        missing = [stage for stage in missing if stage not in registered]
    if missing:
        runner = "pre-commit" if "pre_commit" in _script(folder, "pre-commit") else "prek"
        problem = f"lists gates for {', '.join(missing)}, but git does not run them"
        raise Refusal(problem, Fix("", (runner, *_INSTALL)), path=SETTINGS)


def _script(folder: str, hook: str) -> str:
    with suppress(FileNotFoundError, NotADirectoryError), open(f"{folder}/{hook}", errors="replace") as file:
        return file.read(10_000)
    return ""


def stages_in_use(repo: Repository) -> list[str]:
    """Where the project's hooks that name no stage run now: as installed, or as its scripts and CI ask."""
    asked = ask("grep", "-hoIE", "-e", r"(--hook-stage|--hook-type|install.* -t)[= ]+[a-z-]+").split("\n")
    config = as_mapping(repo.disk.parsed(SETTINGS, load_yaml))
    installs = as_list(config.get("default_install_hook_types"))
    named = {re.split("[= ]", line)[-1] for line in asked} | {*map(str, installs)}
    installed = {stage for stage in _STAGES if "hook-impl" in _script(repo.hooks_folder(), stage)}
    used = {"pre-commit", "manual", *installed, *map(_stage, named)}
    return [stage for stage in _STAGES if stage in used]


def with_entry(data: bytes, entry: str, stages: list[str]) -> bytes:
    """Our entry goes last, so that it judges what the formatters before it leave."""
    config, lines = load_yaml(data) or {}, Editor(data or b"repos:\n").lines
    at = next((n for n, line in enumerate(lines) if re.fullmatch(r"repos *: *(#.*)?\s*", line)), None)
    if at is None or not isinstance(config, dict):
        raise GateError("has no plain `repos:` list to add to", path=SETTINGS)
    indent, end = _list_below(lines, at)
    editor = Editor(with_block(data or b"repos:\n", marked(entry, indent=indent), at=end))
    if added := _defaults(config, stages, indent):
        editor.replace(at, at, marked(added))
    return editor.data()


def with_manual_stage(data: bytes) -> bytes:
    """0.1.0 wrote this line, which hid the project's hooks from `pre-commit run --hook-stage manual`."""
    return re.sub(rb"(?m)^(default_stages: \[pre-commit)\](?=\r?\n# bencium-gates:end)", rb"\1, manual]", data)


def _defaults(config: dict[str, Any], stages: list[str], indent: str) -> str:
    """Without default_stages, the project's other hooks would start to run at each of our stages too."""
    wanted = {"default_install_hook_types": list(HOOK_IDS.values()), "default_stages": stages}
    return "\n".join(f"\n{indent}- ".join([f"{key}:", *names]) for key, names in wanted.items() if key not in config)


def _list_below(lines: list[str], key_line: int) -> tuple[str, int]:
    """The indent of its entries, and the line after its last one."""
    below = list(takewhile(lambda line: not re.match(r"[\w\"']", line), lines[key_line + 1 :]))
    while below and not below[-1].strip():
        below.pop()
    entry = re.search(r"(?m)^( *)-\s", "".join(below))
    return entry[1] if entry else "  ", key_line + 1 + len(below)


RUNNER = PreCommit()
