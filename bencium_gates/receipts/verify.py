"""The checks and the local rows were judged, for exactly this content."""

from collections import Counter
from typing import Literal, NotRequired, TypedDict

from bencium_gates.receipts.content import ContentReceipt
from bencium_gates.receipts.runs import Result, RunFacts

Method = Literal["run", "attested", "carried", "none"]


class CheckFacts(RunFacts):
    name: str
    status: str
    reason: NotRequired[str]
    junit: NotRequired[str]
    tests: NotRequired[dict[str, int]]


class RowFacts(TypedDict):
    text: str
    status: str
    method: Method
    proofs: list[str]
    reason: NotRequired[str]
    runs: NotRequired[list[RunFacts]]
    evidence: NotRequired[str]
    coversSha256: NotRequired[str]
    carriedFrom: NotRequired[str]
    review: NotRequired[dict[str, str]]


# The commits whose tests were put back, the changed files that were replayed those that were excused, and the findings
# that only a request let through.
ReplayFacts = TypedDict(
    "ReplayFacts",
    {
        "from": list[str],
        "files": list[str],
        "tests": dict[str, int],
        "accepted": dict[str, str],
        "requested": NotRequired[list[str]],
    },
)


class VerifyFacts(TypedDict):
    result: Result
    configuration: list[object]
    checks: list[CheckFacts]
    rows: list[RowFacts]
    problems: NotRequired[list[str]]
    passedTests: NotRequired[list[str]]
    warnedTests: NotRequired[list[str]]
    failedTests: NotRequired[list[str]]
    reviewer: NotRequired[RunFacts]
    replay: NotRequired[ReplayFacts]
    unattended: NotRequired[bool]
    follows: NotRequired[list[str]]  # the failures of this content that it knew of
    environment: NotRequired[str]


def tally(facts: VerifyFacts) -> dict[str, int]:
    """How much was run, and how much only attested."""
    methods = Counter(row["method"] for row in facts["rows"])
    return {"checks": len(facts["checks"]), "run": methods["run"], "attested": methods["attested"] + methods["carried"]}


def tests_reported(facts: VerifyFacts) -> dict[str, int]:
    """By status, over all checks that have a report."""
    return dict(sum((Counter(check.get("tests", {})) for check in facts["checks"]), Counter[str]()))


class Verify(ContentReceipt[VerifyFacts]):
    kind = "verify"
    schema = "verify"
    predicate_type = "https://in-toto.io/attestation/test-result/v0.1"

    @property
    def requested(self) -> list[str]:
        """What it let through without a yes. Such a pass proves nothing to a deploy or to a later replay."""
        return self.facts["replay"].get("requested", []) if "replay" in self.facts else []

    def follows(self, failure: "Verify") -> bool:
        """Only one that lists nothing must go by two machines' clocks."""
        return failure.path in self.facts["follows"] if "follows" in self.facts else self.time > failure.time

    def row_verdict(self, text: str) -> bool | None:
        """Whether it passes the row, or None if it does not speak of it."""
        statuses = {row["status"] for row in self.facts["rows"] if row["text"] == text}
        return statuses == {"pass"} if statuses else None


KIND = Verify
