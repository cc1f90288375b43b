"""Decision records: ours in .harness/archive, and the ADR folders that projects already have."""

import re
from collections.abc import Iterable
from datetime import date
from typing import NamedTuple

from bencium_gates.core.errors import BadFile
from bencium_gates.core.policy import Policy
from bencium_gates.core.tree import Tree
from bencium_gates.formats.markdown import Document, Editor, Section, heading_key, parse_markdown
from bencium_gates.formats.paths import ARCHIVE
from bencium_gates.formats.text import decode, has_placeholder, tidy

_NAME = re.compile(r"(?:adr[-_ ]?)?(\d{1,14}[a-z]?)(?:[-_ .](.*))?\.md", re.IGNORECASE)
_STATUS_LINE = re.compile(r"([\s>|*_+-]*+status[\s*_]*+[:|][\s*_]*+)(.*)", re.IGNORECASE)
_METADATA = re.compile(r"[\s|*_]*+(status|date|deciders?|authors?|tags|supersedes)[\s*_]*+[:|]", re.IGNORECASE)
_DATED = re.compile(r"(?:19|20)\d\d(-?)[01]\d\1[0-3]\d(?!\d)")
_ACCEPTED = (
    *("accepted", "approved", "adopted", "active", "implemented", "decided", "agreed", "ratified", "final", "done"),
    *("complete", "completed", "shipped", "akzeptiert", "angenommen", "accepté", "acceptée", "aceptado", "aceptada"),
    *("aceito", "aceita", "accettato", "accettata", "geaccepteerd", "принято", "承認", "承認済み", "採用", "已接受"),
)
# What may stand before the word that counts, as in "Fully implemented". "Not" and "to be" may not.
_QUALIFIERS = re.compile(r"~~.*?~~|\b(?:fully|partially|partly|largely|mostly|formally|now|already)\b", re.IGNORECASE)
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


class Record(NamedTuple):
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
    paths = (f"{folder}/{name}" for folder in policy.decision_dirs for name in sorted(tree.names(folder)))
    return [path for path in paths if is_record(path, policy)]


def matching(cited: str, paths: list[str]) -> list[str]:
    """The records that an id can mean: the one with that stem, or all with that number."""
    stem = tidy(cited).rpartition("/")[2].lower().removesuffix(".md")
    number = re.fullmatch(r"(?:adr[-_]?)?0*(\d+[a-z]?)", stem)
    by_stem = [path for path in paths if tidy(record_id(path)).lower() == stem]
    return by_stem or _of_day(stem, paths) or [path for path in paths if number and record_number(path) == number[1]]


def _of_day(day: str, paths: list[str]) -> list[str]:
    return [path for path in paths if record_id(path).startswith(day)] if _DATED.fullmatch(day) else []


def next_id(names: Iterable[str], today: date | None) -> str:
    """How the next name in a folder starts: like most of those that are there, with a date or the next number.

    Decisions, retros and archived plans share one counter. Dates are not part of it, and without `today` it goes on.
    """
    records = sorted(filter(_NAME.fullmatch, names))
    dates = list(filter(None, map(_DATED.match, records)))
    counted = (re.match(r"(\D*)(\d+)", name) for name in records if not _DATED.match(name))
    numbers = [(int(found[2]), found[1], len(found[2])) for found in counted if found and len(found[2]) < 7]
    if today and len(dates) > sum(number > 0 for number, _, _ in numbers):
        return today.isoformat().replace("-", dates[-1][1])
    number, prefix, width = max(numbers, default=(0, "", 4))
    return f"{prefix}{number + 1:0{width}d}"


def _status_lines(document: Document) -> list[tuple[int, str]]:
    """Where a record may state its status, and what it says there. `## Status (today)` may be about something else."""
    fields = [(n, field[2]) for n, line in _visible(document) if (field := _STATUS_LINE.match(line.lstrip("#")))]
    for section in document.under("status")[:1]:
        said, above = _written_in(document, section), [field for field in fields if field[0] <= section.line]
        return above if above and ("(" in section.title or not said) else said
    return fields


def _visible(document: Document) -> list[tuple[int, str]]:
    return [(n, line) for n, line in enumerate(document.lines) if n not in document.hidden]


def _written_in(document: Document, section: Section) -> list[tuple[int, str]]:
    return [(n, line) for n, line in _visible(document) if section.line < n < section.end and line.strip().strip("-= ")]


def _word(value: str) -> str:
    word = re.search(r"[^\W\d_]+", _QUALIFIERS.sub("", tidy(value)))
    return word[0].lower() if word else ""


def _status(value: str, title: str) -> str:
    is_a_menu = re.search(r"(?i)(proposed|accepted) *[|/] *(accepted|rejected|deprecated)", value)
    return "unfilled" if is_a_menu or "{" in value or has_placeholder(title) else _word(value) or "unfilled"


def _is_prose(text: str) -> bool:
    template = text.startswith(("{", "<")) and text.endswith(("}", ">"))
    return not template and re.search(r"\w", text) is not None and text.strip("*_. ").upper() not in ("TODO", "TBD")


def _prose(section: Section) -> str:
    lines = (line.strip() for text in section.prose for line in text.split("\n"))
    return " ".join(line for line in lines if _is_prose(line) and not _METADATA.match(line))


def _has_reasons(document: Document) -> bool:
    """Prose anywhere but under a label, or a choice that says more than its title."""
    choice = document.under(*_CHOICE)[:1]
    labels = {section.line for section in (*document.under("status"), *document.under("affects"), *choice)}
    if any(_prose(section) for section in document.sections if section.line not in labels):
        return True
    said = tidy(" ".join(map(_prose, choice)))
    return len(said.split()) >= _WORDS_OF_A_REASONED_CHOICE and said not in document.title()


def _title(body: Document, front_matter: str) -> str:
    named = re.search(r"(?im)^title:(.*)", front_matter)
    first_heading = "".join(section.title for section in body.sections[1:2])
    return body.title() or (named[1].strip(" \"'") if named else "") or first_heading


def _scope(body: Document, title: str) -> str:
    sections = [*body.under(*_CHOICE), *(s for s in body.sections if heading_key(s.title) == "affects")]
    return tidy(" ".join([title, *(text for section in sections for text in (*section.prose, *section.code))])).lower()


def _fixed_lines(document: Document, status_line: int | None) -> list[str]:
    """All but the status, with the markup that a formatter may change taken out."""
    status = {status_line, *(n for section in document.under("status")[:1] for n in range(section.line, section.end))}
    lines = (re.sub(r"[*_\\]|^\s*[-+] ", "", line) for n, line in enumerate(document.lines) if n not in status)
    return list(filter(None, map(tidy, lines)))


def parse_record(data: bytes) -> Record:
    text = decode(data)
    front = found[0] if (found := re.match(r"---\n.*?\n---\n", text, re.DOTALL)) else ""
    whole = parse_markdown(data)
    # Markdown would read front matter as a heading, and its values as reasons.
    body = parse_markdown(("\n" * front.count("\n") + text[len(front) :]).encode()) if front else whole
    title = _title(body, front)
    line, status = next(iter(_status_lines(whole)), (None, "accepted"))
    return Record(
        title, _status(status, title), line, _scope(body, title), _has_reasons(body), _fixed_lines(whole, line)
    )


def read_record(tree: Tree, path: str) -> Record | None:
    return tree.parsed(path, parse_record)


def readable_record(tree: Tree, path: str) -> Record | None:
    """For uses where a record that cannot be read simply says nothing."""
    try:
        return read_record(tree, path)
    except BadFile:
        return None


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
