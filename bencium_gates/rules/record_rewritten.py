"""Receipts and accepted decisions are only ever added to."""

from collections.abc import Iterator

from bencium_gates.core.change import Change
from bencium_gates.core.errors import BadFile
from bencium_gates.core.finding import Finding
from bencium_gates.core.fix import Fix, ours
from bencium_gates.core.policy import Policy
from bencium_gates.formats.decisions import is_record, read_record
from bencium_gates.formats.json_file import canonical, load_json
from bencium_gates.formats.paths import is_receipt_file
from bencium_gates.rules.hearing import Hearing
from bencium_gates.rules.integrity import integrity_rule

_RESTORE = "restore it; a newer receipt takes the place of an older one"
_SUPERSEDE = Fix("restore it, and supersede it", ours("decide", "<title>", "--supersedes", "<id>", "--why", "<why>"))


def _check(hearing: Hearing) -> Iterator[Finding]:
    change, policy = hearing.change, hearing.policy
    for path in change.altered:
        fate = "edited" if change.deltas[path][1] else "deleted"
        if is_receipt_file(path) and not _is_reformatted(change, path):
            yield Finding(RULE, "a receipt is edited or deleted", path, fate, fate, (_RESTORE,))
        elif is_record(path, policy) and _is_rewritten(change, policy, path):
            yield Finding(RULE, "an accepted decision is rewritten", path, fate, fate, (_SUPERSEDE,))


def _is_reformatted(change: Change, path: str) -> bool:
    old, new = change.sides(path)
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
