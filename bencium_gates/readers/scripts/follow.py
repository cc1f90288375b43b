"""What a verify command executes inside the repository: script files, package.json scripts and Make targets."""

from __future__ import annotations

import re

from bencium_gates.readers.manifests.text import decode, folder_of
from bencium_gates.readers.paths import (
    MAKES,
    PACKAGE_MANAGERS,
    SCRIPT_SEQUENCERS,
    SHELL_SUFFIXES,
    SHELLS,
    may_be_executed,
    may_be_script,
)
from bencium_gates.readers.scripts.shell import commands, locate, split_options, unwrap

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from bencium_gates.readers.scripts.makefile import Makefile

_INTERPRETER = re.compile(r"(?:python|pypy)[\d.]*|node|tsx|ts-node|deno|ruby|perl|php|pwsh|coverage")
_INTERPRETER_VALUE_OPTIONS = {"-W", "-X", "-r", "--require", "--import", "--loader", "--run", "--source", "--rcfile"}
_SHELL_SHEBANG = re.compile(r"#![^\n]{0,80}\b(?:ba|z|da|k)?sh\b")

# Scripts may call each other without end, and a hook must answer.
_DEEPEST = 40
_MOST_STEPS = 10_000
_LONGEST_FOLLOWED = 200_000


def executed(command: str, read: Callable[[str], bytes | None]) -> dict[tuple[str, str], str]:
    """(path, label) -> content. The label is a script's or a target's name, or "" for a whole file."""
    walk = Walk(read)
    walk.shell(command.replace("\r\n", "\n"), "")
    # Hooks skip the other paths, and the audit must not refuse what they could not see.
    paths = {path for path in {path for path, _ in walk.found} if may_be_executed(path, command)}
    return {key: content for key, content in walk.found.items() if key[0] in paths}


class Walk:
    """What has been found so far, and the files read on the way."""

    def __init__(self, read: Callable[[str], bytes | None]) -> None:
        self.found: dict[tuple[str, str], str] = {}
        self._read = read
        self._texts: dict[str, str | None] = {}
        self.packages: dict[str, dict[str, str]] = {}
        self.makefiles: dict[tuple[str, str], Makefile] = {}
        self._visited: set[tuple[str, str, str]] = set()
        self._depth = self.steps = 0

    def shell(self, text: str, folder: str, script: str = "") -> None:
        if self._depth >= _DEEPEST or self.is_spent():
            return
        self._depth += 1
        outer = []
        self.steps += min(len(text), _LONGEST_FOLLOWED) // 100
        for words in commands(text[:_LONGEST_FOLLOWED], folder_of(script)):
            if words == ["("]:
                outer.append(folder)
            elif words == [")"]:
                folder = outer.pop() if outer else folder
            else:
                words, moved = unwrap(words)
                if words[:1] in (["cd"], ["pushd"]):
                    outer += [folder] if words[0] == "pushd" else []
                    folder = locate(folder, words[-1]) or "" if len(words) > 1 else ""
                elif words == ["popd"] and outer:
                    folder = outer.pop()
                elif words and not self.is_spent() and (place := locate(folder, moved)) is not None:
                    self._run(words, place)
        self._depth -= 1

    def text(self, path: str | None) -> str | None:
        if not path or not path.isprintable():
            return None
        if path not in self._texts:
            data = self._read(path)
            self._texts[path] = None if data is None else decode(data)
        return self._texts[path]

    def is_spent(self) -> bool:
        return self.steps > _MOST_STEPS

    def is_first_visit(self, path: str, label: str, folder: str) -> bool:
        self.steps += 1
        is_first = (path, label, folder) not in self._visited and not self.is_spent()
        self._visited.add((path, label, folder))
        return is_first

    def _run(self, words: list[str], folder: str) -> None:
        program, arguments = words[0].rpartition("/")[2], words[1:]
        if "/" in words[0] and self.file(words[0], folder):
            return
        if program in SHELLS:
            options, operands = split_options([w for w in arguments if w != "pipefail"], set())
            if operands and any(option[1] != "-" and "c" in option for option in options if option[1:]):
                self.shell(operands[0], folder)
            elif operands:
                self.file(operands[0], folder, is_shell=True)
        elif program in PACKAGE_MANAGERS:
            from bencium_gates.readers.scripts.scripts_node import follow_manager

            follow_manager(self, program, arguments, folder)
        elif program in SCRIPT_SEQUENCERS:
            from bencium_gates.readers.scripts.scripts_node import follow_sequencer

            follow_sequencer(self, program, arguments, folder)
        elif program in MAKES:
            from bencium_gates.readers.scripts.scripts_make import follow_make

            follow_make(self, arguments, folder)
        elif _INTERPRETER.fullmatch(program) or program.startswith("$"):  # "$PYTHON check.py"
            self._interpreter(arguments[1:] if arguments[:1] == ["run"] else arguments, folder)
        elif program.endswith(".py"):  # behind `uv run`
            self.file(words[0], folder)

    def file(self, name: str, folder: str, is_shell: bool = False) -> bool:
        path = locate(folder, name)
        text = self.text(path) if path and may_be_script(path) else None
        if path is None or text is None:
            return False
        # A build tool's wrapper is generated, and is replaced whenever the tool is updated.
        if path.rpartition("/")[2] not in ("gradlew", "mvnw") and self.is_first_visit(path, "", folder):
            self.found[path, ""] = text
            if is_shell or path.endswith(SHELL_SUFFIXES) or _SHELL_SHEBANG.match(text):
                self.shell(text, folder, path)
        return True

    def _interpreter(self, arguments: list[str], folder: str) -> None:
        options, operands = split_options(arguments, _INTERPRETER_VALUE_OPTIONS)
        if "--run" in options:
            from bencium_gates.readers.scripts.scripts_node import follow_scripts

            follow_scripts(self, [options["--run"]], folder)
        elif not operands or not {"--test", "--check", "-c", "-e", "-p", "--eval"}.isdisjoint(options):
            return
        elif "-m" not in options:
            self.file(operands[0], folder)
        elif operands[:2] == ["coverage", "run"] and "coverage" not in operands[2:]:
            self._interpreter(operands[2:], folder)
        else:
            self.file(operands[0].replace(".", "/") + ".py", folder)
