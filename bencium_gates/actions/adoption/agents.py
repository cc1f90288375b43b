"""Wires the guard into coding agents, takes it out, and says what would keep it from running."""

import os
import shutil
from collections.abc import Iterable, Iterator, Sequence

import click

from bencium_gates.actions.work.project import Project
from bencium_gates.core.errors import BadFile, GateError, parse_file
from bencium_gates.core.fix import NAME, run
from bencium_gates.core.text import joined
from bencium_gates.git.disk import read_file
from bencium_gates.hosts.agents import AGENTS
from bencium_gates.hosts.agents.agent import Agent
from bencium_gates.hosts.host import Protection

_OFF_PATH = f"agents look for {NAME} on PATH, and it is not there"


def _named(_: object, __: object, values: Sequence[str]) -> list[str] | None:
    names = [name for value in values for name in value.lower().replace(",", " ").split()]
    if values and not (names and {*AGENTS, "all", "none"}.issuperset(names)):
        raise click.BadParameter(f"give some of {','.join(AGENTS)}, or all, or none")
    return [name for name in AGENTS if name in names or "all" in names] if values else None


agents_option = click.option(
    "--agents",
    metavar="NAMES",
    multiple=True,
    callback=_named,
    help=f"The coding agents to guard: some of {','.join(AGENTS)}; or all, or none.",
)


def adopt(project: Project, named: list[str] | None, claude_hook: bool | None, is_first: bool, ask: bool) -> list[str]:
    """For `init`: wires those that are named or, the first time, those that the project shows signs of. Gives notes."""
    names = named or []
    if named is None and is_first:
        names = _agreed_to(_in_use(project) or ["claude"]) if ask and claude_hook is None else _in_use(project)
    if claude_hook is not None:
        names = ["claude"] * claude_hook + sorted(set(names) - {"claude"})
    hint = f"to stop a coding agent before the edit, and not only at the commit: {NAME} install --agents <names>"
    return wire(project, names)[1] or [hint] * is_first


def _agreed_to(names: list[str]) -> list[str]:
    titles = ", ".join(AGENTS[name].title for name in names)
    return names if click.confirm(f"Have {titles} ask the gates before each edit?", True, err=True) else []


def _in_use(project: Project) -> list[str]:
    return [name for name, agent in AGENTS.items() if any(_is_a_sign(project, path) for path in agent.signs)]


def _is_a_sign(project: Project, path: str) -> bool:
    """A CLAUDE.md that holds only a title and the import of AGENTS.md is ours."""
    lines = {line.strip() for line in _read(path).splitlines() if line.strip() and not line.startswith((b"<!--", b"#"))}
    return project.disk.has(path) and lines != {b"@AGENTS.md"}


def _read(path: str) -> bytes:
    return read_file(path) if os.path.isfile(path) else b""


def wire(project: Project, names: Iterable[str]) -> tuple[list[str], list[str]]:
    """The agents that are now wired, and notes. A file that cannot be edited is left as it is."""
    wired, notes = [], []
    for agent in (AGENTS[name] for name in names):
        try:
            project.edit(agent.file, agent.wired)
        except GateError as error:
            notes.append(f"{agent.title} is not guarded, and its file is left as it is: {error}")
        else:
            wired.append(agent.name)
            notes.append(f"{agent.title} is guarded, but {agent.caveat}")
    return wired, [*notes, *[_OFF_PATH] * bool(wired and not shutil.which(NAME))]


def unwire(project: Project, names: Iterable[str]) -> list[str]:
    """The agents that were wired."""
    agents = [AGENTS[name] for name in names if _is_wired(AGENTS[name])]
    rests = [parse_file(agent.file, _read(agent.file), agent.unwired) for agent in agents]  # before any is written
    for agent, rest in zip(agents, rests, strict=True):
        if rest:
            project.write(agent.file, rest)
        else:
            project.remove(agent.file)
    return [agent.name for agent in agents]


def _is_wired(agent: Agent) -> bool:
    try:
        return agent.call.encode() in _read(agent.file)
    except BadFile:
        return False


def guards() -> Iterator[Protection]:
    for agent in filter(_is_wired, AGENTS.values()):
        name, again = f"guard in {agent.title}", run("install", "--agents", agent.name)
        if gaps := agent.gaps(_read):
            yield Protection(name, gaps[0], (again, "and take out any setting that switches hooks off"))
        elif not shutil.which(NAME):
            yield Protection(name, _OFF_PATH, ("install it with pipx, or put its folder on PATH",))
        else:
            yield Protection(name, agent.distrust(), (f"start {agent.title} here, and trust the folder and its hooks",))


def remarks(project: Project) -> Iterator[str]:
    used = _in_use(project)
    for agent in AGENTS.values():
        if _is_wired(agent):
            yield f"{agent.title} has the guard, but {agent.caveat}"
        elif agent.name in used:
            yield joined(
                f"{agent.title} seems to be in use, and has no guard",
                None if agent.runs_git_hooks else "as it switches git hooks off, only CI judges its commits",
                f"add it with `{NAME} install --agents {agent.name}`",
                by="; ",
            )
    if others := [name for name, agent in AGENTS.items() if name not in used and not _is_wired(agent)]:
        yield f"no guard is wired for agents that this project shows no sign of: {', '.join(others)}"
