"""GitHub Copilot CLI. When it asks, it drops a hook's changes to the command, so its prompt can prove no yes."""

import json
from collections.abc import Mapping
from typing import ClassVar

from bencium_gates.hosts.agents.agent import Agent, Event, Json, Occurrence

# Its payloads do not name their event. Each has a field that the others lack.
_TOLD_BY = {"toolName": "preToolUse", "stopReason": "agentStop", "source": "sessionStart"}


class Copilot(Agent):
    name, title = "copilot", "Copilot CLI"
    file = ".github/hooks/bencium-gates.json"
    signs = (".github/hooks", ".github/copilot-instructions.md")
    caveat = "`copilot -p` skips the hooks of a folder that the user has not trusted"
    events: ClassVar[Mapping[str, Occurrence]] = {"sessionStart": "start", "preToolUse": "tool", "agentStop": "stop"}
    editors = ("create", "edit", "apply_patch")
    shell = "bash"
    frame: ClassVar[Json] = {"version": 1}

    def read(self, payload: Json) -> Event | None:
        event = next((event for field, event in _TOLD_BY.items() if field in payload), None)
        arguments = payload.get("toolArgs")
        if isinstance(arguments, str) and arguments.startswith("{"):  # as its cloud agent sends them
            arguments = json.loads(arguments)
        usual = {"session_id": payload.get("sessionId"), "tool_name": payload.get("toolName"), "tool_input": arguments}
        return super().read({**payload, **usual, "hook_event_name": event})

    def deny(self, reason: str) -> Json:
        return {"permissionDecision": "deny", "permissionDecisionReason": reason}

    def brief(self, text: str) -> Json:
        return {"additionalContext": text}

    def entry(self, event: str) -> Json:
        return {"type": "command", "bash": self.command}


AGENT = Copilot()
