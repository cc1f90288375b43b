"""An agent asks for a person's yes, and goes on meanwhile. It is no yes itself, so it needs no signature."""

from typing import Any, NotRequired, TypedDict

from bencium_gates.core.finding import Finding
from bencium_gates.formats.changing_tests import lets_change
from bencium_gates.formats.patterns import compile_patterns, matches
from bencium_gates.receipts.edits import EditFacts
from bencium_gates.receipts.permission import Permission


class AskedFacts(TypedDict):
    rule: str
    path: str
    subject: str
    headline: str
    detail: str
    tests: list[str]
    replayed: NotRequired[str]  # if only a replay can see it: git's id of the file, or nothing if that is gone


class RequestFacts(TypedDict):
    reason: str
    findings: list[AskedFacts]
    edits: list[EditFacts]
    plan: NotRequired[str]  # a draft, whose digest is then the subject
    files: NotRequired[list[str]]
    testsThatChange: NotRequired[list[dict[str, str]]]


class Request(Permission[RequestFacts]):
    kind = "request"

    @classmethod
    def precompute(cls, facts: RequestFacts) -> dict[str, Any]:
        return {"patterns": compile_patterns(facts.get("files", []))}

    def names(self, finding: Finding) -> bool:
        return any((one["rule"], one["path"], one["subject"]) == finding.key for one in self.facts["findings"])

    def lists(self, path: str) -> bool:
        return bool(matches(self.parsed["patterns"], path))

    def plans_for(self, finding: Finding) -> bool:
        """Whether an approval of its draft plan would lift the finding."""
        if finding.rule.approval_lifts:
            return self.lists(finding.path)
        tests = (entry["test"] for entry in self.facts.get("testsThatChange", ()))
        return bool(finding.rule.plan_lifts) and lets_change(tests, finding.path, finding.tests)


KIND = Request
