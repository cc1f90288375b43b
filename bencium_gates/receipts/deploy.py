"""The deploy command was started for this content."""

from typing import Literal, NotRequired, TypedDict

from bencium_gates.receipts.content import ContentReceipt
from bencium_gates.receipts.runs import Result, RunFacts


class HealthFacts(TypedDict):
    check: str
    tries: int
    passed: bool


class ActFacts(TypedDict):
    """Of a command that acts on the live system, and of what checked it afterwards."""

    result: Result
    stage: Literal["command", "health", "smoke", "complete"]  # where it stopped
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


class Deploy(ContentReceipt[DeployFacts]):
    kind = "deploy"


KIND = Deploy
