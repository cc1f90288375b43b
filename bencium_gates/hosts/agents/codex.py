"""Codex. It takes `ask` for a failed hook and runs the command, so it is never asked to ask."""

import os

from bencium_gates.hosts.agents.agent import Agent


class Codex(Agent):
    name, title = "codex", "Codex"
    file = ".codex/hooks.json"
    signs = (".codex",)
    caveat = "each user must trust the folder and its hooks, with /hooks; until then `codex exec` skips them in silence"
    editors = ("apply_patch",)

    def distrust(self) -> str | None:
        import tomllib

        path = os.path.join(os.environ.get("CODEX_HOME") or os.path.expanduser("~/.codex"), "config.toml")
        try:
            with open(path, "rb") as file:
                trusted = tomllib.load(file).get("hooks", {}).get("state", {})
        except (OSError, ValueError):
            return None  # this user does not run it
        ours = f"{os.path.abspath(self.file)}:pre_tool_use:"
        if any(key.startswith(ours) and state.get("enabled", True) for key, state in trusted.items()):
            return None
        return f"{path} does not trust the hooks of this folder"


AGENT = Codex()
