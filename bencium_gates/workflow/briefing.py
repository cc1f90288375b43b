"""What an agent must read after a reset, most urgent first and bounded in size."""

from __future__ import annotations

from bencium_gates.harness.acceptance import read_rows
from bencium_gates.harness.memory import split_handoff
from bencium_gates.harness.paths import ARCHIVE, MEMORY
from bencium_gates.harness.tasks import read_tasks
from bencium_gates.harness.text import decode
from bencium_gates.output.terminal import inert
from bencium_gates.workflow import planning
from bencium_gates.workflow.project import Project

_NEWEST_ENTRIES = 3
_OVERHEAD = 60  # a part's heading and its note of what was cut, beside its path


def briefing(project: Project, budget: int) -> list[dict[str, str]]:
    disk, checklist, plan = project.disk, project.policy.acceptance_file, planning.current_path(project)
    handoff, memory = disk.parsed(MEMORY, split_handoff) or ("", "")
    numbered = [name for name in disk.children(ARCHIVE) if name.endswith(".md") and name.partition("-")[0].isdecimal()]
    newest = sorted(numbered, key=lambda name: (int(name.partition("-")[0]), name), reverse=True)[:_NEWEST_ENTRIES]
    unticked = [f"- {'[deployed] ' * row.deployed}{row.text}" for row in read_rows(disk, checklist) if not row.ticked]

    def whole(title: str, path: str) -> tuple[str, str, str]:
        return title, path, disk.parsed(path, decode) or ""

    parts = [
        ("Handoff", MEMORY, handoff),
        ("Memory", MEMORY, memory),
        *(whole(name.title(), f".harness/{name}.md") for name in ("rules", "conventions", "constraints")),
        *([whole("Open plan", plan)] if plan else []),
        *(whole("Archive", f"{ARCHIVE}/{name}") for name in newest),
        ("Now", "tasks.md", "\n".join(f"- {task.title}" for task in read_tasks(project.disk).open)),
        ("Unticked rows", checklist, "\n".join(unticked)),
    ]
    parts = [(title, path, inert(text.strip()[:budget])) for title, path, text in parts if text.strip()]
    shares = _shares([len(text) for _, _, text in parts], budget - sum(len(path) + _OVERHEAD for _, path, _ in parts))
    return [
        {"title": title, "path": path, "text": text if len(text) <= share else f"{text[:share]}\n[cut: read the file]"}
        for (title, path, text), share in zip(parts, shares, strict=True)
    ]


def _shares(sizes: list[int], budget: int) -> list[int]:
    """Short parts stay whole, and the long ones share what is left, so no part crowds out another."""
    shares = [0] * len(sizes)
    for placed, index in enumerate(sorted(range(len(sizes)), key=sizes.__getitem__)):
        shares[index] = max(0, min(sizes[index], budget // (len(sizes) - placed)))
        budget -= shares[index]
    return shares
