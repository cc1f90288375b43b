"""The block structure of Markdown, with line numbers, and edits that touch only the lines meant."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

from bencium_gates.core.errors import BadFile
from bencium_gates.formats.text import decode, tidy, verbatim

MAX_LINES = 20_000
MAX_LINE_LENGTH = 20_000
MAX_NESTING = 20


class Item(NamedTuple):
    line: int
    end: int
    depth: int
    text: str  # its first paragraph
    children: list["Item"]


class Section(NamedTuple):
    title: str
    level: int
    line: int
    end: int
    items: list[Item]  # nested ones too
    prose: list[str]  # every paragraph, in a list or not
    code: list[str]


class Document(NamedTuple):
    lines: list[str]
    sections: list[Section]  # the first holds what comes before any heading
    hidden: set[int]  # lines in fences and comments
    unclosed: list[int]  # where those open that were left open, and so hide more than was meant

    def items(self) -> Iterator[Item]:
        return (item for section in self.sections for item in section.items)

    def title(self) -> str:
        return next((section.title for section in self.sections if section.level == 1), "")

    def under(self, *titles: str) -> list[Section]:
        """The first section with one of these lower-case titles, and its subsections."""
        found: list[Section] = []
        for section in self.sections:
            if found and (section.level <= found[0].level):
                break
            if found or (section.level > 1 and heading_key(section.title) in titles):
                found.append(section)
        return found


def heading_key(title: str) -> str:
    """`## 🔥 NOW (this week):` is `now`."""
    return " ".join(re.findall(r"[^\W\d_]+", title.partition("(")[0].lower()))


def without_comments(text: str) -> str:
    kept, *rest = text.split("<!--")
    for piece in rest:
        _, closed, after = piece.partition("-->")
        kept += after if closed and kept.count("`") % 2 == 0 else f"<!--{piece}"
    return kept


def code_span(text: str) -> str | None:
    """The content, if the text is one code span and nothing else."""
    text = text.strip().removesuffix(".").replace("\n", " ")
    fence = "`" * (len(text) - len(text.lstrip("`")))
    inner = text[len(fence) : len(text) - len(fence)]
    if not fence or not text.endswith(fence) or inner.endswith("`") or fence in re.findall("`+", inner):
        return None
    return inner.strip() or None


@cache
def _parser() -> Any:
    from markdown_it import MarkdownIt

    # A list and its item are a level each. Past maxNesting the parser drops text in silence, so ours is hit first.
    return MarkdownIt("commonmark", {"maxNesting": 4 * MAX_NESTING}).disable(["inline", "reference", "text_join"])


def parse_markdown(data: bytes) -> Document:
    text = decode(data)
    lines = text.split("\n")
    if len(lines) > MAX_LINES or max(map(len, lines)) > MAX_LINE_LENGTH:
        raise BadFile(f"is over the limit of {MAX_LINES:,} lines, or of {MAX_LINE_LENGTH:,} characters in one")
    tokens = _parser().parse(re.sub(r"(?m)^(#+)\xa0", r"\1 ", text))  # many keyboards give this space after a #
    if deep := next((token for token in tokens if token.level > 2 * MAX_NESTING + 2), None):
        raise BadFile(f"line {deep.map[0] + 1} is nested deeper than the limit of {MAX_NESTING} levels")
    builder = _Builder(lines)
    for number, token in enumerate(tokens):
        builder.take(token, tokens[number + 1 : number + 3], tokens[number - 1])
    return builder.document


class _Builder:
    def __init__(self, lines: list[str]) -> None:
        self.document = Document(lines, [Section("", 0, 0, len(lines), [], [], [])], set(), [])
        self._open_items: list[Item] = []

    def take(self, token: Any, following: list[Any], previous: Any) -> None:
        match token.type:
            case "list_item_open":
                text = "".join(_text(inline) for inline in following[1:] if inline.type == "inline")
                self._open_item(Item(token.map[0], token.map[1], len(self._open_items), text, []))
            case "list_item_close":
                self._open_items.pop()
            case "inline" if previous.type == "heading_open" and not self._open_items:
                self._open_section(tidy(_text(token)), int(previous.tag[1]), token.map[0])
            case "inline":
                self.document.sections[-1].prose.append(_text(token))
            case "fence":
                self._hide(token.map[0], token.map[1], _fence_is_closed(token))
                self.document.sections[-1].code.append(token.content)
            case "html_block" if token.content.lstrip().startswith("<!--"):
                self._hide_comment(token)

    def _hide_comment(self, block: Any) -> None:
        inside, closer, after = block.content.lstrip().removeprefix("<!--").partition("-->")
        is_closed = bool(closer) and not re.search(r"(?m)^[ \t]*+<!--", inside)
        self._hide(block.map[0], block.map[1] - bool(without_comments(after).strip()), is_closed)

    def _hide(self, start: int, end: int, is_closed: bool) -> None:
        self.document.hidden.update(range(start, end))
        if not is_closed:
            self.document.unclosed.append(start)

    def _open_item(self, item: Item) -> None:
        self.document.sections[-1].items.append(item)
        if self._open_items:
            self._open_items[-1].children.append(item)
        self._open_items.append(item)

    def _open_section(self, title: str, level: int, line: int) -> None:
        sections = self.document.sections
        sections[-1] = sections[-1]._replace(end=line)
        sections.append(Section(title, level, line, len(self.document.lines), [], [], []))


def _fence_is_closed(fence: Any) -> bool:
    """One that holds the opening line of another was ended by the line that was meant to end that one."""
    lines_inside = len(re.findall(r"[^\n]*\n|[^\n]+", fence.content))
    has_last_line: bool = fence.map[1] - fence.map[0] > 1 + lines_inside
    return has_last_line and not re.search(rf"(?m)^[ \t]*+{fence.markup}[`~]*+ ?\w[^`\n]*+$", fence.content)


def _text(inline: Any) -> str:
    return without_comments(inline.content).strip()


class Editor:
    """A file's lines with their own line ends, numbered as `parse_markdown` numbers them."""

    def __init__(self, data: bytes) -> None:
        text = verbatim(data)
        self._bom = "\ufeff" if text.startswith("\ufeff") else ""
        self.lines: list[str] = re.findall(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+", text.removeprefix("\ufeff"))
        self._newline = "\r\n" if "\r\n" in text else "\n"

    def replace(self, start: int, end: int, text: str) -> None:
        start = min(start, len(self.lines))
        if text and start and not self.lines[start - 1].endswith(("\n", "\r")):
            self.lines[start - 1] += self._newline
        self.lines[start:end] = [line + self._newline for line in text.split("\n")] if text else []

    def append_block(self, end: int, text: str) -> None:
        """Add text after the last written line before `end`, with a blank line between."""
        end = at = min(end, len(self.lines))
        while at and not self.lines[at - 1].strip():
            at -= 1
        self.replace(at, at, ("\n" if at else "") + text + ("\n" if at == end < len(self.lines) else ""))

    def set_box(self, line: int, mark: str) -> None:
        """Change only the box of a list item, or give it one."""
        pattern = r"^([ \t>]*+(?:(?:[-*+]|[0-9]++[.)])[ \t]++)++)(\[[ xX!~]\])?"
        self.lines[line] = re.sub(pattern, lambda m: f"{m[1]}[{mark}]{'' if m[2] else ' '}", self.lines[line])

    def data(self) -> bytes:
        return (self._bom + "".join(self.lines)).encode(errors="replace")


def split_box(text: str) -> tuple[str | None, str]:
    """An item's mark, if it has a box, and the rest. `[x](url)` is a link."""
    box = re.match(r"\[([ xX!~])\](?!\()(?:\*(?=\s))?", text)
    return (box[1].lower(), text[box.end() :].strip()) if box else (None, text)


def as_prose(text: str) -> str:
    """Someone's words, kept from opening a heading, a fence or a comment that would swallow what follows."""
    text = "\n".join(text.strip().splitlines()).replace("<!--", "&lt;!--")
    return re.sub(r"(?m)^( *)(#|```|~~~|<|=+ *$|-+ *$)", r"\1\\\2", text)
