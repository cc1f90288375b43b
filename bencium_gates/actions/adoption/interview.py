"""The questions of `init`. Each is also a flag, and one that nobody answers is left out, never guessed."""

import os
from typing import NamedTuple

import click

from bencium_gates.core.text import printable
from bencium_gates.formats.text import tidy
from bencium_gates.readers.project.scan import Scan

_QUESTIONS = {
    "name": "Project name",
    "problem": "What problem does it solve?",
    "user": "Who is its primary user?",
    "metric": "How is success measured?",
    "stack": "What is the stack?",
    "test": "Which command runs the tests?",
    "deploy": "Which command deploys it?",
}


class Answers(NamedTuple):
    name: str
    problem: str
    user: str
    metric: str
    stack: str
    test: str
    deploy: str


def interview(given: dict[str, str | None], scan: Scan, ask: bool) -> Answers:
    found = {
        "name": scan.name or os.path.basename(os.getcwd()),
        "stack": ", ".join(scan.languages),
        "test": scan.test_command,
        "deploy": scan.deploy_command,
    }
    answers = {}
    for name in Answers._fields:
        answer, default = given.get(name), printable(found.get(name) or "")
        if answer is None:
            answer = click.prompt(_QUESTIONS[name], default, show_default=bool(default), err=True) if ask else default
        answers[name] = answer.strip() if name in ("test", "deploy") else tidy(answer)
    return Answers(**answers)
