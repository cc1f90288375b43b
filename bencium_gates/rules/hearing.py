"""A change, and all that the rules may know about it."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

from bencium_gates.core.change import Change, Sides
from bencium_gates.formats.config import Config, read_config
from bencium_gates.formats.messages import citations
from bencium_gates.formats.state import CLOSED_PHASES
from bencium_gates.receipts.receipt import Receipt
from bencium_gates.receipts.trust import Trust

T = TypeVar("T")


class LocalState(NamedTuple):
    """What only a hook knows: the phase of its work tree, and the plan that is being worked on there."""

    phase: str | None = None
    plan: str | None = None


class Hearing:
    def __init__(self, change: Change, trust: Trust, local: LocalState | None = None) -> None:
        self.change, self.trust, self.policy, self.local = change, trust, trust.policy, local
        self.unreadable: dict[str, str] = {}  # files that a rule wanted, and why it could not have them
        self._shared: dict[object, Any] = {}

    def once(self, work_out: Callable[["Hearing"], T]) -> T:
        """For what several rules need."""
        if work_out not in self._shared:
            self._shared[work_out] = work_out(self)
        result: T = self._shared[work_out]
        return result

    def counts(self, receipt: Receipt[Any]) -> bool:
        """A note says why one does not."""
        doubt = self.trust.doubt(receipt)
        if doubt:
            self.change.notes.append(f"{receipt.path} does not count: {doubt}")
        return doubt is None

    def files(self, wanted: Callable[[str], object]) -> dict[str, Sides]:
        """One that is too large is left out, rather than taken for emptied."""
        change = self.change
        found = {path: change.sides(path) for path in change.deltas if wanted(path)}
        self.unreadable |= {path: cause for path, cause in change.oversized.items() if path in found}
        return {path: sides for path, sides in found.items() if path not in change.oversized}

    def is_among_decisions(self, path: str) -> bool:
        return path.rpartition("/")[0] in self.policy.decision_dirs

    @property
    def is_planning(self) -> bool:
        return self.local is not None and self.local.phase in CLOSED_PHASES

    @cached_property
    def config(self) -> Config:
        """The old side's, like the policy."""
        return self.change.tolerate(lambda: read_config(self.change.old)) or Config()

    @property
    def citations(self) -> list[str]:
        return list(dict.fromkeys(citation for message in self.change.messages for citation in citations(message)))
