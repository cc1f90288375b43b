"""Gemini CLI. Its shell switches git hooks off, and with no screen it waits for ever for the answer to `ask`."""

import os
import re
import sys
from collections.abc import Iterator, Mapping
from itertools import dropwhile
from typing import ClassVar

from bencium_gates.git.disk import read_file
from bencium_gates.hosts.agents.agent import Agent, Event, Json, Occurrence, ReadSettings
from bencium_gates.hosts.agents.hooks_file import leniently

_ASKS_SINCE = (0, 72)  # the oldest in which we have seen it ask
# Any other word that is no option may be a prompt, with which it can run without its screen.
_TAKE_A_VALUE = {
    *("-i", "--prompt-interactive", "-m", "--model", "-r", "--resume", "-e", "--extensions"),
    *("--approval-mode", "--include-directories"),
}


class Gemini(Agent):
    name, title = "gemini", "Gemini CLI"
    file = ".gemini/settings.json"
    signs = (".gemini", "GEMINI.md")
    caveat = "it loads no hook when it is started in a subfolder or does not trust the folder, and it runs no git hook"
    events: ClassVar[Mapping[str, Occurrence]] = {"SessionStart": "start", "BeforeTool": "tool", "AfterAgent": "stop"}
    editors = ("write_file", "replace")
    shell = "run_shell_command"
    runs_git_hooks = False

    def deny(self, reason: str) -> Json:
        return {"decision": "deny", "reason": reason}

    def can_ask(self, event: Event) -> bool:
        """Its payload does not say whether it has a screen. In doubt, it has none."""
        in_ci = "true" in (os.environ.get("CI"), os.environ.get("GITHUB_ACTIONS"))
        words = [] if in_ci or not _reads_keys() else _command_line()
        return bool(words) and _version(words[0]) >= _ASKS_SINCE and not any(map(_may_be_a_prompt, words, words[1:]))

    def ask(self, question: str, arguments: Json) -> Json:
        return {"decision": "ask", "systemMessage": question, "hookSpecificOutput": {"tool_input": arguments}}

    def _switches(self, settings: ReadSettings) -> Iterator[str]:
        switches = settings(self.file).get("hooksConfig")
        if isinstance(switches, dict) and (switches.get("enabled") is False or self.call in str(switches)):
            yield f"hooksConfig in {self.file} switches it off"


def _reads_keys() -> bool:
    if sys.platform == "win32":  # where we cannot tell, and so do not ask
        return False
    import termios

    try:
        with open("/dev/tty", "rb", buffering=0) as terminal:
            return not termios.tcgetattr(terminal)[3] & termios.ICANON
    except (OSError, termios.error):
        return False


def _command_line() -> list[str]:
    import psutil

    lines = (parent.cmdline() for parent in psutil.Process().parents()[:2])  # a shell may stand in between
    from_its_name = (list(dropwhile(lambda word: not re.search(r"/gemini(\.js)?$", word), line)) for line in lines)
    return next(filter(None, from_its_name), [])


def _version(script: str) -> tuple[int, ...]:
    """Of its npm package, in which the script is bundle/gemini.js."""
    manifest = os.path.normpath(f"{os.path.realpath(script)}/../../package.json")
    version = leniently(read_file(manifest)).get("version") if os.path.isfile(manifest) else None
    return tuple(map(int, re.findall(r"\d+", str(version))))


def _may_be_a_prompt(before: str, word: str) -> bool:
    if word.startswith("--"):
        return word.partition("=")[0] == "--prompt"
    return "p" in word if word.startswith("-") else before not in _TAKE_A_VALUE


AGENT = Gemini()
