"""Starts git's read-only plumbing. Importing subprocess would cost a hook more than all its git calls together."""

from __future__ import annotations

import os

from bencium_gates.model import GateError

_SIGPIPE = 13
# Replacement refs and grafts are local, and would show the gates a history that nobody else has.
_TRUE_HISTORY = {b"GIT_NO_REPLACE_OBJECTS": b"1", b"GIT_GRAFT_FILE": b"/dev/null/none", b"GIT_OPTIONAL_LOCKS": b"0"}


def git_failure(verb: str, stderr: bytes) -> GateError:
    return GateError(f"git {verb} failed: {stderr.decode(errors='replace').strip() or 'it gave no reason'}")


class Git:
    """A running git command with pipes on all three streams."""

    def __init__(self, *args: str) -> None:
        self._verb = args[0]
        (child_in, stdin), (stdout, child_out), (stderr, child_err) = os.pipe(), os.pipe(), os.pipe()
        ends = (child_in, child_out, child_err)
        try:
            self._pid = os.posix_spawnp(
                "git",
                ["git", *args],
                {**os.environb, **_TRUE_HISTORY},
                file_actions=[(os.POSIX_SPAWN_DUP2, end, number) for number, end in enumerate(ends)],
                setsigdef=[_SIGPIPE],
            )
        except FileNotFoundError:
            raise GateError("git is not on PATH") from None
        for end in ends:
            os.close(end)
        self._stdin, self.stdout, self._stderr = os.fdopen(stdin, "wb", 0), os.fdopen(stdout, "rb"), stderr

    def send(self, request: bytes) -> None:
        try:
            self._stdin.write(request)
        except BrokenPipeError:
            raise self.failure() from None

    def finish(self) -> tuple[int, bytes, bytes]:
        self._stdin.close()
        with self.stdout, os.fdopen(self._stderr, "rb") as stderr:
            output, errors = self.stdout.read(), stderr.read()
        return os.waitstatus_to_exitcode(os.waitpid(self._pid, 0)[1]), output, errors

    def output(self, allow: tuple[int, ...] = (0,)) -> str:
        code, output, errors = self.finish()
        if code not in allow:
            raise git_failure(self._verb, errors)
        return os.fsdecode(output)

    def failure(self) -> GateError:
        """Why a command that should have kept answering stopped."""
        return git_failure(self._verb, self.finish()[2])


def git(*args: str) -> str:
    return Git(*args).output()


def ask(*args: str) -> str:
    """For commands whose exit 1 means "there is none"."""
    return Git(*args).output(allow=(0, 1)).strip()
