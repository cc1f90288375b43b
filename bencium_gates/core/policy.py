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
    reviews: bool | None = None
    free_patterns: Patterns = ()
    decision_patterns: Patterns = ()

    @property
    def heeds_reviews(self) -> bool:
        """A review is no signature, so whoever asks for those must say that reviews count too."""
        return not self.signed if self.reviews is None else self.reviews

    def asks_to_sign(self, kind: str) -> bool:
        """Any entry implies waivers and resumes, or an unsigned one would lift what the signatures guard."""
        return kind in self.signed or (kind in ("waiver", "resume") and bool(self.signed))
