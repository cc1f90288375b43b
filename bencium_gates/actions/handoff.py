"""`bencium-gates handoff`."""

import click

from bencium_gates.actions.work.project import Project
from bencium_gates.actions.work.status import Status
from bencium_gates.cli.options import read_input
from bencium_gates.cli.outcome import Outcome, verb
from bencium_gates.core.errors import parse_file
from bencium_gates.core.fix import Fix, ours
from bencium_gates.formats.markdown import as_prose
from bencium_gates.formats.memory import LINE_LIMIT, split_handoff, with_handoff
from bencium_gates.formats.paths import MEMORY
from bencium_gates.formats.templates import render
from bencium_gates.formats.text import decode
from bencium_gates.git import branches, worktree


@verb
@click.argument("note", default="")
def command(note: str) -> Outcome:
    """Rewrite the handoff block of memory.md, for whoever comes next.

    NOTE (- reads stdin) is what the files cannot tell: what was tried, and what you were about to do.
    Without one, the last note is kept.
    """
    note = parse_file("standard input", read_input(note), decode) if note == "-" else note
    project = Project()
    earlier = (project.disk.parsed(MEMORY, split_handoff) or ("", ""))[0]
    note = as_prose(note) or earlier.rpartition("\n- Phase: ")[0].strip()
    facts = {"branch": branches.current_branch(), "uncommitted": [p for p in worktree.uncommitted() if p != MEMORY]}
    block = render("templates/handoff.md", **Status(project).data(), **facts, note=note).strip()
    project.edit(MEMORY, lambda data: with_handoff(data or b"# Memory\n", block))
    project.stage()
    is_long = (project.disk.read(MEMORY) or b"").count(b"\n") >= LINE_LIMIT
    step = Fix(f"memory has reached {LINE_LIMIT} lines", ours("promote", "--memory")) if is_long else None
    return Outcome(f"rewrote the handoff in {MEMORY}", {"path": MEMORY, "handoff": block}, next=step)
