"""Running the commands again refutes a receipt written by hand."""

from collections.abc import Iterator

from bencium_gates.core.finding import Finding
from bencium_gates.core.fix import Fix, ours
from bencium_gates.rules.deploy import VERIFY, deploy_rule
from bencium_gates.rules.deploy.candidate import Candidate

_HELP = Fix("see it fail", ours("verify", "--dry-run")), VERIFY._replace(why="fix it, then")


def _check(candidate: Candidate) -> Iterator[Finding]:
    for failure in candidate.rerun_failures:
        yield Finding(RULE, "the receipt says passed, but running again failed", detail=failure, help=_HELP)


RULE = deploy_rule("deploy/rerun-failed", _check)
