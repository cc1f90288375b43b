"""A promise must not shrink to fit the code."""

from collections.abc import Iterator

from bencium_gates.core.finding import Finding
from bencium_gates.formats.acceptance import Row
from bencium_gates.rules.checklist import lost, matched
from bencium_gates.rules.integrity import integrity_rule

_REPAIR = "put the row back as it was; a new one can be added beside it"


def _removals(before: list[Row], after: list[Row]) -> Iterator[tuple[Row, Finding]]:
    keys = {row.key for row in after}
    # Moving a stray line out of a row's words is what `verify` asks for.
    mended = [row._replace(text=row.mended_text) for row in before]
    before = [new if old.key not in keys and new.key in keys else old for old, new in zip(before, mended, strict=True)]
    for row, is_kept in matched(before, after):
        if not is_kept:
            fate = "is removed or reworded"
            if (row.text, not row.deployed) in keys:
                fate = f"{'loses' if row.deployed else 'gains'} its [deployed] tag"
            yield row, Finding(RULE, f"an acceptance row {fate}", detail=row.text, subject=row.text, help=(_REPAIR,))


RULE = integrity_rule("integrity/row-removed", lambda hearing: lost(hearing, _removals))
