"""Lines of a checklist that a person would take for a row or a command, though Markdown does not read them so."""

import re
from collections.abc import Collection, Iterator

from bencium_gates.formats.markdown import Document, without_comments
from bencium_gates.formats.proofs import MISPLACED, seems_a_proof

_LEAD = (
    r"(?:[\s>#|*_+\u200b-\u200f\u2060\ufeff\u2010-\u2015\u2022\u2212\u25e6-]|\x1b\[[\d;]*+m|</?\w++>"
    r"|\d++(?:\.\d++)*+[.)]?|[a-zA-Z][.)])*+"
)
# A letter or a number in brackets is a label, as in `[P]` or `[1]`. These are the ones that mean a tick.
_MARK = r"[^\w\[\]]{1,3}|[xvo_\u0445]|xx|ok|done|todo|wip|n/?a|pass(?:ed)?|fail(?:ed)?|skip(?:ped)?|blocked|deployed"
_BOX = rf"\\?[\[\uff3b](?:\s*+\\?[\]\uff3d](?!\[)|\s*+(?:{_MARK})\s*+\\?[\]\uff3d](?![(\[:]))|[\u2610-\u2612]"
_A_ROW = re.compile(rf"{_LEAD}(?:{_BOX})|\s*+\|.*\|\s*+(?:{_BOX})", re.IGNORECASE)
_A_ROW_OF_SIGNS = re.compile(r"(?:(?:[-*+]|\d++[.)])\s++)?[\u2705\u274c\u2713\u2714\u2717\u2718\u2b1c\u25a1]")
_BEFORE_A_LABEL = re.compile(r"[\s>]*+(?:(?:[-*+]|\d++[.)])\s*+)*+")
_LABEL_OR_CODE = re.compile(r"`[^`]*+`|\b([Vv]erify|VERIFY|Verification|Test)[*_ ]{0,3}[:-][*_]{0,2}(?!\w)")

ODD_ROW = "looks like a row, but does not start with a bullet, a space and one of [ ], [x], [!] and [~]"


def strays(document: Document, rows: Collection[int], proofs: Collection[int]) -> Iterator[tuple[int, str]]:
    """Each such line, and what is wrong with it. `rows` and `proofs` are the lines that were read as such."""
    first_row = min(rows, default=0)
    for number, line in enumerate(document.lines):
        if number in proofs or number in rows or (number in document.hidden and not document.unclosed):
            continue
        if fault := _fault(without_comments(line), is_preamble=number < first_row):
            is_swallowed = number in document.hidden
            yield number, _swallowed(document.unclosed[0]) if is_swallowed else fault


def _swallowed(opener: int) -> str:
    return f"is hidden, as the fence or comment that opens on line {opener + 1} is never closed"


def _fault(line: str, is_preamble: bool) -> str:
    if _A_ROW.match(line.rpartition("-->")[2]) or _A_ROW.match(line) or _A_ROW_OF_SIGNS.match(line):
        return ODD_ROW
    # Above the rows, `Run: ...` and `Test: ...` are how people introduce a project.
    is_introduction = is_preamble and "verify" not in line.lower() and not line.startswith((" ", "\t"))
    is_proof = seems_a_proof(_BEFORE_A_LABEL.sub("", line, count=1)) or proof_at_the_end(line)
    return MISPLACED if is_proof and not is_introduction else ""


def proof_at_the_end(line: str) -> str:
    """The last two words of "Prices round. Verify: `pytest`"."""
    label = next((found for found in _LABEL_OR_CODE.finditer(line) if found[1]), None)
    if label is None or not seems_a_proof(f"{label[1]}: {line[label.end() :].rstrip(' )|')}"):
        return ""
    return line[label.start() :]


def without_strays(text: str) -> str:
    """A row's words, up to the first stray line or proof that Markdown has joined to them."""
    first, *others = text.split("\n")
    if proof := proof_at_the_end(first):
        return first.removesuffix(proof).rstrip(" *_(:-\u2013\u2014") or first
    end = next((number for number, line in enumerate(others) if _fault(line, is_preamble=False)), len(others))
    return "\n".join([first, *others[:end]])
