"""Decision records: ours in .harness/archive, and the ADR folders that projects already have."""

from __future__ import annotations

import re
from dataclasses import dataclass

from bencium_gates.harness.markdown import Document, Editor, heading_key, parse_markdown
from bencium_gates.harness.paths import ARCHIVE
from bencium_gates.harness.text import decode, has_placeholder, tidy
from bencium_gates.model import Policy, Tree

_NAME = re.compile(r"(?:adr[-_ ]?)?(\d{1,14}[a-z]?)(?:[-_ .](.*))?\.md", re.IGNORECASE)
_STATUS_LINE = re.compile(r"([\s>|*_+-]*+status[\s*_]*+[:|][\s*_]*+)(.*)", re.IGNORECASE)
_METADATA = re.compile(r"[\s|*_]*+(status|date|deciders?|authors?|tags|supersedes)[\s*_]*+[:|]", re.IGNORECASE)
_ACCEPTED = ("accepted", "approved", "adopted", "active", "implemented")
_RETIRED = (
    "superseded",
    "deprecated",
    "rejected",
    "withdrawn",
    "obsolete",
    "retired",
    "replaced",
    "amended",
    "reverted",
)
_CHOICE = ("choice", "decision", "decision outcome")
_WORDS_OF_A_REASONED_CHOICE = 8


@dataclass(frozen=True)
class Record:
    title: str
    status: str
    status_line: int | None
    scope: str  # the title, the choice and ## Affects: where a record names what it decides
    has_reasons: bool
    lines: list[str]  # what may be added to, but not changed

    @property
    def accepted(self) -> bool:
        return self.status in _ACCEPTED

    @property
    def is_settled(self) -> bool:
        """Accepted now or once; no longer a draft."""
        return self.accepted or self.status in _RETIRED

    def names(self, name: str) -> bool:
        """As a whole word or path, with `-`, `_` and `.` alike, as package indexes treat them."""
        pieces = re.split(r"[-_.]", tidy(name).lower())
        if max(pieces, key=len) not in self.scope:
            return False
        spelled = "[-_.]".join(map(re.escape, pieces))
        return re.search(rf"(?<![\w@/.-])(?:\./)?{spelled}(?![\w-]|[./]\.?\w)", self.scope) is not None


def record_number(path: str) -> str | None:
    name = _NAME.fullmatch(path.rpartition("/")[2])
    return name[1].lower().lstrip("0") or "0" if name else None


def record_id(path: str) -> str:
    return path.rpartition("/")[2][:-3]


def is_record(path: str, policy: Policy) -> bool:
    folder, _, filename = path.rpartition("/")
    name = _NAME.fullmatch(filename) if folder in policy.decision_dirs else None
    rest = (name[2] or "").lower() if name else ""
    if folder == ARCHIVE and rest.startswith(("retro-", "plan-", "memory-")):
        return False
    return name is not None and rest not in ("template", "adr-template", "decision-template", "index", "readme")


def record_paths(tree: Tree, policy: Policy) -> list[str]:
    paths = (f"{folder}/{name}" for folder in policy.decision_dirs for name in sorted(tree.children(folder)))
    return [path for path in paths if is_record(path, policy)]


def matching(cited: str, paths: list[str]) -> list[str]:
    """The records that an id can mean: the one with that stem, or all with that number."""
    stem = tidy(cited).rpartition("/")[2].lower().removesuffix(".md")
    number = re.fullmatch(r"(?:adr[-_]?)?0*(\d+[a-z]?)", stem)
    by_stem = [path for path in paths if tidy(record_id(path)).lower() == stem]
    return by_stem or [path for path in paths if number and record_number(path) == number[1]]


def next_number(tree: Tree, folder: str) -> int:
    """Decisions, retros and archived plans share one counter. Dates used as numbers are not part of it."""
    numbers = (
        int(re.sub(r"\D", "", number) or 0) for number in filter(None, map(record_number, tree.children(folder)))
    )
    return max((number for number in numbers if number < 1_000_000), default=0) + 1


def _status(document: Document) -> tuple[str, int | None]:
    visible = [(n, line) for n, line in enumerate(document.lines) if line.strip() and n not in document.hidden]
    section = next(iter(document.under("status")), None)
    if section:
        found = [(n, line) for n, line in visible if section.line < n < section.end and line.strip("-= ")]
    else:
        found = [(n, field[2]) for n, line in visible if (field := _STATUS_LINE.match(line.lstrip("#")))]
    if not found:
        return "accepted", None
    number, value = found[0]
    word = re.search(r"[^\W\d_]+", value)
    unfilled = "{" in value or re.search(r"(?i)(proposed|accepted) *[|/] *(accepted|rejected|deprecated)", value)
    return ("unfilled" if unfilled or not word else word[0].lower()), number


def _is_prose(text: str) -> bool:
    template = text.startswith(("{", "<")) and text.endswith(("}", ">"))
    return not template and re.search(r"\w", text) is not None and text.strip("*_. ").upper() not in ("TODO", "TBD")


def _has_reasons(document: Document) -> bool:
    labels = {section.line for name in ("status", "affects") for section in document.under(name)}
    choice = {section.line for section in document.under(*_CHOICE)[:1]}
    for section in document.sections:
        lines = (line.strip() for text in section.prose for line in text.split("\n"))
        prose = " ".join(line for line in lines if _is_prose(line) and not _METADATA.match(line))
        if section.line in choice and section.level:
            if len(prose.split()) >= _WORDS_OF_A_REASONED_CHOICE and tidy(prose) not in document.title():
                return True
        elif prose and section.line not in labels:
            return True
    return False


def parse_record(data: bytes) -> Record:
    text = decode(data)
    front = re.match(r"---\n.*?\n---\n", text, re.DOTALL)
    whole = parse_markdown(data)
    # Markdown would read front matter as a heading, and its values as reasons.
    body = parse_markdown(("\n" * front[0].count("\n") + text[front.end() :]).encode()) if front else whole
    named = re.search(r"(?im)^title:(.*)", front[0]) if front else None
    title = body.title() or (named[1].strip(" \"'") if named else "")
    title = title or next((section.title for section in body.sections[1:2]), "")
    status, status_line = _status(whole)
    scoped = [*body.under(*_CHOICE), *(s for s in body.sections if heading_key(s.title) == "affects")]
    scope = tidy(" ".join([title, *(text for section in scoped for text in (*section.prose, *section.code))])).lower()
    status_lines = {status_line, *(n for s in whole.under("status")[:1] for n in range(s.line, s.end))}
    kept = (tidy(re.sub(r"[*_\\]|^\s*[-+] ", "", line)) for n, line in enumerate(whole.lines) if n not in status_lines)
    status = "unfilled" if has_placeholder(title) else status
    return Record(title, status, status_line, scope, _has_reasons(body), [line for line in kept if line])


def read_record(tree: Tree, path: str) -> Record | None:
    return tree.parsed(path, parse_record)


def with_status(data: bytes, status: str) -> bytes:
    editor, line = Editor(data), parse_record(data).status_line
    if line is None:
        editor.append_block(len(editor.lines), f"**Status:** {status}")
    else:
        field = _STATUS_LINE.match(editor.lines[line].rstrip("\r\n"))
        editor.replace(line, line + 1, f"{field[1] if field else ''}{status}")
    return editor.data()


def with_affects(data: bytes, bullets: list[str]) -> bytes:
    editor, affects = Editor(data), parse_markdown(data).under("affects")
    listed = "\n".join(f"- {bullet}" for bullet in bullets)
    editor.append_block(
        affects[0].end if affects else len(editor.lines), listed if affects else f"## Affects\n\n{listed}"
    )
    return editor.data()
