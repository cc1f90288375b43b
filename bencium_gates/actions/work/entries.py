"""Makes the ledger's entries for one environment."""

from collections.abc import Mapping
from typing import Any, NamedTuple, TypeVar

from bencium_gates.actions.work.keeper import Keeper
from bencium_gates.actions.work.recording import Recorder, files_of
from bencium_gates.core.errors import GateError
from bencium_gates.receipts.ledger import index_of
from bencium_gates.receipts.receipt import Receipt

R = TypeVar("R", bound=Receipt[Any])


class Entries(NamedTuple):
    recorder: Recorder
    keeper: Keeper
    environment: str

    def claim(self, kind: type[R], digest: str, facts: Mapping[str, object]) -> R | None:
        """A start, if nothing has arrived since the ledger was read. It can only shut the gate, so it is not signed."""
        draft = self.recorder.unsigned(kind, "content", digest, {**facts, "environment": self.environment})
        return draft if self.keeper.claim(files_of(draft), {index_of(self.environment): [draft.path]}) else None

    def begin(self, kind: type[R], digest: str, facts: Mapping[str, object]) -> R:
        """A start that waits for nobody."""
        return self.add(self.recorder.unsigned(kind, "content", digest, {**facts, "environment": self.environment}))

    def witness(self, kind: type[R], digest: str, facts: Mapping[str, object]) -> R:
        receipt = self.recorder.witnessed(kind, digest, {**facts, "environment": self.environment})
        try:
            return self.add(receipt)
        except GateError:
            if self.keeper.push_past_queue(files_of(receipt), {index_of(self.environment): [receipt.path]}):
                return receipt
            raise

    def add(self, receipt: R) -> R:
        """It stays queued until the keeper syncs."""
        self.keeper.queue(files_of(receipt), {index_of(self.environment): [receipt.path]})
        return receipt
