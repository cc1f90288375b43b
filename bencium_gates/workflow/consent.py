"""A person's word: given at a terminal, or relayed by an agent where the policy allows that."""

from __future__ import annotations

import sys
from typing import Any

import click

from bencium_gates.harness.text import tidy
from bencium_gates.model import GateError, Policy, Refusal


def at_terminal() -> bool:
    return sys.stdin is not None and sys.stdin.isatty()


def consent(policy: Policy, kind: str, question: str, by: str | None) -> dict[str, Any]:
    """The facts that a receipt keeps about who agreed, and how."""
    name = {"by": tidy(by)} if by and by.strip() else {}
    if at_terminal():
        if not click.confirm(question, err=True):
            raise Refusal(f"no {kind} was given, and nothing was written")
        return {**name, "relayed": False}
    if kind not in policy.relayed:
        problem = f"a {kind} needs a person at a terminal: the policy's `relayed` does not list it"
        raise Refusal(problem.replace("a approval", "an approval"), "stop, and ask them to run this command themselves")
    if not name:
        way_out = "stop and ask a person. Only once they agree, run this command again with --by <their name>"
        raise GateError(f"there is no terminal to ask for this {kind}", way_out)
    return {**name, "relayed": True}
