"""Calls the guard as each agent does, with payloads in the shapes that the agents send."""

import json

from support import plan_text

LONG = "".join(f"v{number} = 0\n" for number in range(31))  # one line more than plan.small


def _patch(path, text):
    return (
        f"*** Begin Patch\n*** Add File: {path}\n"
        + "".join(f"+{line}\n" for line in text.splitlines())
        + "*** End Patch\n"
    )


# For each agent: its tools that write a file, replace text in one, and run a command.
TOOLS = {
    "claude": (
        lambda path, text: ("Write", {"file_path": path, "content": text}),
        lambda path, old, new: ("Edit", {"file_path": path, "old_string": old, "new_string": new, "replace_all": False}),
        "Bash",
    ),
    "codex": (
        lambda path, text: ("apply_patch", {"command": _patch(path, text)}),
        lambda path, old, new: ("apply_patch", {"command": f"*** Begin Patch\n*** Update File: {path}\n@@\n-{old}\n+{new}\n*** End Patch\n"}),
        "Bash",
    ),
    "gemini": (
        lambda path, text: ("write_file", {"file_path": path, "content": text}),
        lambda path, old, new: ("replace", {"file_path": path, "old_string": old, "new_string": new, "instruction": "i"}),
        "run_shell_command",
    ),
    "copilot": (
        lambda path, text: ("apply_patch", _patch(path, text)),
        lambda path, old, new: ("edit", {"path": path, "old_str": old, "new_str": new}),
        "bash",
    ),
    "opencode": (
        lambda path, text: ("write", {"filePath": path, "content": text}),
        lambda path, old, new: ("edit", {"filePath": path, "oldString": old, "newString": new}),
        "bash",
    ),
    "cursor": (lambda path, text: ("Write", {"file_path": path, "content": text}), None, "Shell"),
}  # fmt: skip
EVENTS = {
    "gemini": ("SessionStart", "BeforeTool", "AfterAgent"),
    "cursor": ("sessionStart", "preToolUse", "stop"),
}


class Chat:
    """Its methods give the guard's answer: None for silence, and the reason for a denial."""

    def __init__(self, project, name="claude", session="one"):
        self.project, self.name, self.session = project, name, session
        self.env = {"CLAUDE_CODE_SESSION_ID": session, "CLAUDE_CODE_SESSION_ATTENDED": "1"} if name == "claude" else {}

    def send(self, payload):
        result = self.project.gates("hook", "agent", self.name, stdin=json.dumps(payload), env=self.env)
        assert result.ok and not result.err, result
        return result.json if result.out else None

    def event(self, number, **fields):
        folder = str(self.project.path)
        if self.name == "copilot":
            tool = {"toolName": fields.get("tool_name"), "toolArgs": fields.get("tool_input")}
            own = ({"source": "new"}, tool, {"stopReason": "end_turn", **fields})[number]
            return self.send({"sessionId": self.session, "timestamp": 1, "cwd": folder, **own})
        named = {"hook_event_name": EVENTS.get(self.name, ("SessionStart", "PreToolUse", "Stop"))[number]}
        if self.name == "cursor":
            return self.send(
                {**named, "conversation_id": self.session, "cwd": "", "workspace_roots": [folder], **fields}
            )
        return self.send({**named, "session_id": self.session, "cwd": folder, **fields})

    def use(self, tool, arguments):
        reply = self.event(1, tool_name=tool, tool_input=arguments)
        if reply is None:
            return None
        decision, reason = {"gemini": ("decision", "reason"), "cursor": ("permission", "user_message")}.get(
            self.name, ("permissionDecision", "permissionDecisionReason")
        )
        reply = reply["hookSpecificOutput"] if self.name in ("claude", "codex", "opencode") else reply
        assert reply[decision] == "deny", reply
        return reply[reason]

    def write(self, path, text="x = 2\n"):
        return self.use(*TOOLS[self.name][0](path, text))

    def replace(self, path, old, new):
        if TOOLS[self.name][1] is None:
            return self.write(path, self.project.read(path).replace(old, new))
        return self.use(*TOOLS[self.name][1](path, old, new))

    def run(self, command):
        return self.use(TOOLS[self.name][2], {"command": command})

    def asks(self, command):
        """What Claude Code would show the person, and the command that it would run after a yes."""
        reply = self.event(1, tool_name="Bash", tool_input={"command": command, "timeout": 5})["hookSpecificOutput"]
        assert reply["permissionDecision"] == "ask" and reply["updatedInput"]["timeout"] == 5, reply
        return reply["permissionDecisionReason"], reply["updatedInput"]["command"]


def draft(project, files, more=""):
    project.write(
        {".harness/plans/fee.md": plan_text("Charge a fee", files) + more, ".harness/state": "phase=plan\ntask=fee\n"}
    )
