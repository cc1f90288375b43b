"""What an agent's editing tool is about to do to a file."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

# Agents spell the same arguments in several ways.
_PATH = ("file_path", "filePath", "path", "notebook_path")
_CONTENT = ("content", "file_text")
_OLD = ("old_string", "oldString", "old_str")
_NEW = ("new_string", "newString", "new_str", "new_source")
_EVERYWHERE = ("replace_all", "replaceAll", "allow_multiple")


class Swap(NamedTuple):
    old: str
    new: str
    is_everywhere: bool = False

    def made_in(self, text: str) -> str:
        """Some agents match loosely. Where we cannot find the place, the new text is taken as added."""
        if self.old and self.old in text:
            return text.replace(self.old, self.new, -1 if self.is_everywhere else 1)
        return text + "\n" * (text[-1:] not in ("", "\n")) + self.new


class Edit(NamedTuple):
    path: str
    swaps: Sequence[Swap] = ()
    content: str | None = None  # in place of what is there
    moved_from: str | None = None
    deletes: bool = False

    def applied_to(self, before: bytes) -> bytes | None:
        if self.deletes:
            return None
        if self.content is not None:
            return self.content.encode(errors="replace")
        text = before.decode(errors="replace").replace("\r\n", "\n")
        for swap in self.swaps:
            text = swap.made_in(text)
        return (text.replace("\n", "\r\n") if b"\r\n" in before else text).encode(errors="replace")


def text_under(names: Sequence[str], arguments: Mapping[str, Any]) -> str | None:
    return next((value for name in names if isinstance(value := arguments.get(name), str)), None)


def edits_of(arguments: Mapping[str, Any]) -> list[Edit]:
    if patch := text_under(("command", "patchText", "input"), arguments):
        return list(in_patch(patch))
    path, content = text_under(_PATH, arguments), text_under(_CONTENT, arguments)
    swaps = [
        Swap(text_under(_OLD, one) or "", new, any(map(one.get, _EVERYWHERE)))
        for one in arguments.get("edits") or [arguments]
        if (new := text_under(_NEW, one)) is not None
    ]
    return [Edit(path, swaps, content)] if path and (swaps or content is not None) else []


def in_patch(patch: str) -> Iterator[Edit]:
    """The `*** Begin Patch` format, which several agents use."""
    _, *parts = re.split(r"(?m)^\*\*\* (Add|Update|Delete) File: (.+)\n?", patch.replace("\r\n", "\n"))
    for verb, path, body in zip(parts[::3], map(str.strip, parts[1::3]), parts[2::3], strict=True):
        swaps = [swap for hunk in re.split(r"(?m)^@@.*\n", body) if any(swap := _swap_of(hunk))]
        moved = re.match(r"\*\*\* Move to: (.+)", body)
        if moved:
            yield Edit(moved[1].strip(), swaps, moved_from=path)
        if moved or verb == "Delete":
            yield Edit(path, deletes=True)
        else:
            yield Edit(path, swaps, "".join(swap.new for swap in swaps) if verb == "Add" else None)


def _swap_of(hunk: str) -> Swap:
    lines = hunk.removesuffix("\n").split("\n") if hunk else []
    old, new = ("".join(f"{line[1:]}\n" for line in lines if line[:1] in ("", " ", sign)) for sign in "-+")
    return Swap(old, new)
