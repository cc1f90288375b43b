"""Everything that reaches a terminal or a CI log passes through here, so that users' text stays text."""

from __future__ import annotations

import os
import re
import sys
from functools import cache

NAME = "bencium-gates"


def printable(text: str) -> str:
    """One line, with control characters and direction overrides spelled out."""
    if text.isprintable():
        return text
    unsafe = r"[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"
    return re.sub(unsafe, lambda match: ascii(match[0])[1:-1], text)


def inert(text: str) -> str:
    """Printable lines, none of which a CI runner would take for a command."""
    lines = (printable(line).replace("##[", "## [") for line in text.split("\n"))
    return "\n".join(line.replace("::", ": :", 1) if line.lstrip().startswith("::") else line for line in lines)


def say(text: str) -> None:
    if text:
        print(inert(text), flush=True)


def tell(text: str) -> None:
    """For everything but a command's result, which keeps standard output clean for --json."""
    if text:
        print(inert(text), file=sys.stderr, flush=True)


def say_json(document: object) -> None:
    import json

    print(json.dumps(document, indent=2).replace("##[", "#\\u0023["), flush=True)


def executable() -> str | None:
    """This installation's console script."""
    import sysconfig

    candidates = (sys.argv[0], f"{sysconfig.get_path('scripts')}/{NAME}")
    return next((os.path.abspath(c) for c in candidates if os.path.basename(c) == NAME and os.access(c, os.X_OK)), None)


@cache
def program() -> str:
    """How the user can call us from their own shell."""
    import shlex
    import shutil

    folders = os.get_exec_path()
    if "PRE_COMMIT" in os.environ:  # it puts our private environment on PATH for the hook alone
        folders = [folder for folder in folders if folder != os.path.dirname(sys.executable)]
    if shutil.which(NAME, path=os.pathsep.join(folders)):
        return NAME
    script = executable()
    return shlex.join([script] if script else [sys.executable, "-P", "-m", "bencium_gates"])


def runnable(advice: str) -> str:
    """Advice whose commands work as printed, even where we are not on PATH."""
    if NAME not in advice:
        return advice
    command = program()
    return re.sub(rf"(?m)(?:^|(?<=: )|(?<=&& )|(?<={{ )|(?<=then )|(?<=`)){NAME}(?= [a-z])", lambda _: command, advice)


def labelled(label: str, advice: str) -> str:
    return f"{label}: " + runnable(advice).replace("\n", "\n" + " " * (len(label) + 2)) if advice else ""


def count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def listed(items: list[str], most: int = 10) -> str:
    """Indented lines, to follow a colon."""
    more = [f"and {len(items) - most} more"] if len(items) > most else []
    return "".join(f"\n  {printable(line)}" for line in [*items[:most], *more])
