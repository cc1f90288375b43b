"""What a verify command executes inside the repository: script files, package.json scripts, Make targets, tox."""

import re
from collections.abc import Callable, Iterable

from bencium_gates.readers.paths.scripts import (
    MAKES,
    PACKAGE_MANAGERS,
    SCRIPT_SEQUENCERS,
    SHELLS,
    TASK_RUNNERS,
    may_be_executed,
)
from bencium_gates.readers.scripts.files import follow_file, follow_shell
from bencium_gates.readers.scripts.just import follow_just
from bencium_gates.readers.scripts.make import follow_make
from bencium_gates.readers.scripts.npm import follow_manager, follow_scripts, follow_sequencer, follow_task_runner
from bencium_gates.readers.scripts.shell import split_options
from bencium_gates.readers.scripts.tox import follow_nox, follow_tox
from bencium_gates.readers.scripts.walk import Walk

Reader = Callable[[str], bytes | None]

_FOLLOWERS = {
    **dict.fromkeys(SHELLS, follow_shell),
    **dict.fromkeys(PACKAGE_MANAGERS, follow_manager),
    **dict.fromkeys(SCRIPT_SEQUENCERS, follow_sequencer),
    **dict.fromkeys(MAKES, follow_make),
    **dict.fromkeys(TASK_RUNNERS, follow_task_runner),
    "just": follow_just,
    "tox": follow_tox,
    "nox": follow_nox,
}
_INTERPRETER = re.compile(r"(?:python|pypy)[\d.]*|node|tsx|ts-node|deno|ruby|perl|php|pwsh|coverage")
_INTERPRETER_VALUE_OPTIONS = {"-W", "-X", "-r", "--require", "--import", "--loader", "--run", "--source", "--rcfile"}


def executed(command: str, read: Reader, members: Iterable[str] = ()) -> dict[tuple[str, str], str]:
    """(path, label) -> content. The label is a script's or a target's name, or "" for a whole file.

    A command that runs in every package of a workspace is followed into those among the `members`.
    """
    return follow(command, read, members)[0]


def follow(command: str, read: Reader, members: Iterable[str] = ()) -> tuple[dict[tuple[str, str], str], bool]:
    """What is `executed`, and whether that is all: it is not if the walk met a limit."""
    walk = Walk(read, _follow)
    walk.members += members
    walk.shell(command, "")
    # Hooks skip the other paths, and the audit must not refuse what they could not see.
    paths = {path for path in {path for path, _ in walk.found} if may_be_executed(path, command)}
    return {key: content for key, content in walk.found.items() if key[0] in paths}, not (
        walk.is_cut_short or walk.is_spent()
    )


def _follow(walk: Walk, words: list[str], folder: str) -> None:
    program, arguments = words[0].rpartition("/")[2], words[1:]
    if "/" in words[0] and follow_file(walk, words[0], folder):
        return
    if program in _FOLLOWERS:
        _FOLLOWERS[program](walk, program, arguments, folder)
    elif _INTERPRETER.fullmatch(program) or program.startswith("$"):  # "$PYTHON check.py"
        _follow_interpreter(walk, arguments[1:] if arguments[:1] == ["run"] else arguments, folder)
    elif program.endswith(".py"):  # behind `uv run`
        follow_file(walk, words[0], folder)


def _follow_interpreter(walk: Walk, arguments: list[str], folder: str) -> None:
    options, operands = split_options(arguments, _INTERPRETER_VALUE_OPTIONS)
    if "--run" in options:
        follow_scripts(walk, [options["--run"]], folder)
    elif not operands or not {"--test", "--check", "-c", "-e", "-p", "--eval"}.isdisjoint(options):
        return
    elif "-m" not in options:
        follow_file(walk, operands[0], folder)
    elif operands[0] in ("tox", "nox"):
        _follow(walk, operands, folder)
    elif operands[:2] == ["coverage", "run"] and "coverage" not in operands[2:]:
        _follow_interpreter(walk, operands[2:], folder)
    else:
        follow_file(walk, operands[0].replace(".", "/") + ".py", folder)
