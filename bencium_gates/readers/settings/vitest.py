"""The `test` objects of Vite's and Vitest's configuration."""

from collections import defaultdict

from bencium_gates.readers.settings.javascript import apply, settings_in
from bencium_gates.readers.settings.patterns import matching
from bencium_gates.readers.settings.selection import Selection

_ROOT = 0
_MOST_PROJECTS = 20
_MOST_PATTERNS = 50

_Options = dict[str, list[str]]


def read(name: str, text: str, selection: Selection) -> None:
    projects = _projects(name, text)
    root = projects.pop(_ROOT, defaultdict(list))
    # Tests that one project excludes and another names are handed over, and still run.
    taken = {pattern for project in list(projects.values())[:_MOST_PROJECTS] for pattern in _run_by(project, root)}
    for project in projects.values():
        project["exclude"] = [pattern for pattern in project["exclude"] if pattern not in taken]
    for options in (root, *projects.values()):
        for option, values in options.items():
            apply(option, values, selection)


def _projects(name: str, text: str) -> dict[int, _Options]:
    projects: dict[int, _Options] = defaultdict(lambda: defaultdict(list))
    for parents, holder, option, values in settings_in(name, text):
        if parents[-1:] == ("test",):
            is_project = "workspace" in name or parents.count("test") > 1
            projects[holder if is_project else _ROOT][option] += values
    return projects


def _run_by(project: _Options, root: _Options) -> list[str]:
    excluded = project["exclude"] + root["exclude"]
    if len(excluded) > _MOST_PATTERNS:
        return []
    included = project["include"][:_MOST_PATTERNS]
    return [pattern for pattern in included if not any(matching(other, [pattern]) for other in excluded)]
