"""Numbered records: decisions, retros, finished plans and demoted memory."""

from datetime import date

from bencium_gates.actions.work.project import Project
from bencium_gates.formats.decisions import next_number
from bencium_gates.formats.paths import ARCHIVE
from bencium_gates.formats.templates import render
from bencium_gates.formats.text import slug
from bencium_gates.git import files


def next_path(project: Project, name: str, folder: str = ARCHIVE) -> str:
    """`NNNN-<name>.md` under the next free number. Hold the lock until it is written."""
    number = max(next_number(tree, folder) for tree in (project.disk, project.committed))
    return f"{folder}/{number:04d}-{name}.md"


def add_record(project: Project, kind: str, title: str, folder: str, **sections: object) -> str:
    with files.locked():
        path = next_path(project, f"{kind}-{slug(title)}" if folder == ARCHIVE else slug(title), folder)
        heading = f"{path.rpartition('/')[2].partition('-')[0]} \u2014 {title}"
        project.write(path, render(f"templates/{kind}.md", heading=heading, date=date.today(), **sections))
    return path


def add_decision(project: Project, title: str, affects: list[str], **given: str | None) -> str:
    sections = dict.fromkeys(("context", "options", "why", "consequences", "supersedes")) | given
    sections["choice"] = given.get("choice") or title
    return add_record(project, "decision", title, project.policy.decision_dirs[0], affects=affects, **sections)
