"""What an agent must read after a reset, most urgent first and bounded in size."""

from collections.abc import Iterator
from typing import NamedTuple

from bencium_gates.actions.work import handoffs, planning
from bencium_gates.actions.work.project import Project
from bencium_gates.core.text import inert
from bencium_gates.formats.acceptance import read_rows
from bencium_gates.formats.memory import split_handoff
from bencium_gates.formats.paths import ARCHIVE, MEMORY
from bencium_gates.formats.tasks import read_tasks, tasks_path
from bencium_gates.formats.text import decode

_NEWEST_ENTRIES = 3
_MERGED_HANDOFFS = 2
_OVERHEAD = 60  # a part's heading and its note of what was cut, beside its path


class Excerpt(NamedTuple):
    title: str
    path: str
    text: str


def briefing(project: Project, budget: int) -> list[Excerpt]:
    parts = [part._replace(text=inert(part.text.strip()[:budget])) for part in _parts(project) if part.text.strip()]
    shares = _shares([len(part.text) for part in parts], budget - sum(len(part.path) + _OVERHEAD for part in parts))
    return [
        part if len(part.text) <= share else part._replace(text=f"{part.text[:share]}\n[cut: read the file]")
        for part, share in zip(parts, shares, strict=True)
    ]


def _parts(project: Project) -> Iterator[Excerpt]:
    disk, checklist = project.disk, project.policy.acceptance_file
    own = handoffs.here(project)
    for path in dict.fromkeys((own, MEMORY, *handoffs.elsewhere(project)[:_MERGED_HANDOFFS])):
        yield Excerpt("Handoff" if path == own else "Handoff of another branch", path, handoffs.read(project, path))
    yield Excerpt("Memory", MEMORY, (disk.parsed(MEMORY, split_handoff) or ("", ""))[1])
    for title, path in _whole_files(project):
        yield Excerpt(title, path, disk.parsed(path, decode) or "")
    yield Excerpt("Now", tasks_path(disk), "\n".join(f"- {task.title}" for task in read_tasks(disk).open))
    unticked = (f"- {'[deployed] ' * row.deployed}{row.text}" for row in read_rows(disk, checklist) if not row.ticked)
    yield Excerpt("Unticked rows", checklist, "\n".join(unticked))


def _whole_files(project: Project) -> Iterator[tuple[str, str]]:
    yield from ((name.title(), f".harness/{name}.md") for name in ("rules", "conventions", "constraints"))
    if plan := planning.current_path(project):
        yield "Open plan", plan
    names = (
        name for name in project.disk.names(ARCHIVE) if name.endswith(".md") and name.partition("-")[0].isdecimal()
    )
    newest = sorted(names, key=lambda name: (int(name.partition("-")[0]), name), reverse=True)
    yield from (("Archive", f"{ARCHIVE}/{name}") for name in newest[:_NEWEST_ENTRIES])


def _shares(sizes: list[int], budget: int) -> list[int]:
    """Short parts stay whole, and the long ones share what is left, so no part crowds out another."""
    shares = [0] * len(sizes)
    for placed, index in enumerate(sorted(range(len(sizes)), key=sizes.__getitem__)):
        shares[index] = max(0, min(sizes[index], budget // (len(sizes) - placed)))
        budget -= shares[index]
    return shares
