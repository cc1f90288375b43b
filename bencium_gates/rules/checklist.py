"""The acceptance rows on the two sides of a change."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial

from bencium_gates.core.finding import Finding, Later
from bencium_gates.core.tree import Tree
from bencium_gates.formats.acceptance import Row, read_rows
from bencium_gates.rules.hearing import Hearing

Losses = Callable[[list[Row], list[Row]], Iterator[tuple[Row, Finding]]]  # what the new rows lack of the old


def rows_in(tree: Tree, hearing: Hearing) -> list[Row]:
    return hearing.change.tolerate(lambda: read_rows(tree, hearing.policy.acceptance_file)) or []


def matched(rows: list[Row], others: list[Row]) -> Iterator[tuple[Row, bool]]:
    """Each row, and whether one of the others stands for it. A row that is there twice needs two."""
    remaining = Counter(row.key for row in others)
    for row in rows:
        remaining[row.key] -= 1
        yield row, remaining[row.key] >= 0


def lost(hearing: Hearing, losses: Losses) -> Iterator[Finding]:
    """Each loss is cured once the row is back."""
    before = rows_in(hearing.change.old, hearing)

    def is_back(row: Row, later: Later) -> bool:
        then, now = [same for same in before if same.key == row.key], rows_in(later.tree, hearing)
        return all(is_kept for _, is_kept in matched(then, now)) and not any(without_proofs(then, now))

    for row, finding in losses(before, rows_in(hearing.change.new, hearing)):
        yield finding._replace(path=hearing.policy.acceptance_file, cure=partial(is_back, row))


def without_proofs(before: list[Row], after: list[Row]) -> Iterator[tuple[Row, list[str], list[str]]]:
    """The rows that stay but lose a proof: each with what it lost, and what it has now."""
    proofs: dict[tuple[str, bool], list[str]] = {}
    for row in after:
        proofs.setdefault(row.key, []).extend(row.proofs)
    for row, is_kept in matched(before, after):
        if is_kept and (gone := [proof for proof in row.proofs if proof not in proofs[row.key]]):
            yield row, gone, proofs[row.key]
