"""The newest verify of this content failed, or skipped a row."""

from collections.abc import Iterator

from bencium_gates.core.finding import Finding
from bencium_gates.rules.deploy import VERIFY, deploy_rule
from bencium_gates.rules.deploy.candidate import Candidate


def _check(candidate: Candidate) -> Iterator[Finding]:
    if receipt := candidate.failed:
        facts = receipt.facts
        unmet = [check["name"] for check in facts["checks"] if check["status"] != "pass"]
        unmet += [row["text"] for row in facts["rows"] if row["status"] != "pass"]
        detail = "; ".join([*facts.get("problems", ()), *unmet][:5])
        outcome = "failed" if facts["result"] == "FAILED" else "was only partial"
        yield Finding(RULE, f"the newest verify of this content {outcome}", receipt.path, detail, help=(VERIFY,))


RULE = deploy_rule("deploy/failed", _check)
