"""What gates.yaml says, with defaults for what it leaves out."""

from collections.abc import Sequence
from typing import NamedTuple

Patterns = Sequence[tuple[str, bool]]  # compiled: a regular expression, and whether a match includes or excludes


class Policy(NamedTuple):
    exists: bool = False
    plan_required: bool = False
    free: Sequence[str] = ()
    small: int = 30
    decision_dirs: Sequence[str] = (".harness/archive",)
    decision_paths: Sequence[str] = ()
    acceptance_file: str = "ACCEPTANCE.md"
    require_receipt: bool = False
    relayed: Sequence[str] = ("approval",)
    signed: Sequence[str] = ()
    disable: Sequence[str] = ()
    since: str | None = None
    free_patterns: Patterns = ()
    decision_patterns: Patterns = ()

    def asks_to_sign(self, kind: str) -> bool:
        """Any entry implies waivers, or an unsigned waiver would lift what the signatures guard."""
        return kind in self.signed or (kind == "waiver" and bool(self.signed))
