"""A deploy of this content. It has two entries in the ledger: one before anything runs, and one for how it ended."""

from typing import Any, Literal, NotRequired, TypedDict, TypeVar

from bencium_gates.receipts.content import ContentReceipt
from bencium_gates.receipts.edits import EditFacts
from bencium_gates.receipts.runs import RESULT_WORDS, Result, RunFacts

OVERRIDDEN, UNGATED = "OVERRIDDEN", "ungated"  # what `gate` says in place of a level


class HealthFacts(TypedDict):
    check: str
    tries: int
    passed: bool


class OriginFacts(TypedDict):
    """How content was made from a commit of the default branch, so that it is known after its own branch is gone."""

    base: str
    edits: list[EditFacts]


class ActFacts(TypedDict):
    """Of a command that acts on the live system, and of what checked it afterwards."""

    result: Result | Literal["STARTED"]
    stage: Literal["started", "command", "health", "smoke", "complete"]  # where it stopped
    environment: NotRequired[str]  # only what is older than the ledger lacks it
    start: NotRequired[str]  # the entry that this one ends
    interrupted: NotRequired[bool]
    run: NotRequired[RunFacts]
    health: NotRequired[HealthFacts]


class DeployFacts(ActFacts):
    gate: str
    target: NotRequired[str]
    url: NotRequired[str]
    override: NotRequired[str]
    verify: NotRequired[str]
    smoke: NotRequired[str]
    origin: NotRequired[OriginFacts]
    head: NotRequired[str]  # what was checked out; `commit` is the last that changed content
    limit: NotRequired[float]  # the seconds for which its start keeps other deploys out
    resume: NotRequired[str]  # that let it past a rollback
    offlineOver: NotRequired[str]  # made offline: the release that it took to be live, or nothing
    recorded: NotRequired[bool]  # someone else's job made it
    ungated: NotRequired[list[str]]  # why the gate was shut


Acted = TypeVar("Acted", bound=ActFacts)


class Act(ContentReceipt[Acted]):
    is_ordered_by_time = False

    @property
    def id(self) -> str:
        """The same for its start and its end."""
        return str(self.facts.get("start", self.path))

    @property
    def has_ended(self) -> bool:
        return self.facts["stage"] != "started"

    @property
    def took_effect(self) -> bool:
        """Whether its command is known to have passed."""
        return self.facts["stage"] not in ("started", "command")

    @property
    def is_before_ledger(self) -> bool:
        return "environment" not in self.facts


class Deploy(Act[DeployFacts]):
    kind = "deploy"

    @property
    def was_offline(self) -> bool:
        return "offlineOver" in self.facts

    def replaced(self, earlier: "Deploy") -> bool:
        """Of one that was made offline, and so may really be older than what comes before it in the ledger."""
        return self.has_ended and self.was_offline and (earlier.was_offline or earlier.id == self.facts["offlineOver"])


def verdict_on(entry: Act[Any], went_well: bool) -> str:
    """What went round the gate never reads as passed."""
    if not entry.has_ended:
        return "started"
    gate = entry.facts.get("gate")
    if not went_well:
        return RESULT_WORDS["FAILED" if entry.passed else entry.facts["result"]]
    return str(gate) if gate in (OVERRIDDEN, UNGATED) else "passed"


KIND = Deploy
