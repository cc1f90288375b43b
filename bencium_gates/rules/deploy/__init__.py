"""Content ships only on a passing, complete and trusted verify receipt. These rules judge a Candidate."""

from collections.abc import Callable, Iterable

from bencium_gates.core.finding import Finding, Rule
from bencium_gates.core.fix import run
from bencium_gates.rules.deploy.candidate import Candidate

VERIFY = run("verify", "--commit")


def deploy_rule(rule_id: str, check: Callable[[Candidate], Iterable[Finding]]) -> Rule:
    return Rule(rule_id, check, can_be_disabled=False)
