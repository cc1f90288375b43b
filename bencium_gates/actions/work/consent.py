"""A person's word: given at a terminal or at an agent's prompt, or relayed by an agent where the policy allows that."""

import os
from collections.abc import Mapping

import click

from bencium_gates.actions.work import tickets
from bencium_gates.cli.audience import REQUEST
from bencium_gates.cli.terminal import at_terminal
from bencium_gates.core.errors import GateError, Refusal
from bencium_gates.core.fix import Help
from bencium_gates.core.policy import Policy
from bencium_gates.formats.json_file import canonical
from bencium_gates.formats.text import sha256, tidy
from bencium_gates.git.process import git

AT_A_TERMINAL = {"relayed": False, "how": "terminal"}
REHEARSAL = object()  # as click's `obj`: the guard is running the verb, to learn what it would ask


class Unanswered(Exception):
    """Ends a rehearsal at the question."""

    def __init__(self, policy: Policy, kind: str, text: str, about: Mapping[str, object]) -> None:
        self.kind, self.text, self.seal, self.otherwise = kind, text, _seal(about), _without_a_person()
        self.may_be_relayed = kind in policy.relayed
        # A relayed approval counts, but lets no test be removed or weakened.
        is_relay_enough = self.may_be_relayed and not about.get("testsThatChange")
        self.is_for_a_prompt = bool(about) and not is_relay_enough  # a yes to nothing in particular would bind nothing


def is_watched() -> bool:
    """Whether a person will read what the verb shows before it asks."""
    return at_terminal() or is_rehearsal()


def consent(
    policy: Policy, kind: str, question: str, by: str | None, about: Mapping[str, object] = {}
) -> dict[str, object]:
    """The facts that a receipt keeps about who agreed, and how. `about` is all that the yes covers, as JSON."""
    name = {"by": tidy(by)} if by and by.strip() else {}
    if is_rehearsal():
        raise Unanswered(policy, kind, question, about)
    if token := os.environ.pop(tickets.VARIABLE, None):
        if not tickets.redeem(git("rev-parse", "--absolute-git-dir").removesuffix("\n"), token, _seal(about)):
            problem = "the yes at the prompt is spent, or was given to another command or other content"
            raise Refusal(problem, f"run the command again, by itself and without {tickets.VARIABLE}")
        return {**name, "relayed": False, "how": "prompted"}
    if at_terminal():
        if not click.confirm(question, err=True):
            raise Refusal(f"no {kind} was given, and nothing was written")
        return {**name, **AT_A_TERMINAL}
    if kind not in policy.relayed:
        problem = f"this needs a person at a terminal: the policy's `relayed` does not list {kind}"
        raise Refusal(problem, *_without_a_person())
    if not name:
        way_out = "stop and ask a person. Only once they agree, run this command again with --by <their name>"
        raise GateError(f"there is no terminal to ask for this {kind}", way_out)
    return {**name, "relayed": True, "how": "relayed"}


def _without_a_person() -> Help:
    """Work can go on under a request, but a release cannot."""
    context = click.get_current_context()
    can_wait = context.command.name != "resume" and not context.params.get("deploy")
    return "stop, and ask them to run this command themselves", *[REQUEST] * can_wait


def is_rehearsal() -> bool:
    return click.get_current_context().obj is REHEARSAL


def _seal(about: Mapping[str, object]) -> str:
    """Of the command with all its arguments, and of the content."""
    context = click.get_current_context()
    return sha256(canonical([context.command.name, context.params, about]))
