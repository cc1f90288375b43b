"""Lists what differs between trees."""

import os
from collections.abc import Iterator, Sequence

from bencium_gates.core.tree import Deltas
from bencium_gates.git.process import GitProcess, git, literal

# Without these a rename into a free folder, a submodule bump or a non-ASCII name would hide.
RAW_DIFF = ("--raw", "-z", "--no-abbrev", "--no-renames", "--ignore-submodules=none")
# diff-tree echoes a line that names no object. No path holds two slashes in a row, so none can forge this one.
_END_OF_DIFF = b"//\n"
_REQUESTS_AHEAD = 30  # few enough to fit any pipe's buffer


def parse_raw_diff(raw: str) -> Deltas:
    deltas: Deltas = {}
    fields = iter(raw.split("\0"))
    for header, path in zip(fields, fields, strict=False):
        old_mode, new_mode, old_id, new_id, status = header[1:].split(" ")
        if status != "U":
            deltas[path] = (
                None if status == "A" else (old_mode, old_id),
                None if status == "D" else (new_mode, new_id),
            )
    return deltas


class Differ:
    """One git process that answers for any number of pairs."""

    def __init__(self) -> None:
        self._git = GitProcess("diff-tree", "--stdin", "-r", *RAW_DIFF)

    def ask(self, old: str, new: str) -> None:
        self._git.send(f"{old} {new}\n".encode() + _END_OF_DIFF)

    def answer(self, old: str, new: str) -> Deltas:
        lines = [self._git.stdout.readline()]
        while lines[-1] and not lines[-1].endswith(_END_OF_DIFF):
            lines.append(self._git.stdout.readline())
        if lines[0] != f"{old} {new}\n".encode() or not lines[-1]:
            raise self._git.failure()
        return parse_raw_diff(os.fsdecode(b"".join(lines[1:]).removesuffix(_END_OF_DIFF)))

    def close(self) -> None:
        self._git.output()


def stream(pairs: Sequence[tuple[str, str]]) -> Iterator[Deltas]:
    """The difference of each pair. Git works on the next ones while the caller judges this one."""
    differ = Differ()
    for pair in pairs[:_REQUESTS_AHEAD]:
        differ.ask(*pair)
    for number, pair in enumerate(pairs, _REQUESTS_AHEAD):
        deltas = differ.answer(*pair)
        if number < len(pairs):
            differ.ask(*pairs[number])
        yield deltas
    differ.close()


def staged_patch(paths: Sequence[str]) -> str:
    """As text, whatever the project's attributes say, so that none of them hides a line."""
    options = ("--text", "--patch", "--no-renames", "--no-ext-diff", "--no-textconv", "--no-color")
    return git("diff", "--cached", *options, "--", *literal(*paths))
