"""A person's yes to the text of a plan, or to a small change that has none."""

from functools import cached_property
from typing import Any, NotRequired, TypedDict

from bencium_gates.core.finding import Finding
from bencium_gates.core.policy import Policy
from bencium_gates.formats.patterns import compile_patterns, matches
from bencium_gates.receipts.edits import EditFacts
from bencium_gates.receipts.permission import Permission


class ApprovalFacts(TypedDict):
    plan: str  # empty for a small change
    title: str
    files: list[str]
    alreadyChanged: list[str]
    edits: NotRequired[list[EditFacts]]  # of those files
    lines: NotRequired[int]  # the size of a small change
    testsThatChange: NotRequired[list[dict[str, str]]]  # each with `test` and `why`


class Approval(Permission[ApprovalFacts]):
    kind = "approval"

    @classmethod
    def precompute(cls, facts: ApprovalFacts) -> dict[str, Any]:
        return {"patterns": compile_patterns(facts["files"])}

    @property
    def changing_tests(self) -> list[str]:
        return [entry["test"] for entry in self.facts.get("testsThatChange", ())]

    @property
    def summary(self) -> str:
        return f"approved by {self.by}{' (relayed)' * self.is_relayed}: {self.path}"

    def doubt_under(self, policy: Policy) -> str | None:
        if self.facts.get("lines", 0) > policy.small:
            return f"it has no plan, and changes more than the {policy.small} lines of `plan.small`"
        return super().doubt_under(policy)

    def names(self, finding: Finding) -> bool:
        return finding.rule.approval_lifts and finding.path in self._already_changed

    @cached_property
    def _already_changed(self) -> set[str]:
        return set(self.facts["alreadyChanged"])

    def lists(self, path: str) -> bool:
        return bool(matches(self.parsed["patterns"], path))


KIND = Approval
