"""`bencium-gates decide`."""

import click

from bencium_gates.actions.work import archive, pending
from bencium_gates.actions.work.project import Project
from bencium_gates.cli.options import words
from bencium_gates.cli.outcome import Outcome, verb
from bencium_gates.cli.terminal import at_terminal
from bencium_gates.core.errors import GateError, Refusal
from bencium_gates.core.fix import Fix, run
from bencium_gates.core.text import listed
from bencium_gates.formats.decisions import matching, read_record, record_id, record_paths, with_affects, with_status
from bencium_gates.git import files


@verb
@click.argument("title", required=False, callback=words)
@click.option("--why", help="The reasons. A record that gives none is refused at the commit.")
@click.option("--context", help="What made a decision necessary.")
@click.option("--options", help="What else was considered.")
@click.option("--choice", help="What was chosen. [default: the title]")
@click.option("--consequences", help="What follows from it.")
@click.option("--supersedes", metavar="ID", help="Mark this earlier record as superseded.")
@click.option("--extend", metavar="ID", help="Write no new record; add the pending triggers to this one.")
def command(title: str | None, supersedes: str | None, extend: str | None, **sections: str | None) -> Outcome:
    """Write the next decision record, listing what is waiting for one under ## Affects."""
    if bool(title) == bool(extend) or (extend and any((supersedes, *sections.values()))):
        raise GateError("give a TITLE with its reasons, or --extend ID alone", run("decide", "--help"))
    project = Project(cached=True)
    earlier = _accepted(project, name) if (name := extend or supersedes) else ""
    affects = pending.undecided(project)
    path = _write(project, title, affects, earlier, sections) if title else _extend(project, earlier, affects)
    project.stage()
    text = f"{'wrote' if title else 'extended'} {path}{listed(affects)}"
    return Outcome(text, {"path": path, "id": record_id(path), "affects": affects}, next=_what_is_left(project, path))


def _write(project: Project, title: str, affects: list[str], superseded: str, sections: dict[str, str | None]) -> str:
    if not sections["why"] and not sections["context"] and at_terminal():
        sections["why"] = click.prompt("Why?", err=True)
    with files.together():
        path = archive.add_decision(
            project, title, affects, **sections, supersedes=superseded and record_id(superseded)
        )
        if superseded:
            project.edit(superseded, lambda data: with_status(data, f"superseded by {record_id(path)}"))
    return path


def _extend(project: Project, path: str, affects: list[str]) -> str:
    if not affects:
        raise Refusal("nothing is waiting for a decision, so there is nothing to add")
    project.edit(path, lambda data: with_affects(data, affects))
    return path


def _what_is_left(project: Project, path: str) -> Fix | None:
    record = read_record(project.disk, path)
    return None if record and record.has_reasons else Fix("say why in it, then", ("git", "add", path))


def _accepted(project: Project, name: str) -> str:
    paths = matching(name, record_paths(project.disk, project.policy))
    if len(paths) != 1:
        raise GateError(f"{name} names {'several records:' + listed(paths) if paths else 'no decision record'}")
    record = read_record(project.disk, paths[0])
    if record and not record.accepted:
        raise GateError(f"is {record.status}, not accepted", path=paths[0])
    return paths[0]
