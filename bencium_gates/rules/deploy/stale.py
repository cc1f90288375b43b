"""The receipts are for other content."""

from collections.abc import Iterator

from bencium_gates.core.finding import Finding
from bencium_gates.core.text import first_few
from bencium_gates.receipts.verify import Verify
from bencium_gates.rules.deploy import VERIFY, deploy_rule
from bencium_gates.rules.deploy.candidate import Candidate


def _check(candidate: Candidate) -> Iterator[Finding]:
    for newest in Verify.paths(candidate.tree)[:1] if candidate.is_unverified else ():
        changed = candidate.changed_since(newest)
        detail = f"changed since: {first_few(changed, 8)}" if changed else "it is for other content"
        yield Finding(RULE, "the content has changed since it was last verified", newest, detail, help=(VERIFY,))


RULE = deploy_rule("deploy/stale", _check)
