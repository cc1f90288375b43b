"""This content was taken out of service. It counts signed or not, as it can only shut the gate."""

from typing import NotRequired

from bencium_gates.receipts.content import ContentReceipt
from bencium_gates.receipts.deploy import ActFacts


class RollbackFacts(ActFacts):
    reason: str
    deploy: NotRequired[str]


class Rollback(ContentReceipt[RollbackFacts]):
    kind = "rollback"

    @property
    def objects(self) -> bool:
        return True


KIND = Rollback
