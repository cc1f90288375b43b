"""Numbered records: decisions, retros, finished plans and demoted memory."""

from datetime import date
from itertools import count

from bencium_gates.actions.work.project import Project
from bencium_gates.formats.decisions import next_id
from bencium_gates.formats.paths import ARCHIVE
from bencium_gates.formats.templates import render
from bencium_gates.formats.text import slug
from bencium_gates.git import files


def next_path(project: Project, name: str, folder: str = ARCHIVE) -> str:
    """A free path, under the next number or today's date. Hold the lock until it is written."""
    stem = f"{folder}/{_next_id(project, folder)}-{name}"
    paths = (f"{stem}{f'-{number}' * (number > 1)}.md" for number in count(1))
    return next(path for path in paths if not project.disk.has(path) and not project.committed.has(path))


def _next_id(project: Project, folder: str) -> str:
    names = {*project.disk.names(folder), *project.committed.names(folder)}
    return next_id(names, None if folder == ARCHIVE else date.today())


def add_record(project: Project, kind: str, title: str, folder: str, **sections: object) -> str:
    with files.locked():
        path = next_path(project, f"{kind}-{slug(title)}" if folder == ARCHIVE else slug(title), folder)
        heading = f"{_next_id(project, folder)} \u2014 {title}"
        project.write(path, render(f"templates/{kind}.md", heading=heading, date=date.today(), **sections))
    return path


def add_decision(project: Project, title: str, affects: list[str], **given: str | None) -> str:
    sections = dict.fromkeys(("context", "options", "why", "consequences", "supersedes")) | given
    sections["choice"] = given.get("choice") or title
    return add_record(project, "decision", title, project.policy.decision_dirs[0], affects=affects, **sections)
