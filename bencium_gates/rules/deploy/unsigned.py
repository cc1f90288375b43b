"""The policy wants a signature, and no trusted key gave one."""

from collections.abc import Iterator

from bencium_gates.core.finding import Finding
from bencium_gates.core.fix import run
from bencium_gates.rules.deploy import deploy_rule
from bencium_gates.rules.deploy.candidate import Candidate


def _check(candidate: Candidate) -> Iterator[Finding]:
    if receipt := candidate.doubted:
        doubt, fix = candidate.trust.doubt(receipt) or "", run("verify", "--commit", "--key", "<private key>")
        yield Finding(RULE, "the verify receipt is not signed by a trusted key", receipt.path, doubt, help=(fix,))


RULE = deploy_rule("deploy/unsigned", _check)
