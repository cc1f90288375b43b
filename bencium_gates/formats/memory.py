""".harness/memory.md: what an agent reads first after a reset. It stays short, so that it is read."""

from bencium_gates.formats.markdown import Document, Editor, Item, Section, parse_markdown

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
    """Memory cut to under the limit, and what was cut."""
    document, editor = parse_markdown(data), Editor(data)
    cut = _oldest_entries(document, lines=len(editor.lines) - LINE_LIMIT + 1)
    moved: dict[str, list[str]] = {}
    for item, title in cut:
        moved.setdefault(title, []).extend(document.lines[item.line : item.end])
    for item, _ in reversed(cut):
        editor.replace(item.line, item.end, "")
    return editor.data(), "\n\n".join(f"## {title}\n\n" + "\n".join(lines).rstrip() for title, lines in moved.items())


def _oldest_entries(document: Document, lines: int) -> list[tuple[Item, str]]:
    """The first entries of the longest lists, with their headings. Each list keeps one."""
    kept = [section for name in _KEPT for section in document.under(name)]
    sections = [section for section in document.sections if section.level > 1 and section not in kept]
    cut = []
    for _, item, title in sorted(entry for section in sections for entry in _spare_entries(section)):
        if lines > 0:
            cut.append((item, title))
            lines -= item.end - item.line
    return sorted(cut)


def _spare_entries(section: Section) -> list[tuple[int, Item, str]]:
    """All but the last, each after a rank that is lower the more entries follow it."""
    items = [item for item in section.items if item.depth == 0]
    return [(number - len(items), item, section.title) for number, item in enumerate(items[:-1])]
