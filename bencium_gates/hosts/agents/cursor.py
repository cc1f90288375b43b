"""Cursor, after its documentation and its SDK. The hook that can ask cannot rewrite a command, so it does not ask."""

from collections.abc import Mapping
from typing import ClassVar

from bencium_gates.hosts.agents.agent import Agent, Event, Json, Occurrence
from bencium_gates.hosts.agents.edits import Edit


class Cursor(Agent):
    name, title = "cursor", "Cursor"
    file = ".cursor/hooks.json"
    signs = (".cursor", ".cursorrules")
    caveat = "it runs a project's hooks only in a trusted workspace"
    events: ClassVar[Mapping[str, Occurrence]] = {"sessionStart": "start", "preToolUse": "tool", "stop": "stop"}
    editors = ("Write", "Delete")
    shell = "Shell"
    frame: ClassVar[Json] = {"version": 1}

    def read(self, payload: Json) -> Event | None:
        usual = {
            "cwd": payload.get("cwd") or payload["workspace_roots"][0],
            "session_id": payload.get("conversation_id"),
            "stop_hook_active": payload.get("loop_count") or payload.get("status") in ("aborted", "error"),
        }
        event = super().read(payload | usual)
        if event and payload.get("tool_name") == "Delete":
            return event._replace(edits=[Edit(payload["tool_input"]["file_path"], deletes=True)])
        return event

    def deny(self, reason: str) -> Json:
        return {"permission": "deny", "user_message": reason, "agent_message": reason}

    def brief(self, text: str) -> Json:
        return {"additional_context": text}

    def remind(self, text: str) -> Json:
        return {"followup_message": text}

    def entry(self, event: str) -> Json:
        matcher = {key: value for key, value in super().entry(event).items() if key == "matcher"}
        return {"command": self.command, **matcher}


AGENT = Cursor()
