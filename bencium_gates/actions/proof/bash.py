"""How bash is called, so that a command which fails, or which is not there at all, does not exit 0."""

import re
import shlex

from bencium_gates.readers.scripts.shell import needs_bash_4

_TOO_OLD = (
    "this bash would ignore a failed [[ ]] or (( )) here, as more commands follow it. "
    "Join the commands with &&, or put bash 4.1 or later first on PATH (on macOS: brew install bash)"
)
_VERSION_CHECK = (
    f"((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] >= 401)) || {{ echo {shlex.quote(_TOO_OLD)}; exit 126; }} >&2; "
)


def bash_arguments(command: str, must_run: bool = False) -> list[str]:
    """`must_run` is for a rollback, which nothing may hold up."""
    if variable := re.fullmatch(r"\s*\$\{?([A-Za-z_]\w*)\}?\s*", command):
        command = f"${{{variable[1]}:?}}"  # an empty command passes
    check = _VERSION_CHECK if not must_run and needs_bash_4(command) else ""
    return ["bash", "-e", "-o", "pipefail", "-c", check + command]
