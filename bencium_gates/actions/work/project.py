"""A work tree as the loop's commands see it, and the way they write to it."""

import time
from collections.abc import Callable
from functools import cached_property

from bencium_gates.actions.work.interrupted import open_repository
from bencium_gates.cli.terminal import labelled, tell
from bencium_gates.core.errors import BadFile, GateError, parse_file
from bencium_gates.core.fix import Fix, then
from bencium_gates.core.policy import Policy
from bencium_gates.core.text import joined, printable
from bencium_gates.formats.config import Config, read_config
from bencium_gates.formats.digest import content_digest
from bencium_gates.formats.paths import HARNESS, POLICY, STATE
from bencium_gates.formats.state import read_state, render_state
from bencium_gates.git import files, settings, writing
from bencium_gates.git.disk import read_file
from bencium_gates.receipts.trust import Trust, signers_of
from bencium_gates.rules.policy import read_policy


class Project:
    def __init__(self, cached: bool = False) -> None:
        self.repo = open_repository(cached)
        self.disk = self.repo.disk
        if not self.repo.has_work_tree:
            raise GateError("this command needs a work tree")
        self.head = self.repo.head()
        self.committed = self.repo.tree(self.head)
        self.written: list[str] = []
        self.inputs: list[str] = []  # files given on the command line, which may lie in the work tree

    @cached_property
    def policy(self) -> Policy:
        """The committed policy, as that is the one that will judge the next commit."""
        return read_policy(self.committed if self.committed.has(POLICY) else self.disk)

    @cached_property
    def trust(self) -> Trust:
        return Trust(self.policy, signers_of(self.committed))

    @property
    def config(self) -> Config:
        """The committed one, as a receipt speaks of a commit."""
        return read_config(self.committed)

    @property
    def digest(self) -> str:
        return content_digest(self.committed, self.policy.acceptance_file)

    def state(self) -> dict[str, str]:
        return read_state(self.disk if self.disk.has(STATE) else self.repo.staged(self.head).new)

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
        is_ours = path.startswith(HARNESS) and not self.disk.has(path)
        files.write(path, content)
        # A file that the user keeps out of git may hold secrets. Only records that we make override an ignore rule.
        if is_ours or not settings.is_ignored(path):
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
            before = read_file(path) if self.disk.has(path) else b""
            after = parse_file(path, before, change)
            if after != before:
                self.write(path, after)

    def stage(self, message: str | None = None, verdict: str = "") -> None:
        """Stage what this command wrote and, given a message, commit just that. `verdict` is told if git will not."""
        with files.locked():
            try:
                self._stage(message)
            except GateError:
                tell(verdict)
                raise

    def _stage(self, message: str | None) -> None:
        known = [path for path in dict.fromkeys(self.written) if self.disk.has(path) or self.committed.has(path)]
        try:
            writing.stage(self.written)
        except GateError as error:  # as in an agent's sandbox, where .git is read-only
            commit = ("git", "commit", "-m", message, "--", *known) if message else ()
            fix = Fix("the files are written; once git works", then(("git", "add", "--force", "--", *known), commit))
            if message:
                raise GateError(error.message, fix) from None
            tell(joined(f"warning: {error}", labelled("help", (fix,))))
        files.settle()
        if message and known:
            writing.commit_only(known, message)
