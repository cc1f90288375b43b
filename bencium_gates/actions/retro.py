"""`bencium-gates retro`."""

import click

from bencium_gates.actions.work import archive
from bencium_gates.actions.work.project import Project
from bencium_gates.cli.options import words
from bencium_gates.cli.outcome import Outcome, verb
from bencium_gates.core.fix import Fix
from bencium_gates.engine.ledger import open_ledger
from bencium_gates.formats.environments import PRODUCTION
from bencium_gates.formats.paths import ARCHIVE
from bencium_gates.receipts.rollback import Rollback
from bencium_gates.receipts.standing import Standing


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
    last = Standing(open_ledger(project.repo), PRODUCTION, project.trust).last
    if trigger is None and isinstance(last, Rollback):
        trigger = f"the rollback of {last.time[:10]}: {last.facts['reason']}"
    path = archive.add_record(project, "retro", title, ARCHIVE, trigger=trigger or title, **sections)
    project.stage()
    step = None if all(sections.values()) else Fix("fill in its empty sections, then", ("git", "add", path))
    return Outcome(f"wrote {path}", {"path": path}, next=step)
