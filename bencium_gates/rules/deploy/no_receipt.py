"""Nothing was verified, or the receipt is not committed."""

from collections.abc import Iterator

from bencium_gates.core.finding import Finding
from bencium_gates.receipts.verify import Verify
from bencium_gates.rules.deploy import VERIFY, deploy_rule
from bencium_gates.rules.deploy.candidate import Candidate


def _check(candidate: Candidate) -> Iterator[Finding]:
    if candidate.is_unverified and not Verify.paths(candidate.tree):
        yield Finding(RULE, "no verify receipt is committed", detail=f"content {candidate.digest[:16]}", help=(VERIFY,))


RULE = deploy_rule("deploy/no-receipt", _check)
