"""Coding agents. An agent's line says how it is known, so that the others stay unloaded."""

import os
from typing import TYPE_CHECKING, NamedTuple

from bencium_gates.core.registry import Registry

if TYPE_CHECKING:
    from bencium_gates.hosts.agents.agent import Agent


class _Known(NamedTuple):
    in_receipts: str
    marks: tuple[str, ...]  # variables that it sets in its shell
    home: str  # the folder of a project that holds its settings


_KNOWN = {
    "claude": _Known("claude-code", ("CLAUDECODE",), ".claude/"),
    "codex": _Known("codex", ("CODEX_THREAD_ID",), ".codex/"),
    "gemini": _Known("gemini-cli", ("GEMINI_CLI",), ".gemini/"),
    "copilot": _Known("copilot", ("COPILOT_CLI", "COPILOT_AGENT", "COPILOT_AGENT_PROMPT"), ".github/hooks/"),
    "opencode": _Known("opencode", ("OPENCODE",), ".opencode/"),
    "cursor": _Known("cursor", ("CURSOR_AGENT",), ".cursor/"),
}

AGENTS: "Registry[Agent]" = Registry(__name__, "AGENT", _KNOWN)


def current_agent() -> str | None:
    """Which one runs this command. A hint, and no proof."""
    marked = (known.in_receipts for known in _KNOWN.values() if any(map(os.environ.get, known.marks)))
    return next(marked, "unknown" if os.environ.get("AI_AGENT") else None)


def agent_reading(path: str) -> "Agent | None":
    return next((AGENTS[name] for name, known in _KNOWN.items() if path.startswith(known.home)), None)
