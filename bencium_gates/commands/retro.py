"""`bencium-gates retro`."""

from __future__ import annotations

import click

from bencium_gates.commands.common import Outcome, verb, words
from bencium_gates.harness.paths import ARCHIVE
from bencium_gates.harness.text import shell_word
from bencium_gates.workflow import archive
from bencium_gates.workflow.ledger import newest
from bencium_gates.workflow.project import Project


@verb
@click.argument("title", callback=words)
@click.option("--trigger", callback=words, help="What set it off. [default: the rollback, if that came last]")
@click.option("--what", help="What happened.")
@click.option("--chain", help="The chain of causes.")
@click.option("--root-cause", help="The cause behind the others.")
@click.option("--fix", help="The fix, applied or planned.")
@click.option("--learned", help="What was learned.")
@click.option("--prevention", help="What stops it happening again.")
def command(title: str, trigger: str | None, **sections: str | None) -> Outcome:
    """Write a post-mortem to the archive."""
    project = Project()
    deploy, rollback = newest(project, "deploy"), newest(project, "rollback")
    if trigger is None and rollback and (deploy is None or rollback.time > deploy.time):
        trigger = f"the rollback of {rollback.time[:10]}: {rollback.facts['reason']}"
    path = archive.add_record(project, "retro", title, ARCHIVE, trigger=trigger or title, **sections)
    project.stage()
    advice = "" if all(sections.values()) else f"fill in its empty sections, then: git add {shell_word(path)}"
    return Outcome(f"wrote {path}", {"path": path}, next=advice)
