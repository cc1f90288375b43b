"""A work tree as the loop's commands see it, and the way they write to it."""

from __future__ import annotations

import time
from collections.abc import Callable
from functools import cached_property

from bencium_gates.evidence.trust import Trust, signers_of
from bencium_gates.harness.paths import POLICY, STATE
from bencium_gates.harness.policy import read_policy
from bencium_gates.harness.state import read_state, render_state
from bencium_gates.model import BadFile, GateError, Policy, parse_file
from bencium_gates.output.terminal import printable, tell
from bencium_gates.repo import files, porcelain
from bencium_gates.repo.disk import DiskTree, read_file
from bencium_gates.repo.repository import Repository


class Project:
    def __init__(self, cached: bool = False) -> None:
        self.repo, self.disk = Repository(cached), DiskTree()
        if not self.repo.has_work_tree:
            raise GateError("this command needs a work tree")
        self.head = self.repo.head()
        self.committed = self.repo.tree(self.head)
        self.written: list[str] = []
        self.inputs: list[str] = []  # files given on the command line, which may lie in the work tree

    @cached_property
    def policy(self) -> Policy:
        """The committed policy, as that is the one that will judge the next commit."""
        return read_policy(self.committed if self.committed.entry(POLICY) else self.disk)

    @cached_property
    def trust(self) -> Trust:
        return Trust(self.policy, signers_of(self.committed))

    def state(self) -> dict[str, str]:
        is_on_disk = self.disk.entry(STATE)
        return read_state(self.disk if is_on_disk else self.repo.staged(self.head).new)

    def set_phase(self, phase: str, task: str | None = None) -> None:
        with files.locked():
            try:
                state = self.state()
            except BadFile:  # setting the phase is how a broken file is mended
                state = {}
            state |= {"phase": phase, "task": state.get("task", "") if task is None else task}
            files.write(STATE, render_state(state | {"updated": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())}))

    def advance(self, phase: str, only_from: tuple[str, ...]) -> None:
        """Keep the phase in step with the work, but never end a plan phase or start keeping one."""
        try:
            current = self.state().get("phase")
        except BadFile:
            return
        if current in only_from:
            self.set_phase(phase)

    def write(self, path: str, content: str | bytes) -> None:
        is_ours = path.startswith(".harness/") and not self.disk.entry(path)
        files.write(path, content)
        # A file that the user keeps out of git may hold secrets. Only records that we make override an ignore rule.
        if is_ours or not porcelain.is_ignored(path):
            self.written.append(path)
        else:
            tell(f"note: git ignores {printable(path)}, so it is written but not staged")

    def remove(self, path: str) -> None:
        files.remove(path)
        self.written.append(path)

    def edit(self, path: str, change: Callable[[bytes], bytes]) -> None:
        """Change a file, or make it from nothing."""
        with files.locked():
            files.check_writable(path)
            before = read_file(path) if self.disk.entry(path) else b""
            after = parse_file(path, before, change)
            if after != before:
                self.write(path, after)

    def stage(self, message: str | None = None) -> None:
        """Stage what this command wrote and, given a message, commit just that."""
        with files.locked():
            porcelain.stage(self.written)
            known = [path for path in self.written if self.disk.entry(path) or self.committed.entry(path)]
            if message and known:
                porcelain.commit_only(known, message)
