"""How to try a refused commit again. `git commit -a` and `git commit PATH` stage nothing when they fail."""

import os
from collections.abc import Iterator

from bencium_gates.core.finding import Occasion
from bencium_gates.core.fix import command_line, then
from bencium_gates.core.text import first_few
from bencium_gates.engine.commit import PendingCommit
from bencium_gates.formats.paths import PLANS, RECEIPTS
from bencium_gates.git import worktree
from bencium_gates.git.process import literal

_PATHS_NAMED = 5


def occasion_of(commit: PendingCommit) -> Occasion:
    """`waive` and `approve --staged` read what is staged."""
    occasion, paths = Occasion(), commit.change.deltas
    if not _has_index_of_its_own():
        return occasion
    add = ("git", "add", "--update") if _takes_all(commit) else ("git", "add", "--", *paths)
    return Occasion(then(add, occasion.waive), then(add, occasion.approve))


def retry_notes(commit: PendingCommit, message_file: str | None, with_editor: bool) -> Iterator[str]:
    papers = worktree.uncommitted(*literal(PLANS, RECEIPTS, *commit.index.trust.policy.decision_dirs))
    if left_out := [path for path in papers if path not in commit.change.deltas]:
        yield f"this commit leaves out {first_few(left_out, _PATHS_NAMED)}"
    if message_file:
        again = ["git", "commit", *["--edit"] * with_editor, "--file", os.path.relpath(message_file)]
        if _has_index_of_its_own():
            again += ["--all"] if _takes_all(commit) else ["--include", "--", *commit.change.deltas]
        yield f"your message is kept: {command_line(tuple(again))}"


def _has_index_of_its_own() -> bool:
    return os.environ.get("GIT_INDEX_FILE", "").endswith(".lock")


def _takes_all(commit: PendingCommit) -> bool:
    """A few paths are named, which is right for `--include` too. A commit of paths has an index called next-index."""
    return os.environ["GIT_INDEX_FILE"].endswith("index.lock") and len(commit.change.deltas) > _PATHS_NAMED
