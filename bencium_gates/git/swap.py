"""Swaps files of the work tree for a while, so that no crash, full disk or edit in the meantime loses anything.

A journal is written first. The originals are moved aside, not copied, so putting them back needs no space.
"""

import glob
import json
import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, suppress
from importlib.util import cache_from_source
from itertools import count
from typing import NamedTuple

from bencium_gates.core.errors import GateError
from bencium_gates.core.tree import LINK, Entry
from bencium_gates.git import files, writing
from bencium_gates.git.locks import holding
from bencium_gates.git.process import literal
from bencium_gates.git.repository import SWAP_FOLDER, SWAP_JOURNAL, Repository
from bencium_gates.git.worktree import uncommitted


class StandIn(NamedTuple):
    mode: str
    data: bytes
    stored_as: str  # the id that `git add` would give it


class _Swapped(NamedTuple):
    path: str
    original: str  # where it waits
    committed: str | None  # its id in HEAD
    on_disk: str | None  # the id of the stand-in's bytes; None if the file is only taken away
    stored_as: str | None


@contextmanager
def swapped(repo: Repository, stand_ins: Mapping[str, StandIn | None]) -> Iterator[None]:
    """The work tree must equal HEAD at these paths. A file with no stand-in is taken away."""
    files.write(f"{SWAP_FOLDER}/.gitignore", "*\n")
    with _alone() as is_alone:
        if not is_alone or os.path.lexists(SWAP_JOURNAL):
            raise GateError("another replay has the tests swapped in this work tree", "wait for it to end")
        journal = _journal_of(repo, stand_ins)
        files.write(SWAP_JOURNAL, json.dumps(journal))
        try:
            for entry in journal:
                _move(entry.path, entry.original)
            for path, stand_in in stand_ins.items():
                _put(path, stand_in)
            yield
        finally:
            _restore(repo, journal)


def recover(repo: Repository) -> bool:
    """Put back what a replay that died left swapped. True if there was any, and it is not still running."""
    if not os.path.lexists(SWAP_JOURNAL):
        return False
    with _alone() as is_alone:
        if is_alone:
            _restore(repo, _read_journal())
        return is_alone


def unresolved() -> list[str]:
    """The files that hold stand-ins, or edits of them."""
    return [entry.path for entry in _read_journal()]


def set_aside(paths: list[str]) -> str:
    """Move files out of the way, without deleting them. Returns their new folder."""
    folder = next(name for n in count(1) if not os.path.lexists(name := f"{SWAP_FOLDER}/left-{n}"))
    for path in paths:
        _move(path.rstrip("/"), f"{folder}/{path.rstrip('/')}")
    return folder


def _alone() -> AbstractContextManager[bool]:
    """The lock dies with its process, which is how a crash is told from a run."""
    return holding(SWAP_FOLDER, wait=False)


def _id_of(entry: Entry | None) -> str | None:
    return entry and entry[1]


def _journal_of(repo: Repository, stand_ins: Mapping[str, StandIn | None]) -> list[_Swapped]:
    head = repo.tree("HEAD")
    return [
        _Swapped(
            path,
            f"{SWAP_FOLDER}/original-{number}",
            _id_of(head.entry(path)),
            stand_in and repo.objects.blob_id(stand_in.data),
            stand_in and stand_in.stored_as,
        )
        for number, (path, stand_in) in enumerate(stand_ins.items())
    ]


def _read_journal() -> list[_Swapped]:
    try:
        with open(SWAP_JOURNAL, "rb") as file:
            return [_Swapped(*entry) for entry in json.load(file)]
    except FileNotFoundError:
        return []
    except (ValueError, TypeError):
        raise GateError("is damaged", "check `git status` for old tests, then delete it", path=SWAP_JOURNAL) from None


def _restore(repo: Repository, journal: list[_Swapped]) -> None:
    """Stand-ins go first, as one may be a file where the original has a folder."""
    head = repo.tree(repo.head())
    # After a switch or a reset, git has put there what belongs there.
    current = [entry for entry in journal if _id_of(head.entry(entry.path)) == entry.committed]
    for entry in current:
        if entry.on_disk and _holds_stand_in(repo, entry):
            _remove(entry.path)
    for entry in current:
        if not os.path.lexists(entry.path):
            _move(entry.original, entry.path)
    _unstage(repo, current)
    _close(_edited(current), journal)


def _holds_stand_in(repo: Repository, entry: _Swapped) -> bool:
    """Before the original is moved, what is there is the original, even if its bytes are the same."""
    was_moved = entry.committed is None or os.path.lexists(entry.original)
    return was_moved and _id_of(repo.disk.entry(entry.path)) == entry.on_disk


def _edited(journal: list[_Swapped]) -> list[_Swapped]:
    """Where something else has taken the place of the original, or of no file."""
    taken = [e for e in journal if os.path.lexists(e.original if e.committed else e.path) and not os.path.isdir(e.path)]
    differing = set(uncommitted(*literal(*(entry.path for entry in taken)))) if taken else ()
    return [entry for entry in taken if entry.path in differing]


def _unstage(repo: Repository, journal: list[_Swapped]) -> None:
    staged = repo.staged(repo.head()).deltas
    paths = [e.path for e in journal if e.path in staged and _id_of(staged[e.path][1]) == e.stored_as]
    if paths:
        writing.perform("reset", "--quiet", "--", *literal(*paths))


def _close(edited: list[_Swapped], journal: list[_Swapped]) -> None:
    """An edit is left where it is, and stays in the journal so that it is not committed unawares."""
    if not edited:
        os.unlink(SWAP_JOURNAL)
    elif edited != journal:
        files.write(SWAP_JOURNAL, json.dumps(edited))
    for entry in set(journal) - set(edited):
        with suppress(FileNotFoundError):
            os.unlink(entry.original)


def _put(path: str, stand_in: StandIn | None) -> None:
    if stand_in is None:
        return
    if stand_in.mode == LINK:
        os.makedirs(files.check_writable(os.path.dirname(path)), exist_ok=True)
        os.symlink(os.fsdecode(stand_in.data), path)
    else:
        draft = f"{SWAP_FOLDER}/draft"  # so that half a file is never where it would be taken for an edit
        files.write(draft, stand_in.data, executable=stand_in.mode == "100755")
        _move(draft, path)


def _move(source: str, target: str) -> None:
    if not os.path.lexists(source):
        return
    files.check_writable(os.path.dirname(source))
    os.makedirs(files.check_writable(os.path.dirname(target)), exist_ok=True)
    shutil.move(source, target)
    os.utime(target, follow_symlinks=False)  # build tools rebuild only what is newer
    _tidy(source)
    _forget_bytecode(target)


def _remove(path: str) -> None:
    os.unlink(path)
    _tidy(path)


def _tidy(gone: str) -> None:
    _forget_bytecode(gone)
    for folder in (f"{os.path.dirname(gone) or '.'}/__pycache__", os.path.dirname(gone)):
        with suppress(OSError):
            os.removedirs(folder)


def _forget_bytecode(path: str) -> None:
    """Python trusts its bytecode while a file's size and its time, in whole seconds, are the same."""
    if path.endswith(".py"):
        folder, stem = os.path.dirname(cache_from_source(path)), os.path.basename(path)[:-3]
        for compiled in glob.glob(f"{glob.escape(f'{folder}/{stem}')}.*.pyc"):
            os.unlink(compiled)
