"""A person's word: given at a terminal, or relayed by an agent where the policy allows that."""

import click

from bencium_gates.cli.terminal import at_terminal
from bencium_gates.core.errors import GateError, Refusal
from bencium_gates.core.policy import Policy
from bencium_gates.formats.text import tidy

AT_A_TERMINAL = {"relayed": False, "how": "terminal"}


def consent(policy: Policy, kind: str, question: str, by: str | None) -> dict[str, object]:
    """The facts that a receipt keeps about who agreed, and how."""
    name = {"by": tidy(by)} if by and by.strip() else {}
    if at_terminal():
        if not click.confirm(question, err=True):
            raise Refusal(f"no {kind} was given, and nothing was written")
        return {**name, **AT_A_TERMINAL}
    if kind not in policy.relayed:
        problem = f"this {kind} needs a person at a terminal: the policy's `relayed` does not list it"
        raise Refusal(problem, "stop, and ask them to run this command themselves")
    if not name:
        way_out = "stop and ask a person. Only once they agree, run this command again with --by <their name>"
        raise GateError(f"there is no terminal to ask for this {kind}", way_out)
    return {**name, "relayed": True, "how": "relayed"}
