"""Claude Code."""

import os
from collections.abc import Iterator

from bencium_gates.core.fix import NAME
from bencium_gates.hosts.agents.agent import Agent, Event, Json, ReadSettings


class Claude(Agent):
    name, title = "claude", "Claude Code"
    file = ".claude/settings.json"
    signs = (".claude", "CLAUDE.md")
    caveat = "it loads no hook when it is started in a subfolder, or with --safe-mode"
    editors = ("Write", "Edit", "MultiEdit", "NotebookEdit")

    def read(self, payload: Json) -> Event | None:
        """Copilot and Cursor run this file too. Each is answered through its own, and so only once."""
        is_copilot = "timestamp" in payload and "COPILOT_CLI" in os.environ
        return None if is_copilot or "cursor_version" in payload else super().read(payload)

    def can_ask(self, event: Event) -> bool:
        """Only Claude Code itself, whatever else reads its file, and only with somebody there."""
        is_itself = event.speaker.startswith(f"{os.environ.get('CLAUDE_CODE_SESSION_ID', '?')} ")
        return is_itself and os.environ.get("CLAUDE_CODE_SESSION_ATTENDED") == "1"

    def _is_ours(self, command: str) -> bool:
        """The guard gives the context, so a hook that does only that would give it twice."""
        return super()._is_ours(command) or command == f"{NAME} context"

    def _switches(self, settings: ReadSettings) -> Iterator[str]:
        for path in (self.file, ".claude/settings.local.json"):
            if settings(path).get("disableAllHooks"):
                yield f"{path} sets disableAllHooks"


AGENT = Claude()
