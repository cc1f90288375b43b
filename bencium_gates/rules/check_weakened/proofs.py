"""A row's Verify:, Test: and Covers: lines."""

from collections.abc import Iterator

from bencium_gates.core.finding import Finding
from bencium_gates.formats.acceptance import Row
from bencium_gates.rules.check_weakened import check_weakened
from bencium_gates.rules.checklist import lost, without_proofs

_REPAIR = ("keep the proof; another can be added below it",)


def _changes(before: list[Row], after: list[Row]) -> Iterator[tuple[Row, Finding]]:
    for row, gone, now in without_proofs(before, after):
        fact, subject = f"{row.text} (was {'; '.join(gone)})", f"{row.text} -> {'; '.join(now)}"
        yield row, Finding(RULE, "a row's proof is changed or removed", detail=fact, subject=subject, help=_REPAIR)


RULE = check_weakened(lambda hearing: lost(hearing, _changes))
