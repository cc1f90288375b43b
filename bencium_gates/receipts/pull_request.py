"""A pull request and the reviews that count, as the forge told of them. In the ledger, it spares others the asking."""

from typing import NotRequired, TypedDict

from bencium_gates.receipts.receipt import Receipt


class ReviewFacts(TypedDict):
    by: str
    time: str
    waive: NotRequired[str]  # the reason on its `Waive:` line


class PullFacts(TypedDict):
    number: int
    title: str
    url: str
    author: str
    base: str  # the target's commit
    head: str
    fork: bool
    reviews: list[ReviewFacts]
    commits: list[str]  # the steps of the default branch that it became, oldest first


class PullRequest(Receipt[PullFacts]):
    kind = "pull-request"
    is_ordered_by_time = False


def waiver_in(pull: PullFacts) -> ReviewFacts | None:
    return next((review for review in pull["reviews"] if "waive" in review), None)


KIND = PullRequest
