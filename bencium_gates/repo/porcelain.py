"""What slow commands do to a repository: stage, commit, configure, push."""

from __future__ import annotations

import os
import subprocess
from collections.abc import Iterable, Mapping
from itertools import groupby

from bencium_gates.model import Refusal
from bencium_gates.repo.process import ask, git, git_failure


def attempt(*args: str, env: Mapping[str, str] | None = None, stdin: str = "") -> subprocess.CompletedProcess[bytes]:
    environment = {**os.environ, "GIT_NO_REPLACE_OBJECTS": "1", **(env or {})}
    return subprocess.run(["git", *args], input=os.fsencode(stdin), capture_output=True, env=environment)


def run(*args: str, env: Mapping[str, str] | None = None, stdin: str = "") -> str:
    result = attempt(*args, env=env, stdin=stdin)
    if result.returncode:
        raise git_failure(next(arg for arg in args if arg.replace("-", "").isalpha() and arg[0] != "-"), result.stderr)
    return os.fsdecode(result.stdout)


def literal(paths: Iterable[str]) -> list[str]:
    return [f":(literal){path}" for path in paths]


def stage(paths: Iterable[str]) -> None:
    """Stage these files or their removal, even if an ignore rule or a sparse checkout covers them."""
    for path_exists, group in groupby(sorted(paths, key=os.path.lexists), key=os.path.lexists):
        verb = ("add",) if path_exists else ("rm", "--quiet", "--cached", "--ignore-unmatch")
        run(*verb, "--force", "--sparse", "--", *literal(group))


def is_ignored(path: str, *options: str) -> bool:
    return attempt("check-ignore", "--quiet", *options, "--", path).returncode == 0


def commit_only(paths: Iterable[str], message: str) -> None:
    """Commit these paths, through the hooks, and leave whatever else is staged."""
    result = attempt("commit", "--quiet", "--only", "--message", message, "--", *literal(paths))
    if result.returncode:
        said = (result.stdout + result.stderr).decode(errors="replace").strip()
        raise Refusal(f"the files are written and staged, but git did not commit them:\n{said}", "git commit")


def config(key: str, *options: str) -> str:
    return ask("config", *options, "--get", key)


def user() -> str:
    name, email = config("user.name"), config("user.email")
    name, email = os.environ.get("GIT_AUTHOR_NAME", name), os.environ.get("GIT_AUTHOR_EMAIL", email)
    return " ".join(filter(None, (name, email and f"<{email}>"))) or "unknown"


def outside_environment() -> dict[str, str]:
    """The environment without git's repository variables, which would point a test suite's git at this repository."""
    local = set(git("rev-parse", "--local-env-vars").split())
    return {name: value for name, value in os.environ.items() if name not in local}
