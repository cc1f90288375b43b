"""`bencium-gates report`."""

import os
from datetime import datetime
from typing import Any

import click

from bencium_gates.actions.trail.history import Trail
from bencium_gates.actions.trail.timeline import report_data
from bencium_gates.actions.work.interrupted import open_repository
from bencium_gates.cli.outcome import Outcome, verb
from bencium_gates.core.errors import GateError
from bencium_gates.core.text import printable
from bencium_gates.formats.templates import render
from bencium_gates.git import files


@verb
@click.option("--html", type=click.Path(dir_okay=False), help="Write one self-contained page to this file.")
@click.option("--date", "day", type=click.DateTime(["%Y-%m-%d"]), help="Only what was live on this day, in UTC.")
def command(html: str | None, day: datetime | None) -> Outcome:
    """Show the trail for an auditor: releases and rollbacks, with who approved and what was verified."""
    repo = open_repository()
    head = repo.commit("HEAD")
    data = {
        "project": os.path.basename(os.getcwd()),
        "head": head,
        **report_data(Trail(repo, head), day and day.date()),
    }
    if html is None:
        return Outcome(render("templates/report.txt", **_printable(data)).rstrip(), data)
    target = os.path.abspath(os.path.join(repo.invoked_in, html))
    # The user named this place, so it may lie outside the repository. Inside, a link could have been planted.
    root = "." if target.startswith(f"{os.getcwd()}/") else os.path.dirname(target)
    files.check_writable(os.path.relpath(target, root), root)
    if os.path.isfile(target) and os.path.getsize(target) and not _is_report(target):
        raise GateError("is there already, and is not a report", "name another file", path=html)
    files.write(os.path.relpath(target, root), render("templates/report.html", **_printable(data)), root=root)
    return Outcome(f"wrote {html}", data)


def _is_report(path: str) -> bool:
    with open(path, "rb") as file:
        return b'content="bencium-gates"' in file.read(500)


def _printable(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _printable(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_printable(item) for item in value]
    return printable(value) if isinstance(value, str) else value
