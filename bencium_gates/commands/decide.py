"""`bencium-gates decide`."""

from __future__ import annotations

import click

from bencium_gates.commands.common import Outcome, verb, words
from bencium_gates.harness.decisions import matching, read_record, record_id, record_paths, with_affects, with_status
from bencium_gates.harness.text import shell_word
from bencium_gates.model import GateError, Refusal
from bencium_gates.output.terminal import listed
from bencium_gates.workflow import archive, pending
from bencium_gates.workflow.consent import at_terminal
from bencium_gates.workflow.project import Project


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
    if bool(title) == bool(extend) or (extend and (supersedes or any(sections.values()))):
        raise GateError("give a TITLE with its reasons, or --extend ID alone", "bencium-gates decide --help")
    project = Project(cached=True)
    earlier = _accepted(project, name) if (name := extend or supersedes) else None
    affects = pending.undecided(project)
    if title:
        if not sections["why"] and not sections["context"] and at_terminal():
            sections["why"] = click.prompt("Why?", err=True)
        path = archive.add_decision(project, title, affects, **sections, supersedes=earlier and record_id(earlier))
        if earlier:
            project.edit(earlier, lambda data: with_status(data, f"superseded by {record_id(path)}"))
    elif earlier and affects:
        project.edit(path := earlier, lambda data: with_affects(data, affects))
    else:
        raise Refusal("nothing is waiting for a decision, so there is nothing to add")
    project.stage()
    record = read_record(project.disk, path)
    advice = "" if record and record.has_reasons else f"say why in it, then: git add {shell_word(path)}"
    text = f"{'wrote' if title else 'extended'} {path}{listed(affects)}"
    return Outcome(text, {"path": path, "id": record_id(path), "affects": affects}, next=advice)


def _accepted(project: Project, name: str) -> str:
    paths = matching(name, record_paths(project.disk, project.policy))
    if len(paths) != 1:
        raise GateError(f"{name} names {'several records:' + listed(paths) if paths else 'no decision record'}")
    record = read_record(project.disk, paths[0])
    if record and not record.accepted:
        raise GateError(f"is {record.status}, not accepted", path=paths[0])
    return paths[0]
