"""An agent starts a chat."""

from bencium_gates.actions.guard.place import move_into
from bencium_gates.actions.guard.verbs import output_of
from bencium_gates.hosts.agents.agent import Agent, Event, Json


def handle(agent: Agent, event: Event) -> Json | None:
    return agent.brief(output_of(["context"])) if move_into(event.folder) else None
