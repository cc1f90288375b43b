"""A person's yes to the text of a plan."""

from typing import Any, TypedDict

from bencium_gates.formats.patterns import compile_patterns, matches
from bencium_gates.receipts.receipt import Receipt


class ApprovalFacts(TypedDict):
    plan: str
    title: str
    files: list[str]
    alreadyChanged: list[str]


class Approval(Receipt[ApprovalFacts]):
    kind = "approval"

    @classmethod
    def precompute(cls, facts: ApprovalFacts) -> dict[str, Any]:
        return {"patterns": compile_patterns(facts["files"])}

    def lists(self, path: str) -> bool:
        return bool(matches(self.parsed["patterns"], path))


KIND = Approval
