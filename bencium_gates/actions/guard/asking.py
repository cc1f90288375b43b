"""Has the agent's own permission prompt put a verb's question to the person."""

import os
import shlex

from bencium_gates.actions.guard.place import key_of, move_into, refusal
from bencium_gates.actions.guard.verbs import rehearse
from bencium_gates.actions.work import tickets
from bencium_gates.core.errors import GateError, Refusal
from bencium_gates.core.text import joined
from bencium_gates.git.repository import Repository
from bencium_gates.hosts.agents.agent import Agent, Event, Json
from bencium_gates.readers.scripts.calls import Call

_LONGEST_SHOWN = 6000


def reply(agent: Agent, event: Event, call: Call, arguments: list[str], is_alone: bool) -> Json | None:
    """None where the verb can be left to run: the agent may relay this yes, or there is nothing to say yes to."""
    if not move_into(call.folder):
        return None
    git_dir = Repository().git_dir
    os.chdir(call.folder)
    try:
        rehearsed = rehearse(arguments)
    except GateError:
        return None
    if rehearsed is None:
        return None
    question, shown = rehearsed
    if not agent.can_ask(event):
        problem = f"this {question.kind} needs a person's own yes, and {agent.title} cannot ask for it here"
        return None if question.may_be_relayed else agent.deny(refusal(Refusal(problem, *question.otherwise)))
    if not is_alone:
        problem = f"a person must be asked about this {question.kind}, and about nothing else"
        return agent.deny(refusal(Refusal(problem, f"run `{arguments[0]}` in a call of its own")))
    # The line is written anew, so what runs is what was rehearsed: nothing in it is expanded a second time.
    lead = [word for word in call.lead if not word.startswith(tickets.VARIABLE)]
    token = tickets.issue(git_dir, key_of(event.speaker), question.seal)
    command = shlex.join([f"{tickets.VARIABLE}={token}", *lead, *call.words])
    if call.folder != event.folder:
        command = f"cd {shlex.quote(call.folder)} && {command}"
    text = joined(_shortened(shown), f"{question.text} Your yes is recorded in a receipt.", by="\n\n")
    return agent.ask(text, {**event.arguments, "command": command})


def _shortened(text: str) -> str:
    """A verb ends with its summary, so the middle goes."""
    if len(text) <= _LONGEST_SHOWN:
        return text
    half = _LONGEST_SHOWN // 2
    return f"{text[:half]}\n[cut: to see all of it, say no and run the command at a terminal]\n{text[-half:]}"
