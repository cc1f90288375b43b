"""`bencium-gates report`."""

import os
from datetime import datetime
from typing import Any

import click

from bencium_gates.actions.trail.history import Trail
from bencium_gates.actions.trail.stretches import Data
from bencium_gates.actions.trail.table import Table, as_csv
from bencium_gates.actions.trail.timeline import Timeline, on_day
from bencium_gates.actions.work.interrupted import open_repository
from bencium_gates.cli.options import env_option
from bencium_gates.cli.outcome import Outcome, verb
from bencium_gates.cli.terminal import tell
from bencium_gates.core.errors import GateError
from bencium_gates.core.text import joined, printable
from bencium_gates.engine.ledger import unseen
from bencium_gates.formats.config import read_config
from bencium_gates.formats.templates import render
from bencium_gates.git import files
from bencium_gates.git.repository import Repository

_DAY = click.DateTime(["%Y-%m-%d"])
_OURS = (b'content="bencium-gates"', b'"environment","commit","change"')


@verb
@env_option
@click.option("--html", type=click.Path(dir_okay=False), help="Write one self-contained page to this file.")
@click.option("--csv", is_flag=False, flag_value="-", metavar="[FILE]", help="Only the table of changes, as CSV.")
@click.option("--since", type=_DAY, help="Only what was deployed on this day or later, in UTC.")
@click.option("--until", type=_DAY, help="Only what was deployed on this day or earlier, in UTC.")
@click.option("--date", "day", type=_DAY, help="Only what was live on this day, in UTC.")
def command(env: str, html: str | None, csv: str | None, **days: datetime | None) -> Outcome:
    """Show the trail for an auditor: each change that went out, who said yes to it, and what was verified."""
    repo = open_repository()
    head = repo.commit("HEAD")
    period = _period(**{name: day.date().isoformat() if day else None for name, day in days.items()})
    data = {"project": os.path.basename(os.getcwd()), "head": head, **_data(Trail(repo, head), env.lower(), period)}
    tell(joined(*(f"note: {note}" for note in data["notes"])) if csv else "")
    if html:
        _write(repo, html, render("templates/report.html", **_printable(data)))
    if csv == "-":
        return Outcome(as_csv(data["changes"]).replace("\r\n", "\n").rstrip(), data)
    if csv:
        _write(repo, csv, "\ufeff" + as_csv(data["changes"]))  # without the mark, Excel does not read it as UTF-8
    wrote = joined(html, csv, by=" and ")
    return Outcome(f"wrote {wrote}" if wrote else render("templates/report.txt", **_printable(data)).rstrip(), data)


def _period(since: str | None, until: str | None, day: str | None) -> dict[str, str | None]:
    if day and (since or until):
        raise GateError("--date cannot be combined with --since or --until")
    if since and until and since > until:
        raise GateError("--since is later than --until")
    return {"since": since, "until": until, "date": day}


def _data(trail: Trail, environment: str, period: dict[str, str | None]) -> Data:
    if not trail.ledger.entries(environment):  # one that has since been removed still has its trail
        read_config(trail.repo.tree(trail.repo.head())).environment(environment)
    timeline = Timeline(trail, environment)
    events, live = _within(timeline, period)
    shown = {event["time"] for event in events}
    return period | {
        "environment": environment,
        "notes": [*trail.notes, *filter(None, [unseen(trail.ledger)])],
        "unreleased": None if period["date"] or period["until"] else timeline.unreleased,
        "live": live,
        "changes": [row for row in Table(trail, timeline, environment).rows() if row["deployed_at"] in shown],
        "timeline": events[::-1],
    }


def _within(timeline: Timeline, period: dict[str, str | None]) -> tuple[list[Data], list[Data]]:
    if period["date"]:
        return on_day(timeline.events, period["date"])
    since, until = period["since"] or "", period["until"] or "9999"
    return [event for event in timeline.events if since <= event["time"][:10] <= until], timeline.live


def _write(repo: Repository, path: str, text: str) -> None:
    target = os.path.abspath(os.path.join(repo.invoked_in, path))
    # The user named this place, so it may lie outside the repository. Inside, a link could have been planted.
    root = "." if target.startswith(f"{os.getcwd()}/") else os.path.dirname(target)
    files.check_writable(os.path.relpath(target, root), root)
    if os.path.isfile(target) and os.path.getsize(target) and not _is_report(target):
        raise GateError("is there already, and is not a report", "name another file", path=path)
    files.write(os.path.relpath(target, root), text, root=root)


def _is_report(path: str) -> bool:
    with open(path, "rb") as file:
        start = file.read(500)
    return any(mark in start for mark in _OURS)


def _printable(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _printable(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_printable(item) for item in value]
    return printable(value) if isinstance(value, str) else value
