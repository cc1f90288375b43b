"""Content ships only on a trusted verify receipt, and if the ledger allows. Rules judge a Candidate or Destination."""

from collections.abc import Callable, Iterable
from typing import Any

from bencium_gates.core.finding import Finding, Rule
from bencium_gates.core.fix import run

VERIFY = run("verify", "--commit")


def deploy_rule(rule_id: str, check: Callable[[Any], Iterable[Finding]]) -> Rule:
    return Rule(rule_id, check, can_be_disabled=False)
