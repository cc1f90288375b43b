"""Everything that reaches a terminal or a CI log passes through here, so that users' text stays text."""

import json
import sys
from contextlib import suppress

from bencium_gates.cli.audience import for_reader
from bencium_gates.core.errors import GateError, Refusal
from bencium_gates.core.fix import Help, help_text
from bencium_gates.core.program import program
from bencium_gates.core.text import inert, joined, printable


def at_terminal() -> bool:
    return sys.stdin is not None and sys.stdin.isatty()


def say(text: str) -> None:
    if text:
        print(inert(text), flush=True)


def tell(text: str) -> None:
    """For everything but a command's result, which keeps standard output clean for --json."""
    if text:
        with suppress(OSError):  # a terminal that has closed must not stop a deploy from being recorded
            print(inert(text), file=sys.stderr, flush=True)


def say_json(document: object) -> None:
    print(json.dumps(document, indent=2).replace("##[", "#\\u0023["), flush=True)


def runnable(help: Help) -> str:
    """Its commands work as printed, even where we are not on PATH."""
    return help_text(help, program())


def labelled(label: str, help: Help) -> str:
    return f"{label}: " + runnable(help).replace("\n", "\n" + " " * (len(label) + 2)) if help else ""


def report(error: GateError, as_json: bool) -> int:
    tell(
        joined(joined("error", printable(error.path), error.message, by=": "), labelled("help", for_reader(error.help)))
    )
    if as_json:
        details = {"path": error.path or None, "message": error.message, "help": runnable(for_reader(error.help))}
        say_json({"result": "refused" if isinstance(error, Refusal) else "error", "error": details, "findings": []})
    return error.exit_code
