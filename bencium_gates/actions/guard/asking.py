"""Has the agent's own permission prompt put a verb's question to the person."""

import os
import re
import shlex

from bencium_gates.actions.guard.place import key_of, move_into, refusal
from bencium_gates.actions.guard.verbs import rehearse
from bencium_gates.actions.work import tickets
from bencium_gates.core.errors import GateError, Refusal
from bencium_gates.core.text import joined
from bencium_gates.git.repository import Repository
from bencium_gates.hosts.agents.agent import Agent, Event, Json
from bencium_gates.readers.scripts.calls import Call

_LONGEST_SHOWN = 2000
_LINES_IN_VIEW = 10
_LIST = r".*:(\n  .+)+"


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
    return agent.ask(_for_a_prompt(question.text, shown), {**event.arguments, "command": command})


def _for_a_prompt(question: str, shown: list[str]) -> str:
    """The verb's lists, a line each, stand round a long text: one agent shows its start, and another its end."""
    lists = [part.split("\n  ") for part in shown if re.fullmatch(_LIST, part)]
    covered = (f"{title.removesuffix(':')} ({len(items)}): {'; '.join(items)}" for title, *items in lists)
    summary = joined(f"{question} Your yes is recorded in a receipt.", *covered)
    rest = re.sub(r"\n\n+", "\n", joined(*(part for part in shown if not re.fullmatch(_LIST, part))))
    if len(rest) > _LONGEST_SHOWN:
        rest = f"{rest[:_LONGEST_SHOWN]}\n[cut: to see all of it, say no and run the command at a terminal]"
    return joined(summary, rest, summary if rest.count("\n") > _LINES_IN_VIEW else None)
