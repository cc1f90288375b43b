"""A person says that this content is fit to go out, whatever the ledger held against it."""

from typing import NotRequired, TypedDict

from bencium_gates.core.policy import Policy
from bencium_gates.receipts.deploy import OriginFacts
from bencium_gates.receipts.receipt import Receipt
from bencium_gates.receipts.waiver import Waiver


class ResumeFacts(TypedDict):
    environment: str
    reason: str
    clears: list[str]  # the rollback, the live release and any unfinished deploy, as they stood
    without: list[str]  # releases that were rolled back, and that this content does not have
    origin: NotRequired[OriginFacts]


class Resume(Receipt[ResumeFacts]):
    kind = "resume"
    is_ordered_by_time = False

    def doubt_under(self, policy: Policy) -> str | None:
        if self.is_relayed and Waiver.kind not in policy.relayed:
            return "it was relayed, and the policy's `relayed` does not list waiver"
        return None


KIND = Resume
