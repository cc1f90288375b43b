"""What the rules against lowering the bar share: undo the change, or have a person accept it."""

from collections.abc import Callable, Iterable
from typing import Any

from bencium_gates.core.finding import Finding, Occasion, Rule
from bencium_gates.core.fix import Fix, Help


def integrity_rule(rule_id: str, check: Callable[[Any], Iterable[Finding]]) -> Rule:
    return Rule(rule_id, check, _advise, revert="whole", guards_bar=True)


def _advise(finding: Finding, occasion: Occasion) -> Help:
    if occasion.is_step and finding.cure is None:
        return (Fix("git revert it if it was a mistake; either way, a person must acknowledge it", occasion.waive),)
    return (*finding.help, Fix("or, if a person agrees that this is right, record that", occasion.waive))
