"""The questions of `init`. Each is also a flag, and one that nobody answers is left out, never guessed."""

import os
from collections.abc import Sequence
from typing import NamedTuple

import click

from bencium_gates.actions.adoption.pick import Pick
from bencium_gates.cli.terminal import tell
from bencium_gates.core.text import printable
from bencium_gates.formats.text import tidy
from bencium_gates.readers.project.scan import Scan

_QUESTIONS = {
    "name": "Project name",
    "problem": "What problem does it solve?",
    "user": "Who is its primary user?",
    "metric": "How is success measured?",
    "stack": "What is the stack?",
}
_NONE = "-"


class Answers(NamedTuple):
    name: str
    problem: str
    user: str
    metric: str
    stack: str
    tests: list[Pick]
    deploy: str


def interview(given: dict[str, str | None], tests: Sequence[str], scan: Scan, ask: bool) -> Answers:
    def answer(name: str, question: str, default: str = "") -> str:
        told = given.get(name)
        return told if told is not None else _prompt(question, default) if ask else default

    found = {"name": printable(scan.name or os.path.basename(os.getcwd())), "stack": ", ".join(scan.languages)}
    words = {name: tidy(answer(name, question, found.get(name, ""))) for name, question in _QUESTIONS.items()}
    suites = [Pick("tests", suite.command, suite.why) for suite in scan.suites]
    chosen = [_as_told(command) for command in tests] if tests else _corrected(suites) if ask else suites
    deploy = answer("deploy", "Which command deploys it? (leave empty if none does)")
    return Answers(**words, tests=[one for one in chosen if one.value not in ("", _NONE)], deploy=deploy.strip())


def _prompt(question: str, default: str = "") -> str:
    return str(click.prompt(question, default, show_default=bool(default), err=True))


def _as_told(command: str) -> Pick:
    return Pick("tests", command.strip(), "as you said")


def _corrected(suites: list[Pick]) -> list[Pick]:
    if not suites:
        return [_as_told(_prompt("Which command runs the tests?"))]
    tell(f"Press Enter to keep a test command, type a better one, or type {_NONE} to leave it out.")
    typed = (_prompt(f"Which command runs the tests? (from {suite.why})", suite.value) for suite in suites)
    return [suite if text == suite.value else _as_told(text) for suite, text in zip(suites, typed, strict=True)]
