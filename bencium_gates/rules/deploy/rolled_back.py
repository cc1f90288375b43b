"""This content was rolled back."""

from collections.abc import Iterator

from bencium_gates.core.finding import Finding
from bencium_gates.rules.deploy import VERIFY, deploy_rule
from bencium_gates.rules.deploy.candidate import Candidate


def _check(candidate: Candidate) -> Iterator[Finding]:
    if rollback := candidate.rollback:
        headline = "this content was rolled back, and no person has verified it since"
        fix = VERIFY._replace(why="fix the fault, or if the content was not to blame")
        yield Finding(RULE, headline, rollback.path, rollback.facts["reason"], help=(fix,))


RULE = deploy_rule("deploy/rolled-back", _check)
