"""Which files a check's command could execute, told without reading any."""

import re
from collections.abc import Iterator
from functools import cache

from bencium_gates.readers.paths.names import is_test_case, split

SHELLS = {"sh", "bash", "zsh", "dash", "ksh", "source", "."}
SHELL_SUFFIXES = (".sh", ".bash", ".zsh")
PACKAGE_MANAGERS = {"npm", "yarn", "pnpm", "bun"}
SCRIPT_SEQUENCERS = {"npm-run-all", "npm-run-all2", "run-s", "run-p", "concurrently"}
MAKES = {"make", "gmake"}
TASK_RUNNERS = {"turbo", "lerna", "nx"}  # which run a script in each member of a workspace
JUSTFILES = ("justfile", "Justfile", ".justfile", "JUSTFILE")
TOX_FILES = ("tox.ini", "setup.cfg", "pyproject.toml", "tox.toml")  # in the order that tox tries them
TOX_ENV = "tox environment "  # leads the label of one
_CALLERS = SHELLS | PACKAGE_MANAGERS | SCRIPT_SEQUENCERS | MAKES | TASK_RUNNERS | {"--run", "tox", "nox", "just"}
_CHECKING_WORDS = {"test", "tests", "check", "checks", "verify", "smoke", "e2e", "acceptance", "lint", "noxfile"}
_PRODUCT_FOLDERS = {"src", "lib", "app"}
_SCRIPT_SUFFIXES = (*SHELL_SUFFIXES, ".py", ".js", ".mjs", ".cjs", ".ts", ".mts", ".cts", ".rb", ".pl", ".php", ".ps1")
_WORD_BREAKS = str.maketrans(";&|()`<>=", "\n\n\n\n\n\n   ", "\"'\\")


def may_be_script(path: str) -> bool:
    name = split(path)[1]
    return "." not in name or (name.endswith(_SCRIPT_SUFFIXES) and not is_test_case(name))


def may_be_executed(path: str, command: str) -> bool:
    """False only when `scripts.follow.executed(command, ...)` cannot hold this path, whatever the tree."""
    name, command = split(path)[1], command.lower()
    if may_be_script(name) or name in JUSTFILES:
        return any(_calls_others(word) or _spells(word, name) for word in _words(command))
    return name in command or (_lists_commands(name) and any(map(_calls_others, _words(command))))


def is_a_check(path: str, label: str = "") -> bool:
    """Whether a script file, or the package script or target that is labelled, is named as one that checks."""
    if label:
        return label.startswith(TOX_ENV) or _says_it_checks(label.removeprefix("pre").removeprefix("post"))
    return _says_it_checks(path) and _PRODUCT_FOLDERS.isdisjoint(split(path)[0])


@cache  # a history changes the same paths again and again
def may_hold_a_check(path: str) -> bool:
    return _lists_commands(split(path)[1]) or (is_a_check(path) and may_be_script(path))


def _says_it_checks(name: str) -> bool:
    return any(word.lower() in _CHECKING_WORDS for word in re.findall(r"[A-Z]?[a-z\d]+|[A-Z]+", name))


def _lists_commands(name: str) -> bool:
    return (
        name in ("package.json", *TOX_FILES, *JUSTFILES)
        or name.endswith((".mk", ".make", ".inc"))
        or "makefile" in name
    )


def _words(command: str) -> Iterator[str]:
    """Cut more finely than a shell would, so that a command inside quotes is seen too."""
    for line in command.translate(_WORD_BREAKS).split("\n"):
        words = line.split()
        yield from words[:-1] if words[-1:] == ["."] else words  # a last "." is a folder, not `source`


def _calls_others(word: str) -> bool:
    _, slash, program = word.rpartition("/")
    return program in _CALLERS or program.endswith(SHELL_SUFFIXES) or bool(slash and program and "." not in program)


def _spells(word: str, name: str) -> bool:
    """As a path, or as a Python module."""
    return name in (word.rpartition("/")[2], word.rpartition(".")[2] + ".py")
