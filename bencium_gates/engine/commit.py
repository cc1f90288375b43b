"""The commit that git is making. Its three hooks share one verdict, and the later two seldom load the rules."""

import os
from functools import cached_property
from typing import TYPE_CHECKING

from bencium_gates.core.hooks import BACKSTOP
from bencium_gates.formats.messages import citations
from bencium_gates.formats.paths import STATE
from bencium_gates.git.cache import jot
from bencium_gates.git.disk import read_file
from bencium_gates.git.repository import Repository

if TYPE_CHECKING:
    from bencium_gates.engine.index import Index

_THIS_COMMIT = "BENCIUM_GATES_COMMIT"  # hooks/hook.sh names one run of `git commit` in it


class PendingCommit:
    def __init__(self, repo: Repository) -> None:
        self.repo, self._head = repo, repo.head()
        self.change = repo.staged(self._head)
        self._key = f"judged-{os.path.basename(repo.git_dir)}"
        state = read_file(STATE) if repo.disk.has(STATE) else None
        self._stamp = self._head, self.change.deltas, state, repo.find("REVERT_HEAD")

    @cached_property
    def index(self) -> "Index":
        from bencium_gates.engine.index import Index

        return Index(self.repo, self._head, self.change)

    def remember_pass(self) -> None:
        """If only a citation could still matter, a note tells our own scripts that they need not even start us."""
        needs_message = not self.index.needs_no_message()
        self.repo.cache.put(self._key, (self._stamp, needs_message))
        if this_commit := os.environ.get(_THIS_COMMIT):
            for hook in (BACKSTOP, "commit-msg"):
                note = "" if needs_message else f"{this_commit}\n"
                jot(f"{self.repo.git_dir}/bencium-gates/skip-{hook}", note.encode())

    @cached_property
    def _remembered(self) -> tuple[bool, bool]:
        stamp, needs_message = self.repo.cache.get(self._key) or (None, True)
        return stamp == self._stamp, needs_message

    @property
    def has_passed(self) -> bool:
        """Whether pre-commit has passed exactly this."""
        return self._remembered[0]

    def is_settled_with(self, message: str) -> bool:
        return self._remembered == (True, False) and not citations(message)
