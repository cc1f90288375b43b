"""`hook agent NAME`: one payload in, and at most one answer out."""

import json
import os
import sys
from collections.abc import Callable

from bencium_gates.core.errors import MAX_USER_FILE_BYTES, GateError
from bencium_gates.core.fix import run
from bencium_gates.core.registry import Registry
from bencium_gates.hosts.agents import AGENTS
from bencium_gates.hosts.agents.agent import Agent, Event, Json

_HANDLERS = Registry[Callable[[Agent, Event], Json | None]](
    "bencium_gates.actions.guard", "handle", ("start", "edit", "shell", "stop")
)


def enter(args: list[str]) -> int:
    if len(args) != 1 or args[0] not in AGENTS:
        raise GateError("name one agent", run("hook", "agent", f"<{'|'.join(AGENTS)}>"))
    agent = AGENTS[args[0]]
    os.environ.setdefault("AI_AGENT", agent.name)  # so that help is worded for an agent
    try:
        event = _read(agent)
        reply = event and _HANDLERS[event.kind](agent, event)
    except (GateError, OSError):
        return 0  # git and CI still judge, and a broken file must be open to the edit that mends it
    except Exception:
        if os.environ.get("BENCIUM_GATES_DEBUG"):
            raise
        return 0  # several agents would take our own fault for a denial
    if reply:
        print(json.dumps(reply))
    return 0


def _read(agent: Agent) -> Event | None:
    try:
        event = agent.read(json.loads(sys.stdin.buffer.read(MAX_USER_FILE_BYTES)))
        return event and event._replace(folder=os.path.realpath(event.folder), command=event.command.strip())
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return None
