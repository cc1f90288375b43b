"""Runs one of our own verbs inside the guard, whose output belongs to the agent's protocol."""

from contextlib import redirect_stderr, redirect_stdout
from io import StringIO

import click

from bencium_gates.actions.work.consent import REHEARSAL, Unanswered
from bencium_gates.cli.group import group
from bencium_gates.core.fix import NAME


class _Paragraphs(StringIO):
    """Keeps apart what is printed apart."""

    def __init__(self) -> None:
        super().__init__()
        self.parts: list[str] = []

    def write(self, text: str) -> int:
        self.parts += filter(None, [text.strip("\n")])
        return len(text)


def output_of(args: list[str]) -> str:
    with redirect_stdout(StringIO()) as output, redirect_stderr(StringIO()):
        group.main(args, NAME, standalone_mode=False)
    return output.getvalue().strip()


def rehearse(args: list[str]) -> tuple[Unanswered, list[str]] | None:
    """The question that a verb would put to a person, and what it shows first. It stops there, and writes nothing."""
    with redirect_stdout(StringIO()), redirect_stderr(_Paragraphs()) as shown:
        try:
            group.main(args, NAME, standalone_mode=False, obj=REHEARSAL)
        except Unanswered as question:
            return (question, shown.parts) if question.is_for_a_prompt else None
        except click.UsageError:
            pass  # the real run will say so
    return None
