"""The state of one walk from a command through everything that it calls."""

from collections.abc import Callable

from bencium_gates.readers.scripts.makefile import Makefile
from bencium_gates.readers.scripts.shell import commands, locate, unwrap
from bencium_gates.readers.text import decode, folder_of

# Scripts may call each other without end, and a hook must answer.
_DEEPEST = 40
_MOST_STEPS = 10_000
_LONGEST_FOLLOWED = 200_000


class Walk:
    def __init__(self, read: Callable[[str], bytes | None], follow: Callable[["Walk", list[str], str], None]) -> None:
        """`follow` is given the words of each command, and the folder that it runs in."""
        self.found: dict[tuple[str, str], str] = {}
        self.members: list[str] = []  # the folders of a workspace that are worth following into
        self.packages: dict[str, dict[str, str]] = {}
        self.makefiles: dict[tuple[str, str], Makefile] = {}
        self.steps = 0
        self.is_cut_short = False
        self._read = read
        self._follow = follow
        self._texts: dict[str, str | None] = {}
        self._visited: set[tuple[str, str, str]] = set()
        self._depth = 0

    def shell(self, text: str, folder: str, script: str = "") -> None:
        self.is_cut_short |= self._depth >= _DEEPEST or len(text) > _LONGEST_FOLLOWED
        if self._depth >= _DEEPEST or self.is_spent():
            return
        self._depth += 1
        self.steps += min(len(text), _LONGEST_FOLLOWED) // 100
        folders = [folder]
        for command in commands(text[:_LONGEST_FOLLOWED], folder_of(script)):
            words, moved = unwrap(command)
            if not words or _changes_folder(words, folders) or self.is_spent():
                continue
            if (place := locate(folders[-1], moved)) is not None:
                self._follow(self, words, place)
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


def _changes_folder(words: list[str], folders: list[str]) -> bool:
    """If this command moves the shell, apply it to the stack of folders, whose last is the current one."""
    program = words[0]
    if program in ("(", "pushd"):
        folders.append(folders[-1])
    if program in ("cd", "pushd"):
        folders[-1] = (locate(folders[-1], words[-1]) or "") if words[1:] else ""
    if program in (")", "popd") and folders[1:]:
        folders.pop()
    return program in ("(", ")", "cd", "pushd", "popd")
