"""Fetches and pushes one branch, within a time limit, and runs no hook."""

import os
import sys
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from bencium_gates.git import writing

NO_HOOKS = f"core.hooksPath={os.devnull}"


def tracking_ref(remote: str, branch: str) -> str:
    return f"refs/remotes/{remote}/{branch}"


class Remote(NamedTuple):
    name: str
    settings: Sequence[str] = ()
    secrets: Mapping[str, str] = {}
    seconds: float = 120

    def fetch(self, branch: str) -> writing.Attempt:
        """It passes if the remote answers, whether or not that has the branch: a pattern may match nothing."""
        refspec = f"+refs/heads/{branch}*:{tracking_ref(self.name, branch)}*"
        options = ("--prune", "--no-prune-tags", "--no-tags", "--no-write-fetch-head", "--no-auto-maintenance")
        return self._reach("fetch", *options, "--no-recurse-submodules", "--", self.name, refspec)

    def push(self, commit: str, branch: str) -> writing.Attempt:
        options = ("--no-follow-tags", "--no-recurse-submodules")
        return self._reach("push", *options, "--", self.name, f"{commit}:refs/heads/{branch}")

    def _reach(self, verb: str, *args: str) -> writing.Attempt:
        env = {**self.secrets, **({} if sys.stdin and sys.stdin.isatty() else {"GIT_TERMINAL_PROMPT": "0"})}
        seconds = self.seconds if os.name == "posix" else None  # elsewhere GitPython cannot end a command
        return writing.attempt(verb, "--quiet", *args, env=env, config=[NO_HOOKS, *self.settings], seconds=seconds)
