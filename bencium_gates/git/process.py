"""Starts the git commands that only read. Hooks and audits keep some of them open, and stream through them."""

import os
import subprocess
from collections.abc import Mapping, Sequence

from bencium_gates.core.errors import GateError

# Replacement refs and grafts are local, and would show the gates a history that nobody else has.
TRUE_HISTORY = {"GIT_NO_REPLACE_OBJECTS": "1", "GIT_GRAFT_FILE": f"{os.devnull}/none"}


def git_failure(verb: str, stderr: str) -> GateError:
    return GateError(f"git {verb} failed: {stderr.strip() or 'it gave no reason'}")


class GitProcess:
    def __init__(self, verb: str, *args: str, env: Mapping[str, str] = {}, settings: Sequence[str] = ()) -> None:
        options = [word for setting in settings for word in ("-c", setting)]
        environment = {**os.environ, **TRUE_HISTORY, "GIT_OPTIONAL_LOCKS": "0", **env}
        pipe = subprocess.PIPE
        try:
            process = subprocess.Popen(
                ["git", *options, verb, *args], stdin=pipe, stdout=pipe, stderr=pipe, env=environment
            )
        except FileNotFoundError:
            raise GateError("git is not on PATH") from None
        assert process.stdin and process.stdout
        self._verb, self._process, self._stdin, self.stdout = verb, process, process.stdin, process.stdout

    def send(self, request: bytes) -> None:
        try:
            self._stdin.write(request)
            self._stdin.flush()
        except BrokenPipeError:
            raise self.failure() from None

    def output(self, allow: Sequence[int] = (0,)) -> str:
        output, errors = self._process.communicate()
        if self._process.returncode not in allow:
            raise git_failure(self._verb, errors.decode(errors="replace"))
        return os.fsdecode(output)

    def failure(self) -> GateError:
        """Why a command that should have kept answering stopped."""
        return git_failure(self._verb, self._process.communicate()[1].decode(errors="replace"))


def git(*args: str) -> str:
    return GitProcess(*args).output()


def ask(*args: str) -> str:
    """For commands whose exit 1 means "there is none"."""
    return GitProcess(*args).output(allow=(0, 1)).strip()


def literal(*paths: str) -> list[str]:
    return [f":(literal){path}" for path in paths]
