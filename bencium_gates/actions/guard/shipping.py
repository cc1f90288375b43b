"""Tells a project's own deploy and rollback commands in a command line."""

import os
import re
from collections.abc import Iterator

from bencium_gates.core.errors import Refusal
from bencium_gates.core.fix import Command, Fix, ours
from bencium_gates.formats.config import Config, read_config
from bencium_gates.git.repository import Repository
from bencium_gates.readers.scripts.calls import SHELLS, Call, calls

_SHIP_NOTHING = {"true", "false", ":", "echo", "printf", "exit", "set", "export", "sleep", "test", "[", "source", "."}
_EVERYDAY = {"git", "curl", "wget", "rm", "mkdir", "cp", "mv", "cat", "tee", "touch", "date", "grep", "tail"}
_PREPARES = r"(?i)\b(?:build|test|pytest|install|ci|lint|check|smoke|health|compile|status|logs?)\b"
_ONLY_LOOKS = {"--help", "-h", "--version", "--dry-run", "--dryrun", "-n"}


def objection(repo: Repository, line: list[Call]) -> Refusal | None:
    """The committed commands, as those are what `deploy` and `rollback` run."""
    for verb, command, way in _configured(read_config(repo.tree(repo.head()))):
        if _runs(line, command):
            problem = f"this is the project's {verb} command; run by itself, it would meet no gate and leave no record"
            return Refusal(problem, Fix(f"only if the user asked for a {verb}", way))
    return None


def _configured(config: Config) -> Iterator[tuple[str, str, Command]]:
    if config.deploy:
        yield "deploy", config.deploy, ours("deploy")
    if config.rollback:
        yield "rollback", config.rollback, ours("rollback", "<why>", "--yes")


def _runs(line: list[Call], command: str) -> bool:
    """Of a command with several steps: all of them, or the last that is neither preparation nor an everyday tool."""
    steps = [step for step in calls(command, os.getcwd()) if step.program not in _SHIP_NOTHING]
    telling = [s for s in steps if s.program not in _EVERYDAY and not re.search(_PREPARES, " ".join(s.words[:3]))]
    return bool(steps) and all(any(_is_same(step, call) for call in line) for step in telling[-1:] or steps)


def _is_same(step: Call, call: Call) -> bool:
    """More options change nothing, but another word may be another command: `vercel logs` is not `vercel`."""
    wanted, given = _normal(step), _normal(call)
    more = given[len(wanted) :]
    if len(given) < len(wanted) or (more and not more[0].startswith("-")) or not _ONLY_LOOKS.isdisjoint(more):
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
    return [os.path.realpath(os.path.join(call.folder, program)) if is_script else os.path.basename(program), *arguments]
