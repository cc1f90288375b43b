"""The acceptance file: a checklist whose rows say what must be true, and how that is proved."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from bencium_gates.core.errors import BadFile
from bencium_gates.core.fix import run
from bencium_gates.core.tree import Tree
from bencium_gates.formats.markdown import Document, Editor, Item, code_span, parse_markdown, split_box
from bencium_gates.formats.text import tidy

_FORM = """write each row as a list item with a box, and its proof below it:
- [ ] Prices round half up
  - Verify: `pytest -q`"""
_TAG_OR_CODE = re.compile(r"(`[^`]*`)|\[deployed\](?!\()", re.IGNORECASE)
_PROOF = re.compile(r"[*_]*(verify|test|covers)[*_]*\s*:[*_]{0,2}\s*(.*)", re.IGNORECASE | re.DOTALL)
_PROOF_IN_PROSE = re.compile(r"(?im)^\s*(?:[-*+]\s+)?(?:verify|test)\s*:\s*`")
_LOOKS_LIKE_A_ROW = re.compile(
    r"(?:[\s>\u200b-\u200f\u2060\ufeff]|\x1b\[[\d;]*m)*+"
    r"(?:[-*+\u2013\u2022]|\d++[.)])\s*+\[(?:\s*+[xX!~\u2713\u2714]?\s*+|deployed)\](?!\()"
)


class Row(NamedTuple):
    text: str
    line: int
    ticked: bool
    deployed: bool
    verify: tuple[str, ...]
    tests: tuple[str, ...]
    covers: tuple[str, ...]

    @property
    def key(self) -> tuple[str, bool]:
        return self.text, self.deployed

    @property
    def is_run(self) -> bool:
        """Whether a command or a test proves it, so that nobody need attest it."""
        return bool(self.verify or self.tests)

    @property
    def proofs(self) -> list[str]:
        kinds = (("Verify", self.verify), ("Test", self.tests), ("Covers", self.covers))
        return [f"{label}: {value}" for label, values in kinds for value in values]


class Checklist(NamedTuple):
    rows: list[Row]
    stray_lines: list[int]  # meant as rows or proofs, but Markdown does not read them so


def row_text(text: str) -> str:
    """The words by which a row is known: no box, no tag, plain spacing."""
    return tidy(_TAG_OR_CODE.sub(lambda match: match[1] or "", split_box(text.strip())[1]))


def _row(item: Item) -> Row | None:
    mark, rest = split_box(item.text)
    deployed = any(not match[1] for match in _TAG_OR_CODE.finditer(rest))
    if mark is None and not deployed:
        return None
    proofs: dict[str, list[str]] = {"verify": [], "test": [], "covers": []}
    for child in item.children:
        if proof := _PROOF.fullmatch(child.text):
            label, value = proof[1].lower(), proof[2]
            spans = [code_span(value)] if label == "verify" else _span_list(value)
            if label == "covers" and not spans:
                spans = [word.strip() for word in value.split(",")]
            proofs[label] += filter(None, spans)
    verify, tests, covers = map(tuple, proofs.values())
    return Row(row_text(rest), item.line, mark == "x", deployed, verify, tests, covers)


def _span_list(value: str) -> list[str | None]:
    """One or more code spans, with at most commas between them. Prose around a span makes it prose."""
    only_spans = not re.sub(r"`[^`]+`|\band\b", "", value).strip(" ,.\n")
    return [code_span(span) for span in re.findall(r"`[^`]+`", value)] if only_spans else []


def parse_checklist(data: bytes) -> Checklist:
    document = parse_markdown(data)
    found = [(item, row) for item in document.items() if (row := _row(item))]
    row_items = [item for item, _ in found]
    read = {item.line for item in row_items} | document.hidden
    unread = [n for n, line in enumerate(document.lines) if n not in read and _LOOKS_LIKE_A_ROW.match(line)]
    return Checklist([row for _, row in found if row.text], sorted([*unread, *_loose_proofs(document, row_items)]))


def _loose_proofs(document: Document, rows: list[Item]) -> Iterator[int]:
    """A command that is not an item under its row would never run, and the row could then be attested instead."""
    yield from (row.line + 1 for row in rows if _PROOF_IN_PROSE.search(row.text.partition("\n")[2]))
    ends = {row.end for row in rows} - {child.line for row in rows for child in row.children}
    for item in document.items():
        if item.line in ends and (proof := _PROOF.fullmatch(item.text)) and code_span(proof[2]):
            yield item.line


def read_rows(tree: Tree, path: str) -> list[Row]:
    """Whatever rows there are, for comparing two versions."""
    checklist = tree.parsed(path, parse_checklist)
    return checklist.rows if checklist else []


def every_row(tree: Tree, path: str) -> list[Row]:
    """Refuses a list that is partly unreadable, as that part would pass by saying nothing."""
    checklist = tree.parsed(path, parse_checklist)
    if checklist and checklist.stray_lines:
        line = checklist.stray_lines[0] + 1
        raise BadFile(f"line {line} looks like a row or its proof, but its box or spacing is off", _FORM, path=path)
    return checklist.rows if checklist else []


def rows_to_prove(tree: Tree, path: str, deployed: bool = False) -> list[Row]:
    """The local rows, or the deployed ones. An empty list of local rows would prove nothing."""
    listed = every_row(tree, path)
    rows = [row for row in listed if row.deployed == deployed]
    if rows or deployed:
        return rows
    if tree.parsed(path, parse_checklist) is None:
        raise BadFile("there is no such file", run("init"), path=path)
    raise BadFile("has no local rows" if listed else "has no rows", _FORM, path=path)


def runs_a_command(checks: Sequence[object], rows: Sequence[Row]) -> bool:
    """A verify that would run none has failed, whatever is attested."""
    return bool(checks) or any(row.verify for row in rows)


def with_ticks(data: bytes, ticks: Mapping[tuple[str, bool], bool]) -> bytes:
    editor = Editor(data)
    for row in parse_checklist(data).rows:
        if ticks.get(row.key, row.ticked) != row.ticked:
            editor.set_box(row.line, " " if row.ticked else "x")
    return editor.data()
