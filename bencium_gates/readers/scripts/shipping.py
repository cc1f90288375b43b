"""Tells whether a command line runs a project's own deploy or rollback command."""

import os
import re

from bencium_gates.readers.scripts.calls import SHELLS, Call, calls

_SHIP_NOTHING = {"true", "false", ":", "echo", "printf", "exit", "set", "export", "sleep", "test", "[", "source", "."}
_EVERYDAY = {"git", "curl", "wget", "rm", "mkdir", "cp", "mv", "cat", "tee", "touch", "date", "grep", "tail"}
_PREPARES = r"(?i)\b(?:build|test|pytest|install|ci|lint|check|smoke|health|compile|status|logs?)\b"
_ONLY_LOOKS = {"--help", "-h", "--version", "--dry-run", "--dryrun", "-n"}


def ships(line: list[Call], command: str, root: str) -> bool:
    """Of a command with several steps: all of them, or the last that is neither preparation nor an everyday tool."""
    steps = [step for step in calls(command, root) if step.program not in _SHIP_NOTHING]
    telling = [s for s in steps if s.program not in _EVERYDAY and not re.search(_PREPARES, " ".join(s.words[:3]))]
    return bool(steps) and all(any(_is_same(step, call) for call in line) for step in telling[-1:] or steps)


def _is_same(step: Call, call: Call) -> bool:
    """More options change nothing, but another word may be another command: `vercel logs` is not `vercel`."""
    wanted, given = _normal(step), _normal(call)
    more, added = given[len(wanted) :], set(given) - set(wanted)
    if len(given) < len(wanted) or (more and not more[0].startswith("-")) or added & _ONLY_LOOKS:
        return False
    return given[0] == wanted[0] and all(
        word == other or "$" in word for word, other in zip(wanted, given, strict=False)
    )


def _normal(call: Call) -> list[str]:
    """A script is known by its place, however it is started."""
    program, *arguments = call.words
    if call.program in SHELLS and arguments and not arguments[0].startswith("-"):
        program, *arguments = os.path.join(".", arguments[0]), *arguments[1:]
    is_script = "/" in program and "bin/" not in program
    return [
        os.path.realpath(os.path.join(call.folder, program)) if is_script else os.path.basename(program),
        *arguments,
    ]
