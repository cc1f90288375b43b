"""`bencium-gates handoff`."""

from __future__ import annotations

import click

from bencium_gates.commands.common import Outcome, read_input, verb
from bencium_gates.harness.markdown import as_prose
from bencium_gates.harness.memory import LINE_LIMIT, split_handoff, with_handoff
from bencium_gates.harness.paths import MEMORY
from bencium_gates.harness.text import decode
from bencium_gates.model import parse_file
from bencium_gates.output.templates import render
from bencium_gates.repo import branches, worktree
from bencium_gates.workflow.project import Project
from bencium_gates.workflow.standing import standing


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
    block = render("templates/handoff.md", **standing(project), **facts, note=note).strip()
    project.edit(MEMORY, lambda data: with_handoff(data or b"# Memory\n", block))
    project.stage()
    is_long = (project.disk.read(MEMORY) or b"").count(b"\n") >= LINE_LIMIT
    advice = f"memory has reached {LINE_LIMIT} lines: bencium-gates promote --memory" if is_long else ""
    return Outcome(f"rewrote the handoff in {MEMORY}", {"path": MEMORY, "handoff": block}, next=advice)
