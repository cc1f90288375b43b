"""Finds every test suite of a project, and what CI must do before it can run them."""

import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from bencium_gates.readers.paths.names import DOC_FOLDERS, TEST_FOLDERS, split
from bencium_gates.readers.project import node, python, small_stacks
from bencium_gates.readers.project.stack import PLAIN_FOLDER, Part, Setup, Stack
from bencium_gates.readers.project.tracked import TrackedFiles

STACKS = (
    python.STACK,
    node.STACK,
    small_stacks.GO,
    small_stacks.RUST,
    small_stacks.JVM,
    small_stacks.RUBY,
    small_stacks.PHP,
    small_stacks.DOTNET,
    small_stacks.ELIXIR,
)
_ASIDE = DOC_FOLDERS | {
    *("example", "examples", "sample", "samples", "demo", "demos", "template", "templates", "playground"),
    *("bench", "benchmark", "benchmarks", "fuzz"),
}


class Suite(NamedTuple):
    command: str  # to run at the root
    why: str
    folder: str = ""
    stack: Stack | None = None


def is_aside(path: str) -> bool:
    """Whether it belongs to an example, a template or a tool, whose tests are not the project's."""
    # Below these a folder may have any name, such as com/example.
    folders = takewhile(lambda folder: folder != "src" and folder not in TEST_FOLDERS, split(path)[0])
    return any(folder in _ASIDE or folder.startswith((".", "{{")) for folder in folders)


def find_suites(project: TrackedFiles, languages: Sequence[str]) -> tuple[list[Suite], Setup]:
    paths = [path for path in project.paths if not is_aside(path)]
    parts = [(stack, part) for stack in STACKS for part in _parts(project, paths, stack, languages)]
    found = sorted(_suites(parts), key=lambda one: one[0].folder)
    needed = [(stack, one) for _, stack, part in found for one in reversed([*part.upwards()])]
    return [suite for suite, _, _ in found] or _by_make(project), _setup(needed or _at_the_root(parts))


def _by_make(project: TrackedFiles) -> list[Suite]:
    return [Suite("make test", 'the Make target "test"')] if project.has_make_target("test") else []


def _at_the_root(parts: list[tuple[Stack, Part]]) -> list[tuple[Stack, Part]]:
    """Where we know no suite, these are what Make's or a person's command will need."""
    return [(stack, part) for stack, part in parts if not part.folder and _is_declared(stack, part)]


def _is_declared(stack: Stack, part: Part) -> bool:
    return any(map(re.compile(stack.manifests).fullmatch, part.paths))


def _folders(paths: list[str], stack: Stack, languages: Sequence[str]) -> set[str]:
    is_manifest = re.compile(stack.manifests).fullmatch
    folders = {folder for folder, name in map(posixpath.split, paths) if is_manifest(name)}
    if not stack.needs_manifest and set(languages[:1]) & set(stack.languages):
        folders.add("")
    return {
        name for name in folders if re.fullmatch(f"|{PLAIN_FOLDER}", name) and TEST_FOLDERS.isdisjoint(name.split("/"))
    }


def _parts(project: TrackedFiles, paths: list[str], stack: Stack, languages: Sequence[str]) -> list[Part]:
    """Each comes before those inside it."""
    owned: dict[str, list[str]] = {folder: [] for folder in sorted(_folders(paths, stack, languages))}

    def owner(path: str) -> str | None:
        while path and (path := path.rpartition("/")[0]) not in owned:
            pass
        return path if path in owned else None

    for path in paths if owned else ():
        if (folder := owner(path)) is not None:
            owned[folder].append(path.removeprefix(f"{folder}/"))
    parts: dict[str | None, Part] = {}
    for folder, names in owned.items():
        part = parts[folder] = Part(folder, names, project, parts.get(owner(folder)))
        if part.parent:
            part.parent.children.append(part)
    return list(parts.values())


def _suites(parts: list[tuple[Stack, Part]]) -> Iterator[tuple[Suite, Stack, Part]]:
    covering: set[Part] = set()
    for stack, part in parts:
        if covering.isdisjoint(part.upwards()) and (tests := stack.tests(part)):
            yield Suite(_inside(part, tests.command), tests.why, part.folder, stack), stack, part
            if tests.runs_children:
                covering.add(part)


def _inside(part: Part, command: str) -> str:
    return f"cd {part.folder} && {command}" if part.folder else command


def _setup(parts: Iterable[tuple[Stack, Part]]) -> Setup:
    whole = Setup()
    for stack, part in dict.fromkeys(parts):
        own = stack.setup(part)
        whole = whole.then(
            own._replace(lines=[f"({_inside(part, line)})" if part.folder else line for line in own.lines])
        )
    return whole
