"""What an adapter must be able to do: read an agent's payload, answer in its format, and wire the guard in.

An adapter only translates. The defaults are Claude Code's contract, which most of the others copy.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, ClassVar, Literal, NamedTuple

from bencium_gates.core.fix import NAME
from bencium_gates.hosts.agents import hooks_file
from bencium_gates.hosts.agents.edits import Edit, edits_of, text_under

Json = dict[str, Any]
Occurrence = Literal["start", "tool", "stop"]
ReadSettings = Callable[[str], Json]  # a project's JSON file, or nothing if it is missing or unreadable


class Event(NamedTuple):
    kind: Literal["start", "edit", "shell", "stop"]
    folder: str
    speaker: str  # the chat, and the subagent in it
    edits: Sequence[Edit] = ()
    command: str = ""
    arguments: Mapping[str, Any] = {}  # the tool's, as they came


class Agent:
    name: str
    title: str
    file: str  # that wires it
    signs: Sequence[str]  # paths which show that a project uses it
    caveat: str  # what keeps the guard from running though it is wired
    events: ClassVar[Mapping[str, Occurrence]] = {"SessionStart": "start", "PreToolUse": "tool", "Stop": "stop"}
    editors: Sequence[str]  # its tools
    shell = "Bash"
    frame: ClassVar[Json] = {}  # what its file holds besides hooks
    runs_git_hooks = True

    def read(self, payload: Json) -> Event | None:
        """None for whatever is no concern of ours."""
        occurrence = self.events.get(payload["hook_event_name"])
        event = Event("start", payload.get("cwd") or ".", f"{payload.get('session_id')} {payload.get('agent_id')}")
        if occurrence == "tool":
            return self._use_of(payload["tool_name"], payload["tool_input"], event)
        return event._replace(kind=occurrence) if occurrence and not payload.get("stop_hook_active") else None

    def _use_of(self, tool: str, given: Json | str, event: Event) -> Event | None:
        arguments = {"command": given} if isinstance(given, str) else given
        if tool == self.shell:
            inner = text_under(("dir_path", "workdir"), arguments) or ""
            folder = inner if inner.startswith("/") else f"{event.folder}/{inner}"
            return Event("shell", folder, event.speaker, command=arguments["command"], arguments=arguments)
        return event._replace(kind="edit", edits=edits_of(arguments)) if tool in self.editors else None

    def deny(self, reason: str) -> Json:
        return _specific("PreToolUse", permissionDecision="deny", permissionDecisionReason=reason)

    def can_ask(self, event: Event) -> bool:
        """Whether `ask` is known to run the changed command only after a yes, and never to wait for nobody.

        An agent that took the change and ignored the question would record a yes that nobody gave.
        """
        return False

    def ask(self, question: str, arguments: Json) -> Json:
        """Have the person asked whether the shell may run, with these arguments in place of the agent's."""
        decision = {"permissionDecision": "ask", "permissionDecisionReason": question}
        return _specific("PreToolUse", **decision, updatedInput=arguments)

    def brief(self, text: str) -> Json:
        return _specific("SessionStart", additionalContext=text)

    def remind(self, text: str) -> Json:
        return {"decision": "block", "reason": text}

    @property
    def call(self) -> str:
        return f"{NAME} hook agent {self.name}"

    @property
    def command(self) -> str:
        """Several agents take a failed hook for a denial, and a colleague may have no program, or an older one."""
        return f"{self.call} 2>/dev/null || true"

    def entry(self, event: str) -> Json:
        matcher = {"matcher": "|".join((*self.editors, self.shell))} if self.events[event] == "tool" else {}
        return {**matcher, "hooks": [{"type": "command", "command": self.command}]}

    def wired(self, data: bytes) -> bytes:
        entries = {event: self.entry(event) for event in self.events}
        return hooks_file.with_entries(data, self._is_ours, entries, self.frame)

    def unwired(self, data: bytes) -> bytes:
        """Empty if nothing else is left."""
        return hooks_file.with_entries(data, self._is_ours, {}, self.frame)

    def _is_ours(self, command: str) -> bool:
        return self.call in command

    def gaps(self, read: Callable[[str], bytes]) -> list[str]:
        """Why the project's files would not have the guard run."""

        def settings(path: str) -> Json:
            return hooks_file.leniently(read(path))

        hooks = hooks_file.events_calling(settings(self.file), self.call)
        missing = [f"{self.file} does not call it at {event}" for event in self.events if event not in hooks]
        return [*missing, *self._switches(settings)]

    def _switches(self, settings: ReadSettings) -> Iterable[str]:
        return ()

    def distrust(self) -> str | None:
        """What this user has yet to allow in the agent itself, where its files tell."""
        return None


def _specific(event: str, **fields: object) -> Json:
    return {"hookSpecificOutput": {"hookEventName": event, **fields}}
