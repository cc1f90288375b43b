"""Follows npm, yarn, pnpm and bun into package.json scripts."""

import re
from fnmatch import fnmatchcase

from bencium_gates.readers.manifests.json_syntax import parse_json, scripts_of
from bencium_gates.readers.paths.scripts import PACKAGE_MANAGERS
from bencium_gates.readers.scripts.files import follow_file
from bencium_gates.readers.scripts.shell import FOLDER_OPTIONS, folder_option, locate, split_options
from bencium_gates.readers.scripts.walk import Walk
from bencium_gates.readers.text import folder_of

_WORKSPACE_OPTIONS = {"--workspace", "--filter", "-F"}
_IN_EVERY_MEMBER = {"--workspaces", "--ws", "-r", "--recursive"}
_SCRIPT_ALIASES = {"t": "test", "tst": "test"}
_RUNS = ("run", "run-script")
_EXECS = ("exec", "x")
_DEEPEST_FOLDER = 40


def _package(walk: Walk, folder: str) -> tuple[str, dict[str, str]]:
    """The nearest package.json, and its scripts."""
    parts = folder.split("/")[:_DEEPEST_FOLDER] if folder else []
    for depth in range(len(parts), -1, -1):
        path = "/".join([*parts[:depth], "package.json"])
        if (text := walk.text(path)) is not None:
            if path not in walk.packages:
                walk.packages[path] = scripts_of(text)
            return path, walk.packages[path]
    return "", {}


def follow_scripts(walk: Walk, names: list[str], folder: str) -> None:
    path, scripts = _package(walk, folder)
    for name in names:
        for label in (f"pre{name}", name, f"post{name}") if name in scripts else ():
            if label in scripts and walk.is_first_visit(path, label, ""):
                walk.found[path, label] = scripts[label]
                walk.shell(scripts[label], folder_of(path))


def follow_manager(walk: Walk, program: str, arguments: list[str], folder: str) -> None:
    workspace_options = {*_WORKSPACE_OPTIONS, "-w"} if program == "npm" else _WORKSPACE_OPTIONS
    arguments = ["--workspaces" if word == "-ws" else word for word in arguments]  # not `-w s`
    options, operands = split_options(arguments, FOLDER_OPTIONS | workspace_options, anywhere=True)
    folder = locate(folder, folder_option(options)) or ""
    workspace, operands = _workspace(options, workspace_options, operands)
    if operands and not _is_built_in(program, operands[0]):
        for home in [folder] if workspace is None else _members(walk, workspace, folder):
            _follow_verb(walk, program, operands, home)


def _workspace(options: dict[str, str], naming: set[str], operands: list[str]) -> tuple[str | None, list[str]]:
    """Which members are meant, and the other words. Yarn names them among its operands."""
    if operands[:1] == ["workspace"] and operands[1:]:
        return operands[1], operands[2:]
    if operands[:1] == ["workspaces"]:
        return "*", operands[2:] if operands[1:2] == ["foreach"] else operands[1:]
    every = None if _IN_EVERY_MEMBER.isdisjoint(options) else "*"
    return next(map(options.get, sorted(naming & options.keys())), every), operands


def follow_task_runner(walk: Walk, program: str, arguments: list[str], folder: str) -> None:
    """Any word may name a task, as in `turbo run lint test` and `nx run-many --targets=lint,test`."""
    tasks = [task for word in arguments for task in re.split("[,=#]", word)]
    for member in _members(walk, "*", folder):
        follow_scripts(walk, tasks, member)


def _follow_verb(walk: Walk, program: str, operands: list[str], folder: str) -> None:
    verb, *rest = operands
    words = rest if verb in _RUNS + _EXECS else [_SCRIPT_ALIASES.get(verb, verb), *rest]
    if words and verb not in _EXECS and words[0] in _package(walk, folder)[1]:
        follow_scripts(walk, words[:1], folder)
    elif words and not (program == "bun" and follow_file(walk, words[0], folder)):
        walk.shell(" ".join(words), folder)


def follow_sequencer(walk: Walk, program: str, arguments: list[str], folder: str) -> None:
    scripts = _package(walk, folder)[1]
    for argument in arguments:
        walk.steps += len(scripts) // 100
        if walk.is_spent():
            return
        manager, _, pattern = argument.partition(":")
        if program != "concurrently":
            pattern = argument
        elif manager not in PACKAGE_MANAGERS:
            walk.shell(argument, folder)
            continue
        pattern = pattern.partition(" ")[0][:200]
        follow_scripts(walk, [name for name in scripts if fnmatchcase(name, pattern)], folder)


def _is_built_in(program: str, verb: str) -> bool:
    if program == "npm":
        return verb not in ("test", "start", *_SCRIPT_ALIASES, *_RUNS, *_EXECS)
    return verb in ("", "install", "add") or (program, verb) == ("bun", "test")


def _members(walk: Walk, workspace: str, folder: str) -> list[str]:
    """The packages that a path, a name or a pattern selects. pnpm's `a...` and `[since]` may mean any."""
    pattern = "*" if re.search(r"\.\.\.|[!\[{]", workspace) else workspace.removeprefix("./")[:200]

    def is_selected(member: str) -> bool:
        name = str((parse_json(walk.text(f"{member}/package.json") or "") or {}).get("name"))
        return any(
            fnmatchcase(one, pattern) for one in (member.removeprefix(f"{folder}/"), name, name.partition("/")[2])
        )

    usual = (workspace, *(f"{home}/{workspace.rpartition('/')[2]}" for home in ("packages", "apps")))
    places = [place for one in usual if (place := locate(folder, one)) and walk.text(f"{place}/package.json")]
    below = (member for member in walk.members if not folder or member.startswith(f"{folder}/"))
    return places[:1] or list(filter(is_selected, below))
