"""integrity/record-rewritten: receipts and accepted decisions are only ever added to."""

from __future__ import annotations

from bencium_gates.gates.integrity import lowered
from bencium_gates.harness.decisions import is_record, read_record
from bencium_gates.harness.json_file import load_json
from bencium_gates.harness.paths import is_receipt_file
from bencium_gates.harness.receipts import canonical
from bencium_gates.model import BadFile, Change, Finding, Policy


def findings(change: Change, policy: Policy, altered: list[str]) -> list[Finding]:
    found = []
    for path in altered:
        fate = "edited" if change.deltas[path][1] else "deleted"
        if is_receipt_file(path) and not _is_reformatted(change, path):
            repair = "restore it; a newer receipt takes the place of an older one"
            found.append(lowered("record-rewritten", "a receipt is edited or deleted", path, fate, fate, repair))
        elif is_record(path, policy) and _is_rewritten(change, policy, path):
            repair = 'restore it, and supersede it: bencium-gates decide "<title>" --supersedes <id> --why "<why>"'
            found.append(lowered("record-rewritten", "an accepted decision is rewritten", path, fate, fate, repair))
    return found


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
    home = path if change.new.entry(path) else next(filter(change.new.entry, homes), path)
    after = change.tolerate(lambda: read_record(change.new, home))
    remaining = iter(after.lines if after else ())
    # A record that could go back to being a draft could then be rewritten freely.
    return after is None or not after.is_settled or not all(line in remaining for line in before.lines)
