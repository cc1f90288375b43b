"""This content was taken out of service. It counts signed or not, as it can only shut the gate."""

from typing import NotRequired

from bencium_gates.receipts.deploy import Act, ActFacts


class RollbackFacts(ActFacts):
    reason: str
    deploy: NotRequired[str]
    overrides: NotRequired[list[str]]  # of this content, which it ends


class Rollback(Act[RollbackFacts]):
    kind = "rollback"

    @property
    def objects(self) -> bool:
        return True


KIND = Rollback
