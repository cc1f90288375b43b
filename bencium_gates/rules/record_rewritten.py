"""Receipts and accepted decisions are only ever added to."""

from collections.abc import Iterator
from functools import partial

from bencium_gates.core.change import Change
from bencium_gates.core.errors import BadFile
from bencium_gates.core.finding import Finding, Later
from bencium_gates.core.fix import Fix, ours
from bencium_gates.core.policy import Policy
from bencium_gates.core.tree import Tree
from bencium_gates.formats.decisions import is_record, read_record
from bencium_gates.formats.json_file import canonical, load_json
from bencium_gates.formats.paths import is_receipt_file
from bencium_gates.receipts import kind_at, of_any_kind
from bencium_gates.rules.hearing import Hearing
from bencium_gates.rules.integrity import integrity_rule

_RESTORE = "restore it; a newer receipt takes the place of an older one"
_SUPERSEDE = Fix("restore it, and supersede it", ours("decide", "<title>", "--supersedes", "<id>", "--why", "<why>"))


def _check(hearing: Hearing) -> Iterator[Finding]:
    change, policy = hearing.change, hearing.policy
    for path in change.altered:
        fate = "edited" if change.deltas[path][1] else "deleted"
        if is_receipt_file(path) and not (_says_the_same(path, *change.sides(path)) or _is_repaired(change, path)):
            # Damage opens no gate, so it is enough to undo it. Any other edit may have, for as long as it stood.
            cure = partial(_is_restored, change, path) if _is_damaged(change.new, path) else None
            yield Finding(RULE, "a receipt is edited or deleted", path, fate, fate, (_RESTORE,), cure, edited_in=change)
        elif is_record(path, policy) and _is_rewritten(change, policy, path):
            yield Finding(RULE, "an accepted decision is rewritten", path, fate, fate, (_SUPERSEDE,), edited_in=change)


def _is_damaged(tree: Tree, path: str) -> bool:
    return bool(kind_at(path)) and tree.has(path) and not any(of_any_kind(tree, [path]))


def _is_repaired(change: Change, path: str) -> bool:
    return _is_damaged(change.old, path) and any(of_any_kind(change.new, [path]))


def _is_restored(change: Change, path: str, later: Later) -> bool:
    return later.tree.entry(path) == change.old.entry(path)


def _says_the_same(path: str, old: bytes | None, new: bytes | None) -> bool:
    if old is None or new is None:
        return False
    if path.endswith(".sig"):
        return old.split() == new.split()
    try:
        return canonical(load_json(old)) == canonical(load_json(new))
    except BadFile:
        return False


def _is_rewritten(change: Change, policy: Policy, path: str) -> bool:
    before = change.tolerate(lambda: read_record(change.old, path))
    if before is None or not before.is_settled:
        return False
    homes = (f"{folder}/{path.rpartition('/')[2]}" for folder in policy.decision_dirs)
    home = next(filter(change.new.has, (path, *homes)), path)
    after = change.tolerate(lambda: read_record(change.new, home))
    # A record that could go back to being a draft could then be rewritten freely.
    if after is None or not after.is_settled:
        return True
    remaining = iter(after.lines)
    return not all(line in remaining for line in before.lines)


RULE = integrity_rule("integrity/record-rewritten", _check)
