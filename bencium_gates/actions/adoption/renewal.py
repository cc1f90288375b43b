"""The steps of `upgrade`: each thing that an earlier release wrote, written as this one would."""

import difflib
import os
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from bencium_gates.actions.adoption import agents, hooking, kit, setup, stamps, workflows
from bencium_gates.actions.adoption.pins import with_pins_moved
from bencium_gates.actions.adoption.runners import script_hooks
from bencium_gates.actions.adoption.source import Source
from bencium_gates.actions.work.project import Project
from bencium_gates.core.hooks import BACKSTOP
from bencium_gates.core.tree import Tree
from bencium_gates.formats.blocks import has_block, with_new_block
from bencium_gates.formats.text import decode
from bencium_gates.git import worktree
from bencium_gates.hosts import CI_SERVICES, host_reading, pre_commit, read_wiring
from bencium_gates.hosts.agents import AGENTS
from bencium_gates.hosts.host import CIService
from bencium_gates.readers.project.stack import Setup

_INSTRUCTIONS = ("AGENTS.md", "CLAUDE.md")
_OLD_CLAUDE_HOOK = b"bencium-gates context"


class Renewal:
    def __init__(self, project: Project) -> None:
        self._project, self._disk = project, project.disk
        self.notes: list[str] = []
        self.by_hand: dict[str, str] = {}  # an edited workflow: how it differs from what we would write now

    def pins(self) -> dict[str, dict[str, str]]:
        """By file."""
        texts = {path: self._disk.read(path) or b"" for path in filter(host_reading, worktree.project_files())}
        ours = {path: data for path, data in texts.items() if b"bencium" in data.lower() or b"/ci@" in data}
        return {path: found for path, data in ours.items() if (found := read_wiring(path, data).pins)}

    def renew_workflows(self, source: Source) -> None:
        for name, service in CI_SERVICES.items():
            present = {path: _text(self._disk, path) for path, _ in service.workflows.values() if self._disk.has(path)}
            if present:
                self._renew(present, self._fresh(name, present, source), service)

    def _fresh(self, service: str, present: dict[str, str], source: Source) -> dict[str, str]:
        verifies = any(re.search("gate: verify|verify --commit", text) for text in present.values())
        values = workflows.workflow_values(self._project, setup.survey(self._project), service, source, verifies)
        for lines in [lines for text in present.values() for lines in stamps.set_ups_in(text)][-1:]:
            values["scan"] = replace(values["scan"], setup=Setup(lines=lines))
        for branch in re.findall(r"""branches: \[["']?([^,"'\]\n]+)["']?\]""", "".join(present.values()))[-1:]:
            values["branch"] = branch
        return workflows.workflow_files(service, values)

    def _renew(self, present: dict[str, str], fresh: dict[str, str], service: CIService) -> None:
        for path, text in present.items():
            if stamps.is_as_written(text):
                self._write(path, stamps.with_set_up_of(text, fresh[path]) if path in fresh else None)
            elif path in fresh and not stamps.is_from_this_release(text):
                self.by_hand[path] = _difference(path, text, fresh[path])
        # Any other file that is not there was deleted on purpose.
        for path in (fresh.keys() - present.keys()) & service.newer_than.keys():
            self._add(path, fresh[path], service.newer_than[path], present)

    def _add(self, path: str, text: str, older: str, present: dict[str, str]) -> None:
        if older in self.by_hand:
            self.by_hand[path] = _difference(path, "", text)
        elif older in present and not stamps.has_stamp(present[older]):
            self._write(path, text)

    def _write(self, path: str, text: str | None) -> None:
        if text is None:
            self._project.remove(path)
            self.notes.append(f"{path} is removed, as no deploy command is set; set one, and `init` writes it again")
        else:
            self._project.edit(path, lambda _: text.encode())

    def move_pins(self, source: Source) -> None:
        for path, pins in self.pins().items():
            self._project.edit(path, partial(with_pins_moved, pins=pins, source=source))
        for path, pins in self.pins().items():
            if set(pins.values()) != {source.revision}:
                self.notes.append(f"{path} still takes another release; have it name {source.url} at {source.revision}")

    def renew_hooks(self) -> None:
        project = self._project
        if pre_commit.listed_stages(self._disk):
            project.edit(pre_commit.SETTINGS, pre_commit.with_manual_stage)
        elif hooks := script_hooks(project.repo).installed(project.repo):
            hooking.install_scripts(project, backstop=BACKSTOP in hooks)
        if _has_old_claude_hook(self._disk):
            self.notes += agents.wire(project, ["claude"])[1]

    def renew_instructions(self) -> None:
        for path in _with_instructions(self._disk):
            self._project.edit(path, partial(with_new_block, block=_instructions(self._disk, path)))


def _text(disk: Tree, path: str) -> str:
    return disk.parsed(path, decode) or ""


def _difference(path: str, ours: str, fresh: str) -> str:
    return "\n".join(
        difflib.unified_diff(ours.splitlines(), fresh.splitlines(), path, "as we write it now", lineterm="", n=2)
    )


def _has_old_claude_hook(disk: Tree) -> bool:
    return _OLD_CLAUDE_HOOK in (disk.read(AGENTS["claude"].file) or b"")


def _with_instructions(disk: Tree) -> Iterator[str]:
    for path in (name for name in disk.names("") if name.upper().replace(".MD", ".md") in _INSTRUCTIONS):
        data = b"" if os.path.islink(path) else disk.read(path) or b""
        if has_block(data) and b"## How work is done here" in data:
            yield path


def _instructions(disk: Tree, path: str) -> str:
    return kit.instructions(hides_claude="Read CLAUDE.md too" in _text(disk, path))


def left_behind(disk: Tree) -> Iterator[str]:
    """What an earlier release wrote, and `upgrade` would renew."""
    for path in (path for service in CI_SERVICES.values() for path, _ in service.workflows.values() if disk.has(path)):
        if stamps.is_as_written(text := _text(disk, path)) and not stamps.is_from_this_release(text):
            yield path
    for path in _with_instructions(disk):
        if (data := disk.read(path) or b"") != with_new_block(data, _instructions(disk, path)):
            yield path
    yield from [AGENTS["claude"].file] * _has_old_claude_hook(disk)
