"""`bencium-gates handoff`."""

import click

from bencium_gates.actions.work import handoffs
from bencium_gates.actions.work.project import Project
from bencium_gates.actions.work.status import Status
from bencium_gates.cli.options import read_input
from bencium_gates.cli.outcome import Outcome, verb
from bencium_gates.core.errors import parse_file
from bencium_gates.core.fix import Fix, ours
from bencium_gates.formats.markdown import as_prose
from bencium_gates.formats.memory import LINE_LIMIT
from bencium_gates.formats.paths import HANDOFFS, MEMORY
from bencium_gates.formats.templates import render
from bencium_gates.formats.text import decode
from bencium_gates.git import branches, worktree


@verb
@click.argument("note", default="")
def command(note: str) -> Outcome:
    """Rewrite this branch's handoff, for whoever comes next.

    NOTE (- reads stdin) is what the files cannot tell: what was tried, and what you were about to do.
    Without one, the last note is kept.

    On the default branch it is a block of memory.md. On any other it is a file in .harness/archive/handoffs,
    so that branches merge cleanly. `context` prints it.
    """
    note = parse_file("standard input", read_input(note), decode) if note == "-" else note
    project = Project()
    earlier = handoffs.read(project, handoffs.here(project))
    note = as_prose(note) or earlier.rpartition("\n- Phase: ")[0].strip()
    pending = [path for path in worktree.uncommitted() if path != MEMORY and not path.startswith(f"{HANDOFFS}/")]
    facts = {"branch": branches.current_branch(), "uncommitted": pending}
    block = render("templates/handoff.md", **Status(project).data(), **facts, note=note).strip()
    path = handoffs.write(project, block)
    project.stage()
    is_long = (project.disk.read(MEMORY) or b"").count(b"\n") >= LINE_LIMIT
    step = Fix(f"memory has reached {LINE_LIMIT} lines", ours("promote", "--memory")) if is_long else None
    return Outcome(f"rewrote the handoff in {path}", {"path": path, "handoff": block}, next=step)
