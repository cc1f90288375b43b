"""Which files a check's command could execute, told without reading any."""

from collections.abc import Iterator

from bencium_gates.readers.paths.names import is_test_case, split

SHELLS = {"sh", "bash", "zsh", "dash", "ksh", "source", "."}
SHELL_SUFFIXES = (".sh", ".bash", ".zsh")
PACKAGE_MANAGERS = {"npm", "yarn", "pnpm", "bun"}
SCRIPT_SEQUENCERS = {"npm-run-all", "npm-run-all2", "run-s", "run-p", "concurrently"}
MAKES = {"make", "gmake"}
_CALLERS = SHELLS | PACKAGE_MANAGERS | SCRIPT_SEQUENCERS | MAKES | {"--run"}
_SCRIPT_SUFFIXES = (*SHELL_SUFFIXES, ".py", ".js", ".mjs", ".cjs", ".ts", ".mts", ".cts", ".rb", ".pl", ".php", ".ps1")
_WORD_BREAKS = str.maketrans(";&|()`<>=", "\n\n\n\n\n\n   ", "\"'\\")


def may_be_script(path: str) -> bool:
    name = split(path)[1]
    return "." not in name or (name.endswith(_SCRIPT_SUFFIXES) and not is_test_case(name))


def may_be_executed(path: str, command: str) -> bool:
    """False only when `scripts.follow.executed(command, ...)` cannot hold this path, whatever the tree."""
    name, command = split(path)[1], command.lower()
    if may_be_script(name):
        return any(_calls_others(word) or _spells(word, name) for word in _words(command))
    if name == "package.json" or name.endswith((".mk", ".make", ".inc")) or "makefile" in name:
        return any(map(_calls_others, _words(command)))
    return name in command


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
