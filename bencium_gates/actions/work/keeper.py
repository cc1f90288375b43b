"""Writes the ledger, and keeps this clone's copy in step with the remote's.

The local branch is the remote's, and then whatever is still queued. A push that is not a fast-forward fails, and so
the remote puts all entries in one order.
"""

import os
from collections.abc import Iterator, Mapping, Sequence

from bencium_gates.cli.terminal import tell
from bencium_gates.core.errors import GateError
from bencium_gates.core.fix import Fix, ours
from bencium_gates.core.text import joined
from bencium_gates.core.tree import Entry
from bencium_gates.engine.ledger import LOCAL, open_ledger, unseen
from bencium_gates.git import branches, history, writing
from bencium_gates.git.remote import NO_HOOKS, Remote, tracking_ref
from bencium_gates.git.repository import Repository
from bencium_gates.hosts import current_run_address, services_here
from bencium_gates.hosts.token import VARIABLE, token
from bencium_gates.receipts.ledger import BRANCH, Ledger, indexes_in, lines_in

Files = Mapping[str, Entry | bytes]
Lines = Mapping[str, Sequence[str]]  # to add, by index
ATTEMPTS = 8


class Unreachable(GateError):
    """The ledger could not be fetched or pushed."""


def remote_named(name: str) -> Remote:
    credentials = [setting for service in services_here() for setting in service.credentials()]
    return Remote(name, credentials, {VARIABLE: token()} if token() else {})


class Keeper:
    def __init__(self, repo: Repository, offline: bool = False, remote: str | None = None) -> None:
        self._repo, name = repo, remote or branches.own_remote()
        self.remote = remote_named(name) if name else None
        self.is_offline = offline and bool(branches.remotes())
        self._judged: str | None = None  # the local tip, as `read` last found it

    def read(self) -> Ledger:
        self._judged = self._repo.find(LOCAL)
        return open_ledger(self._repo)

    def fetch(self) -> None:
        if (self.is_offline or not self.remote) and (why := unseen(self.read())):
            raise Unreachable(why)
        if self.remote and not self.is_offline and not (fetched := self.remote.fetch(BRANCH)).passed:
            raise self._unreachable("fetched from", fetched)
        while not self._catch_up():
            pass

    def sync(self) -> None:
        """Fetch, and push what is queued."""
        for _ in range(ATTEMPTS):
            self.fetch()
            tip = self._repo.find(LOCAL)
            if tip is None or tip == self._theirs() or self._push(tip):
                return
        raise GateError(f"the branch {BRANCH} keeps moving", "try again")

    def try_sync(self, unless: str) -> bool:
        """`unless` says what follows if it fails."""
        try:
            self.sync()
        except GateError as error:
            tell(f"warning: {error}\nwarning: {unless}")
            return False
        return True

    def push_queued(self) -> None:
        if self._repo.find(LOCAL) not in (None, self._theirs()):
            self.try_sync("entries are still queued here; the next ledger command pushes them")

    def queue(self, files: Files, lines: Lines) -> None:
        while not self._move(tip := self._repo.find(LOCAL), self._commit(tip or self._theirs(), files, lines)):
            pass

    def push_past_queue(self, files: Files, lines: Lines) -> bool:
        """For when this clone's own branch cannot be written."""
        is_fetched = self.remote is not None and self.remote.fetch(BRANCH).passed
        return is_fetched and any(self._push(self._commit(self._theirs(), files, lines)) for _ in range(ATTEMPTS))

    def claim(self, files: Files, lines: Lines) -> bool:
        """Add an entry only if nothing has arrived since `read`. If it is not taken, nothing is left of it."""
        commit = self._commit(self._judged, files, lines)
        if self.remote is None or self.is_offline:
            return self._move(self._judged, commit)
        if self._repo.find(LOCAL) != self._judged or not self._push(commit):
            return False
        self._move(self._judged, commit)  # if that fails, the next fetch brings the entry
        return True

    def _theirs(self) -> str | None:
        return self._repo.find(tracking_ref(self.remote.name, BRANCH)) if self.remote else None

    def _push(self, commit: str) -> bool:
        """False if someone else was first."""
        if self.remote is None or self.is_offline:
            return True
        pushed = self.remote.push(commit, BRANCH)
        if pushed.passed:  # git moves the tracking branch only in a clone that fetches every branch
            writing.attempt("update-ref", tracking_ref(self.remote.name, BRANCH), commit, config=[NO_HOOKS])
            return True
        theirs = self._theirs() if self.remote.fetch(BRANCH).passed else None
        shared = theirs and history.merge_base(theirs, commit)
        if shared == theirs != commit:  # it was no race, so trying again would not help
            raise self._unreachable("pushed to", pushed)
        return shared == commit  # it may have arrived though git lost the answer

    def _catch_up(self) -> bool:
        ours, theirs = self._repo.find(LOCAL), self._theirs()
        if theirs is None or ours == theirs or (ours and history.merge_base(ours, theirs) == theirs):
            return True
        tip = theirs
        for files, lines in self._queued(ours, theirs):
            tip = self._commit(tip, files, lines)
        return self._move(ours, tip)

    def _queued(self, ours: str | None, theirs: str) -> Iterator[tuple[Files, Lines]]:
        """Each entry that only this clone has, with its lines."""
        here, there = self._repo.tree(ours), self._repo.tree(theirs)
        for index in indexes_in(here):
            known, by_path = set(lines_in(there, index)), dict[str, list[str]]()
            for line in (line for line in lines_in(here, index) if line not in known):
                by_path.setdefault(line.split()[-1], []).append(line)
            for path, lines in by_path.items():
                yield {name: entry for name in (path, f"{path}.sig") if (entry := here.entry(name))}, {index: lines}

    def _commit(self, parent: str | None, files: Files, lines: Lines) -> str:
        tree, kinds = self._repo.tree(parent), sorted({path.split("/")[-2] for path in files})
        indexes = {index: os.fsencode("\n".join([*lines_in(tree, index), *new, ""])) for index, new in lines.items()}
        message = joined(*lines, ", ".join(kinds), by=": ")
        return writing.commit_on(self._repo.git_dir, parent, {**files, **indexes}, message)

    def _move(self, old: str | None, new: str) -> bool:
        """False if another command of this clone moved the branch first."""
        moved = writing.attempt("update-ref", LOCAL, new, old or "", config=[NO_HOOKS])
        if not moved.passed and self._repo.find(LOCAL) == old:
            raise GateError(f"the branch {BRANCH} cannot be written: {moved.said}")
        return moved.passed

    def _unreachable(self, how: str, attempt: writing.Attempt) -> Unreachable:
        problem = f"the ledger (the branch {BRANCH}) could not be {how} {self.remote and self.remote.name}:"
        if current_run_address() and not token():
            fix = Fix(f"give this step a token that may push, as {VARIABLE}; for our own workflows", ours("upgrade"))
            return Unreachable(f"{problem}\n{attempt.said}", fix)
        way_out = "mend that; or, for `deploy` and `deploy-gate`, add --offline to go by the last copy"
        return Unreachable(f"{problem}\n{attempt.said}", way_out)
