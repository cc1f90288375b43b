""".harness/memory.md: what an agent reads first after a reset. It stays short, so that it is read."""

from __future__ import annotations

from bencium_gates.harness.markdown import Editor, Item, Section, parse_markdown

LINE_LIMIT = 100
HANDOFF = "Session handoff"
_KEPT = ("project", HANDOFF.lower())


def split_handoff(data: bytes) -> tuple[str, str]:
    """The handoff, and everything else."""
    document = parse_markdown(data)
    sections = document.under(HANDOFF.lower())
    start, end = (sections[0].line, sections[-1].end) if sections else (0, 0)
    return "\n".join(document.lines[start + 1 : end]), "\n".join(document.lines[:start] + document.lines[end:])


def with_handoff(data: bytes, text: str) -> bytes:
    editor, sections = Editor(data), parse_markdown(data).under(HANDOFF.lower())
    if sections:
        end = sections[-1].end
        editor.replace(sections[0].line + 1, end, f"\n{text}" + ("\n" if end < len(editor.lines) else ""))
    else:
        editor.append_block(len(editor.lines), f"## {HANDOFF}\n\n{text}")
    return editor.data()


def demoted(data: bytes) -> tuple[bytes, str]:
    """Memory cut to under the limit, and what was cut: the first entries of its longest lists."""
    document, editor = parse_markdown(data), Editor(data)
    kept = [section for name in _KEPT for section in document.under(name)]
    lists = [(s, [i for i in s.items if i.depth == 0]) for s in document.sections if s.level > 1 and s not in kept]
    excess, cut = len(editor.lines) - LINE_LIMIT + 1, list[tuple[Section, Item]]()
    while excess > 0 and any(len(items) > 1 for _, items in lists):
        section, items = max(lists, key=lambda pair: len(pair[1]))
        cut.append((section, item := items.pop(0)))
        excess -= item.end - item.line
    cut.sort(key=lambda pair: pair[1].line)
    moved: dict[str, list[str]] = {}
    for section, item in cut:
        moved.setdefault(section.title, []).extend(document.lines[item.line : item.end])
    for _, item in reversed(cut):
        editor.replace(item.line, item.end, "")
    return editor.data(), "\n\n".join(f"## {title}\n\n" + "\n".join(lines).rstrip() for title, lines in moved.items())
