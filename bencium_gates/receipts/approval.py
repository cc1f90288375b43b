"""A person's yes to the text of a plan."""

from typing import Any, NotRequired, TypedDict

from bencium_gates.formats.patterns import compile_patterns, matches
from bencium_gates.receipts.receipt import Receipt


class ApprovalFacts(TypedDict):
    plan: str
    title: str
    files: list[str]
    alreadyChanged: list[str]
    testsThatChange: NotRequired[list[dict[str, str]]]  # each with `test` and `why`


class Approval(Receipt[ApprovalFacts]):
    kind = "approval"

    @classmethod
    def precompute(cls, facts: ApprovalFacts) -> dict[str, Any]:
        return {"patterns": compile_patterns(facts["files"])}

    @property
    def changing_tests(self) -> list[str]:
        return [entry["test"] for entry in self.facts.get("testsThatChange", ())]

    def lists(self, path: str) -> bool:
        return bool(matches(self.parsed["patterns"], path))


KIND = Approval
