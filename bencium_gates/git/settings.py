"""What git's configuration and environment say."""

import os

from bencium_gates.git.disk import read_file
from bencium_gates.git.process import GitProcess, ask, git

OWN_SIGNERS = "bencium.allowedSigners"  # a file of keys that this clone trusts, in place of the committed ones


def get(key: str, *options: str) -> str:
    return ask("config", *options, "--get", key)


def own_signers() -> bytes | None:
    path = get(OWN_SIGNERS, "--type=path")
    return read_file(path) if path else None


def user() -> str:
    name = os.environ.get("GIT_AUTHOR_NAME", get("user.name"))
    email = os.environ.get("GIT_AUTHOR_EMAIL", get("user.email"))
    return f"{name} <{email}>".strip() if email else name or "unknown"


def is_ignored(path: str, *options: str) -> bool:
    # 128 is git's answer for a path inside a submodule or a link.
    return bool(GitProcess("check-ignore", *options, "--", path).output(allow=(0, 1, 128)))


def outside_environment() -> dict[str, str]:
    """The environment without git's repository variables, which would point a test suite's git at this repository."""
    local = set(git("rev-parse", "--local-env-vars").split())
    return {name: value for name, value in os.environ.items() if name not in local}
