"""The acceptance file: a checklist whose rows say what must be true, and how that is proved."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from bencium_gates.core.errors import BadFile
from bencium_gates.core.fix import run
from bencium_gates.core.text import listed
from bencium_gates.core.tree import Tree
from bencium_gates.formats.markdown import Document, Editor, Item, parse_markdown, split_box
from bencium_gates.formats.proofs import MISPLACED, Proof, read_proof
from bencium_gates.formats.strays import ODD_ROW, proof_at_the_end, strays, without_strays
from bencium_gates.formats.text import tidy, without_boxes

_FORM = """write each row as a list item with a box, and its proof below it:
- [ ] Prices round half up
  - Verify: `pytest -q`"""
_OTHERWISE = "start a step for a person with `By hand:`, and put an example or a legend in a code span or a fence"
_TAG_OR_CODE = re.compile(r"(`[^`]*`)|\[deployed\](?!\()", re.IGNORECASE)


class Row(NamedTuple):
    text: str
    line: int
    ticked: bool
    deployed: bool
    verify: tuple[str, ...]
    tests: tuple[str, ...]
    covers: tuple[str, ...]
    steps: tuple[str, ...]  # its `Verify:` and `Test:` lines that are words for a person
    name: str  # by which evidence knows it: its text, and its place if another row to attest has that text too
    mended_text: str  # what its text will be once a stray line that runs into it is put right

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
    faults: dict[int, str]  # the lines that were meant as rows or proofs but are none, and why

    @property
    def stray_lines(self) -> list[int]:
        return sorted(self.faults)


def row_text(text: str) -> str:
    """The words by which a row is known: no box, no tag, plain spacing."""
    return tidy(_TAG_OR_CODE.sub(lambda match: match[1] or "", split_box(text.strip())[1]))


def _is_deployed(item: Item) -> bool:
    return any(not match[1] for match in _TAG_OR_CODE.finditer(item.text))


def _row(item: Item, proofs: list[tuple[Item, Proof]]) -> Row:
    mark, rest = split_box(item.text)
    verify, tests, covers = (
        tuple(value for _, proof in proofs if proof.label == label for value in proof.values)
        for label in ("verify", "test", "covers")
    )
    steps = tuple(tidy(child.text) for child, proof in proofs if not proof.values)
    text, mended = row_text(rest), row_text(without_strays(rest))
    return Row(text, item.line, mark == "x", _is_deployed(item), verify, tests, covers, steps, text, mended)


def parse_checklist(data: bytes) -> Checklist:
    document = parse_markdown(data)
    rows, places, faults = [], [], dict[int, str]()
    row_lines, proof_lines = set[int](), set[int]()
    for place, item in _row_items(document):
        proofs = [(child, proof) for child in item.children if (proof := _proof_in(child))]
        row = _row(item, proofs)
        faults |= _faults(document.lines[item.line], item, row, proofs)
        row_lines.add(item.line)
        proof_lines.update(child.line for child, _ in proofs)
        if row.text:
            rows.append(row)
            places.append(place)
    return Checklist(_told_apart(rows, places), dict(strays(document, row_lines, proof_lines)) | faults)


def _is_row(item: Item) -> bool:
    return split_box(item.text)[0] is not None or _is_deployed(item)


def _row_items(document: Document) -> Iterator[tuple[str, Item]]:
    """Each with the item that it is nested in, or else its heading."""
    parents = {child.line: row_text(item.text) for item in document.items() for child in item.children}
    for section in document.sections:
        yield from ((parents.get(item.line, section.title), item) for item in section.items if _is_row(item))


def _proof_in(child: Item) -> Proof | None:
    return None if split_box(child.text)[0] else read_proof(child.text)


def _faults(line: str, item: Item, row: Row, proofs: list[tuple[Item, Proof]]) -> dict[int, str]:
    faults = {child.line: proof.fault for child, proof in proofs if proof.fault}
    if not row.text:
        faults[row.line] = "is a row that says nothing"
    elif split_box(item.text)[0] and without_boxes(line.encode()) == line.encode():
        faults[row.line] = ODD_ROW  # a tick there would change the digest
    elif (ending := proof_at_the_end(line)) and not any(proof in ending for proof in (*row.verify, *row.tests)):
        faults[row.line] = MISPLACED
    return faults


def _told_apart(rows: list[Row], places: list[str]) -> list[Row]:
    """One word must not pass two rows, such as the same check under `Laptop` and under `Phone`."""
    texts = Counter((row.text.casefold(), row.deployed) for row in rows if not row.is_run)
    taken, named = Counter[tuple[str, bool]](), []
    for row, place in zip(rows, places, strict=True):
        name = row.text
        if not row.is_run and texts[name.casefold(), row.deployed] > 1:
            name = f"{place} > {name}" if place else name
            taken[name.casefold(), row.deployed] += 1
            number = taken[name.casefold(), row.deployed]
            name += f" ({number})" if number > 1 or not place else ""
        named.append(row._replace(name=name))
    return named


def read_rows(tree: Tree, path: str) -> list[Row]:
    """Whatever rows there are, for comparing two versions."""
    checklist = tree.parsed(path, parse_checklist)
    return checklist.rows if checklist else []


def every_row(tree: Tree, path: str) -> list[Row]:
    """Refuses a list that is partly unreadable, as that part would pass by saying nothing."""
    checklist = tree.parsed(path, parse_checklist)
    if checklist and checklist.faults:
        lines = [f"line {number + 1} {fault}" for number, fault in sorted(checklist.faults.items())]
        raise BadFile(f"not all of it can be judged:{listed(lines)}", _FORM, _OTHERWISE, path=path)
    return checklist.rows if checklist else []


def rows_to_prove(tree: Tree, path: str, deployed: bool = False) -> list[Row]:
    """The local rows, or the deployed ones. An empty list of local rows would prove nothing."""
    checklist = tree.parsed(path, parse_checklist)
    if checklist is None and not deployed:
        raise BadFile("there is no such file", run("init"), path=path)
    if checklist and not checklist.rows and not deployed:
        raise BadFile("has no rows", _FORM, path=path)
    rows = [row for row in every_row(tree, path) if row.deployed == deployed]
    if rows or deployed:
        return rows
    raise BadFile("has no local rows", _FORM, path=path)


def runs_a_command(checks: Sequence[object], rows: Sequence[Row]) -> bool:
    """A verify that would run none has failed, whatever is attested."""
    return bool(checks) or any(row.verify for row in rows)


def with_ticks(data: bytes, ticks: Mapping[tuple[str, bool], bool]) -> bytes:
    editor = Editor(data)
    for row in parse_checklist(data).rows:
        if ticks.get(row.key, row.ticked) != row.ticked:
            editor.set_box(row.line, " " if row.ticked else "x")
    return editor.data()
