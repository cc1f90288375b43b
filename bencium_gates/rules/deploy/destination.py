"""An environment that content is about to go to, and what its ledger holds against that."""

from collections.abc import Callable
from typing import Any, NamedTuple

from bencium_gates.core.fix import Fix, ours
from bencium_gates.formats.environments import Environment, for_environment
from bencium_gates.receipts.deploy import Deploy
from bencium_gates.receipts.receipt import Receipt
from bencium_gates.receipts.standing import Standing
from bencium_gates.rules.deploy.candidate import Candidate


class Destination(NamedTuple):
    candidate: Candidate
    environment: Environment
    standing: Standing
    earlier: Standing | None  # of the environment that it comes after
    contains: Callable[[Receipt[Any]], bool]  # whether the candidate has all of an entry's content
    brings_back: Callable[[Receipt[Any], Receipt[Any]], bool]  # any of the first's content that the second lacks
    seconds_left: Callable[[Deploy], float]  # of an unfinished deploy's time limit

    def is_resumed(self, deploy: Deploy) -> bool:
        return any(map(self.contains, self.standing.resumes_of(deploy)))

    def resume(self, why: str) -> Fix:
        return Fix(why, ours("resume", "<why>", *for_environment(self.environment.name)))


def described(entry: Receipt[Any]) -> str:
    return f"{(entry.commit or entry.digest)[:12]}, by {entry.by} at {entry.time[:16].replace('T', ' ')} UTC"
