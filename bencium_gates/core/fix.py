"""A way out of a refusal. Its command stays a list of words until it is printed."""

import re
import shlex
from collections.abc import Iterable
from typing import NamedTuple

from bencium_gates.core.text import joined

NAME = "bencium-gates"


class Unquoted(str):
    """A word that means something to the shell, and is printed as it is."""


US = Unquoted(NAME)  # printed as whatever calls this program from the user's shell
AND = Unquoted("&&")

Command = tuple[str, ...]


class Fix(NamedTuple):
    why: str
    command: Command


Help = tuple[Fix | str, ...]  # a line each; a string is advice that has no command


def ours(*words: str) -> Command:
    return (US, *words)


def run(*words: str) -> Fix:
    """A command of ours that explains itself."""
    return Fix("", ours(*words))


def then(first: Command, *others: Command) -> Command:
    """Each runs if the one before it passed. Empty ones are left out."""
    words = [word for command in (first, *others) if command for word in (AND, *command)]
    return tuple(words[1:])


def shell_word(text: str) -> str:
    """Quoted so that pasting it runs nothing else."""
    if not text.isprintable():
        return "$'" + "".join(f"\\x{byte:02x}" for byte in text.encode(errors="surrogateescape")) + "'"
    quoted = shlex.quote(text)
    return f'"{text}"' if quoted != text and re.fullmatch(r"[\w ./@+:<>|-]+", text) else quoted


def command_line(command: Command, program: str = NAME) -> str:
    words = (word if isinstance(word, Unquoted) else shell_word(word) for word in command)
    return " ".join(program if word is US else word for word in words)


def help_text(help: Iterable[Fix | str], program: str = NAME) -> str:
    return "\n".join(
        line if isinstance(line, str) else joined(line.why, command_line(line.command, program), by=": ")
        for line in help
    )
