"""Finds this clone's copies of the ledger. It fetches nothing."""

from collections.abc import Sequence

from bencium_gates.core.fix import NAME
from bencium_gates.core.tree import Tree
from bencium_gates.git import branches
from bencium_gates.git.objects import GitTree
from bencium_gates.git.repository import Repository
from bencium_gates.receipts.ledger import BRANCH, Ledger

LOCAL = f"refs/heads/{BRANCH}"
_BRANCHES_SEARCHED = 10


def open_ledger(repo: Repository, also: Sequence[Tree] = (), whole: bool = False) -> Ledger:
    """`also` may hold receipts from before the ledger. `whole` lists every entry at once, for reading them all."""
    tips = dict.fromkeys(filter(None, map(repo.find, (f"refs/remotes/{branches.own_remote()}/{BRANCH}", LOCAL))))

    def elsewhere() -> list[Tree]:
        default = branches.default_branch(repo)
        ends = [
            *branches.recent_tips(_BRANCHES_SEARCHED, but=BRANCH),
            *(branches.tips(repo, default) if default else ()),
        ]
        committed = [repo.tree(end) for end in dict.fromkeys([*ends, repo.head()]) if end not in tips]
        return [*also, *[repo.disk] * repo.has_work_tree, *committed]

    def copy_at(tip: str) -> Tree:
        return GitTree(repo.objects, repo.tree(tip).id, repo.change(None, tip).deltas if whole else {})

    return Ledger(list(map(copy_at, tips)), elsewhere)


def unseen(ledger: Ledger) -> str | None:
    """Why this clone may know nothing of a ledger that exists."""
    remotes = branches.remotes()
    if len(remotes) > 1:
        return f"it is not clear which remote has the ledger; name it with `git config {branches.OWN_REMOTE} <remote>`"
    if not ledger.copies and any("*" not in "".join(fetched) for fetched in remotes.values()):
        return f"this clone fetches only some branches, and has never seen the ledger; `{NAME} deploy-gate` fetches it"
    return None
