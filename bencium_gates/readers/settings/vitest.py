"""The `test` objects of Vite's and Vitest's configuration."""

from collections import defaultdict

from bencium_gates.readers.settings.javascript import (
    Setting,
    apply,
    apply_switch,
    is_about_tests,
    read_floor,
    settings_in,
)
from bencium_gates.readers.settings.patterns import may_match
from bencium_gates.readers.settings.selection import Selection

_ROOT = 0
_MOST_PROJECTS = 20
_MOST_PATTERNS = 50

_Options = dict[str, list[str]]


def read(name: str, text: str, selection: Selection) -> None:
    if "test" not in text:
        return
    settings = list(settings_in(name, text))
    if name.startswith("vitest.config.") and name.count(".") == 2 and "vite.config" not in text:
        selection.claims.add("vitest")
    for setting in settings:
        read_floor(setting.parents, setting.option, setting.scalar, selection, "vitest")
    _read_projects(_projects(name, settings, selection), selection)


def _read_projects(projects: dict[int, _Options], selection: Selection) -> None:
    root = projects.pop(_ROOT, defaultdict(list))
    selection.projects = [(it["include"], it["exclude"] + root["exclude"]) for it in projects.values()][:_MOST_PROJECTS]
    # Tests that one project excludes and another names are handed over, and still run.
    taken = {pattern for project in selection.projects for pattern in _run_by(*project)}
    for project in projects.values():
        project["exclude"] = [pattern for pattern in project["exclude"] if pattern not in taken]
    for options in (root, *projects.values()):
        for option, values in options.items():
            apply(option, values, selection)


def _projects(name: str, settings: list[Setting], selection: Selection) -> dict[int, _Options]:
    projects: dict[int, _Options] = defaultdict(lambda: defaultdict(list))
    for parents, holder, option, values, scalar in filter(is_about_tests, settings):
        if parents[-1:] == ("test",):
            is_project = "workspace" in name or parents.count("test") > 1
            projects[holder if is_project else _ROOT][option] += values
            apply_switch(option, scalar or " ".join(values), selection)
    return projects


def _run_by(included: list[str], excluded: list[str]) -> list[str]:
    if len(excluded) > _MOST_PATTERNS:
        return []
    return [
        pattern for pattern in included[:_MOST_PATTERNS] if not any(may_match(other, pattern) for other in excluded)
    ]
