"""How a verb gives its result: as text or as JSON, with an exit code."""

import functools
import sys
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

import click

from bencium_gates.cli.findings import as_data, as_text
from bencium_gates.cli.terminal import labelled, say, say_json, tell
from bencium_gates.core.finding import Finding, refuses
from bencium_gates.core.fix import Fix
from bencium_gates.core.text import joined
from bencium_gates.hosts import services_here


class Outcome(NamedTuple):
    text: str
    data: Mapping[str, Any]
    passed: bool = True
    next: Fix | None = None


def verb(function: Callable[..., Outcome]) -> click.Command:
    """Make a command of a function that returns an Outcome, and give it --json."""

    @functools.wraps(function)
    def run(as_json: bool, **options: Any) -> int:
        outcome = function(**options)
        if as_json:
            say_json({"result": "passed" if outcome.passed else "failed", **outcome.data})
        else:
            say(joined(outcome.text, outcome.next and labelled("next", (outcome.next,))))
        return int(not outcome.passed)

    command = click.command()(run)
    command.params.append(click.Option(["--json", "as_json"], is_flag=True, help="Print one JSON document."))
    return command


def verdict(
    line: str, findings: list[Finding], notes: Iterable[str] = (), page: str | None = None, **data: Any
) -> Outcome:
    """The outcome of a verb that judges. A `page` of Markdown is printed in place of the findings."""
    shown, passed = [finding for finding in findings if finding.label], not refuses(findings)
    text = joined(as_text(shown, notes), line, by="\n\n")
    _publish(line, shown, page, text)
    document = {
        "result": "passed" if passed else "refused",
        "findings": as_data(shown),
        "excused": as_data(finding for finding in findings if not finding.label),
        "notes": list(notes),
    }
    return Outcome(page.rstrip() if page else text, document | data | ({"summary": page} if page else {}), passed)


def _publish(line: str, shown: list[Finding], page: str | None, text: str) -> None:
    for service in services_here():
        tell(text if page else "")  # the log still has every fix
        # A runner reads commands from both streams, and standard output may be promised.
        service.publish(line, shown, sys.stderr if page or "--json" in sys.argv else sys.stdout, page)
