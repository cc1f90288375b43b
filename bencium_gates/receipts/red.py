"""A plan's test was seen failing."""

from typing import NotRequired, TypedDict

from bencium_gates.receipts.receipt import Receipt
from bencium_gates.receipts.runs import RunFacts


class RedFacts(TypedDict):
    plan: str
    run: RunFacts
    tests: dict[str, str]  # path: the SHA-256 of its tests
    helpers: NotRequired[dict[str, str]]  # the same, for what they may use and was there already


class Red(Receipt[RedFacts]):
    kind = "red"


KIND = Red
