"""What we ask of a service that hosts pull requests."""

from bencium_gates.core.errors import GateError
from bencium_gates.receipts.pull_request import PullFacts


class NoAnswer(GateError):
    """The forge did not say, or not all of it. Nothing is then taken to be so."""


class Forge:
    notes: list[str]  # why an approval did not count

    def pull_request(self, number: int, head: str | None = None) -> PullFacts:
        """With the reviews that count for `head`, or else for its present one."""
        raise NotImplementedError

    def merged_with(self, commit: str, branch: str) -> int | None:
        """The pull request that brought a commit to a branch."""
        raise NotImplementedError

    def comment(self, number: int, text: str, is_news: bool) -> None:
        """Keep our one comment up to date. Without news, none is started."""
        raise NotImplementedError

    def run_again(self, workflow: str, head: str) -> str | None:
        """Have the last run of a workflow for this head start over, and give its address."""
        raise NotImplementedError
