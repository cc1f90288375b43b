"""Which coding agent runs this command, by the variable that each sets in its shell. A hint, and no proof."""

import os

_MARKS = {
    "CLAUDECODE": "claude-code",
    "CODEX_THREAD_ID": "codex",
    "GEMINI_CLI": "gemini-cli",
    "COPILOT_CLI": "copilot",
    "COPILOT_AGENT": "copilot",
    "COPILOT_AGENT_PROMPT": "copilot",
    "AI_AGENT": "unknown",
}


def current_agent() -> str | None:
    return next((name for mark, name in _MARKS.items() if os.environ.get(mark)), None)
