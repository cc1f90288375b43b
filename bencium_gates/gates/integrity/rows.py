"""Acceptance rows that went, and proofs that changed."""

from __future__ import annotations

from collections import Counter
from functools import partial

from bencium_gates.gates.integrity import lowered
from bencium_gates.harness.acceptance import Row, read_rows
from bencium_gates.model import Change, Finding, Later


def findings(change: Change, path: str) -> list[Finding]:
    before = change.tolerate(lambda: read_rows(change.old, path)) or []
    after = change.tolerate(lambda: read_rows(change.new, path)) or []
    found = []
    for row, finding in _losses(path, before, after):
        finding.cured = partial(_is_back, change, path, [same for same in before if same.key == row.key])
        found.append(finding)
    return found


def _losses(path: str, before: list[Row], after: list[Row]) -> list[tuple[Row, Finding]]:
    remaining = Counter(row.key for row in after)
    proofs: dict[tuple[str, bool], list[str]] = {}
    for row in after:
        proofs.setdefault(row.key, []).extend(row.proofs)
    losses = []
    for row in before:
        remaining[row.key] -= 1
        if remaining[row.key] < 0:
            retagged = (row.text, not row.deployed) in proofs
            fate = (
                f"{'loses' if row.deployed else 'gains'} its [deployed] tag" if retagged else "is removed or reworded"
            )
            repair = "put the row back as it was; a new one can be added beside it"
            losses.append((row, lowered("row-removed", f"an acceptance row {fate}", path, row.text, row.text, repair)))
        elif lost := [proof for proof in row.proofs if proof not in proofs[row.key]]:
            fact, subject = f"{row.text} (was {'; '.join(lost)})", f"{row.text} -> {'; '.join(proofs[row.key])}"
            headline, repair = "a row's proof is changed or removed", "keep the proof; another can be added below it"
            losses.append((row, lowered("check-weakened", headline, path, fact, subject, repair)))
    return losses


def _is_back(change: Change, path: str, rows: list[Row], later: Later) -> bool:
    return not _losses(path, rows, change.tolerate(lambda: read_rows(later.tree, path)) or [])
