"""A plan is finished, and its approval covers nothing more."""

from typing import NotRequired, TypedDict

from bencium_gates.core.policy import Policy
from bencium_gates.core.tree import Tree
from bencium_gates.receipts.approval import Approval
from bencium_gates.receipts.receipt import Receipt
from bencium_gates.receipts.runs import RunFacts


class DoneFacts(TypedDict):
    plan: str
    title: str
    archived: str
    keptStubs: NotRequired[list[str]]
    red: NotRequired[str]
    refactor: NotRequired[bool]  # no test changed, so none was seen failing
    run: NotRequired[RunFacts]


class Done(Receipt[DoneFacts]):
    kind = "done"

    @classmethod
    def closes(cls, tree: Tree, plan_digest: str) -> bool:
        """By name alone: even a damaged or unsigned one closes its plan."""
        return bool(cls.paths(tree, plan_digest))

    def holds_shut(self, tree: Tree, policy: Policy) -> bool:
        return bool(Approval.paths(tree, self.digest))


KIND = Done
