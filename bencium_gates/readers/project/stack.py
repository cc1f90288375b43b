"""What `init` must know of a language's tools: how they run tests, and how CI gets ready for that."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from bencium_gates.readers.project.tracked import TrackedFiles

# Only such a name goes into a command or a workflow, where quoting would not stop GitHub from expanding "${{".
PLAIN_FOLDER = r"[\w@][\w./@-]*"


def place_of(command: str) -> tuple[str, str]:
    """The folder that a command opens by changing to, and the rest of it."""
    found = re.fullmatch(rf"cd ({PLAIN_FOLDER}) && (.*)", command)
    return (found[1].rstrip("/"), found[2]) if found else ("", command)


class Part(TrackedFiles):
    """A folder with a manifest of its own. It holds the files that no part of the same stack inside it does."""

    def __init__(self, folder: str, paths: list[str], project: TrackedFiles, parent: "Part | None") -> None:
        super().__init__(paths, lambda name: project.data(self.full(name)))
        self.folder, self.parent, self.project = folder, parent, project
        self.children: list[Part] = []

    def full(self, name: str) -> str:
        return f"{self.folder}/{name}" if self.folder else name

    def upwards(self) -> Iterator["Part"]:
        """Itself, then each part that it lies in."""
        yield self
        if self.parent:
            yield from self.parent.upwards()


class Tests(NamedTuple):
    command: str  # to run in the part's folder
    why: str
    runs_children: bool = False


class Action(NamedTuple):
    """A step of a GitHub workflow that installs a toolchain."""

    uses: str
    inputs: Mapping[str, str] = {}


class Setup(NamedTuple):
    tools: Sequence[str] = ()  # shell lines that install a package manager, or system packages
    lines: Sequence[str] = ()  # shell lines that install the dependencies
    paths: Sequence[str] = ()  # folders for PATH; the last wins
    actions: Sequence[Action] = ()

    def then(self, other: "Setup") -> "Setup":
        """Both, with nothing twice. Of two uses of an action, the first stands."""
        actions: dict[str, Action] = {}
        for action in (*self.actions, *other.actions):
            actions.setdefault(action.uses.partition("@")[0], action)
        return Setup(
            list(dict.fromkeys((*self.tools, *other.tools))),
            list(dict.fromkeys((*self.lines, *other.lines))),
            list(dict.fromkeys((*self.paths, *other.paths))),
            list(actions.values()),
        )


class Stack(NamedTuple):
    name: str
    languages: tuple[str, ...]
    manifests: str  # a regular expression for a file's name
    tests: Callable[[Part], Tests | None]
    setup: Callable[[Part], Setup]  # whose lines run in the part's folder
    image: str  # a container image that has its tools
    needs_manifest: bool = True
