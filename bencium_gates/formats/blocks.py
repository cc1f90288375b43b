"""Marked blocks: the most that we ever add to a file that is already there."""

from bencium_gates.formats.markdown import Editor

BEGIN, END = "bencium-gates:begin", "bencium-gates:end"


def marked(text: str, markdown: bool = False, indent: str = "") -> str:
    begin, end = (f"<!-- {mark} -->" if markdown else f"# {mark}" for mark in (BEGIN, END))
    lines = [begin, *([""] * markdown), *text.rstrip("\n").split("\n"), *([""] * markdown), end]
    return "\n".join(f"{indent}{line}".rstrip() for line in lines)


def has_block(data: bytes) -> bool:
    return BEGIN.encode() in data


def with_block(data: bytes, block: str, at: int | None = None) -> bytes:
    """At a line, or at the end. A file that has its block is left alone."""
    if has_block(data):
        return data
    editor = Editor(data)
    if at is None:
        editor.append_block(len(editor.lines), block)
    else:
        editor.replace(at, at, block)
    return editor.data()


def without_block(data: bytes) -> bytes:
    return with_new_block(data, "")


def with_new_block(data: bytes, block: str) -> bytes:
    editor = Editor(data)
    marks = [number for number, line in enumerate(editor.lines) if BEGIN in line or END in line]
    if len(marks) == 2:
        editor.replace(marks[0], marks[1] + 1, block)
    return editor.data()
