"""The lines below a row that say how it is proved, and those that only seem to."""

import re
from typing import NamedTuple

from bencium_gates.formats.markdown import code_span
from bencium_gates.readers.scripts.shell import starts_nothing

_PROOF = re.compile(r"[*_]*(verify|test|covers)[*_]*\s*:[*_]{0,2}\s*(.*)", re.IGNORECASE | re.DOTALL)
_OTHER_LABEL = re.compile(
    r"[^\w`]*+_*+(?:(ver[a-z]{3,10}|tests?|tested)|run|command|cmd|proof|check)(?: (?:by|with|cmd|command))?"
    r"(?: ?\([^()]*+\))?([\s*_:\uff1a=>\u2013\u2014\u2192-]++)(.*)",
    re.IGNORECASE | re.DOTALL,
)
_COMMAND = re.compile(
    r"^(?:\$ |\./|\S+\.(?:sh|py)(?: |$)|(?:bin|scripts?)/|make(?! sure| an? | the )\b|go (?:test|run|vet)\b"
    r"|(?:pytest|python[\d.]*|tox|uv|poetry|ruff|mypy|np[mx]|pnpm|yarn|bunx?|deno|node|jest|vitest|cargo|mvn|gradle"
    r"|dotnet|bundle|rake|rspec|php|composer|docker|kubectl|git|curl|wget|grep|bash|sh|true|false|exit)(?: |$))"
    r"|^[a-z][\w./-]*+ (?:\S++ ){0,3}(?:--?[a-z]|&& |\| )"
)
_NAME_OF_A_TEST = re.compile(r"(?=\S*(?:_|::|\w[#.]\w|[a-z][A-Z]))\S++")
_SPAN = re.compile(r"`([^`]++)`")

NOT_ALONE = "is not run, as its command or test does not stand alone in a code span"
NO_PROGRAM = "would pass without running a program"
MISPLACED = "is not run, as it is not a `Verify:` or `Test:` bullet directly below a row"


class Proof(NamedTuple):
    """With neither values nor a fault, it is words for whoever attests the row."""

    label: str
    values: list[str]
    fault: str = ""


def read_proof(text: str) -> Proof | None:
    """Of a bullet below a row."""
    proof = _PROOF.fullmatch(text)
    if proof is None:
        return Proof("", [], MISPLACED) if _COMMAND.search(code_span(text) or "") or seems_a_proof(text) else None
    label, value = proof[1].lower(), proof[2]
    if label == "verify" and (command := code_span(value)):
        return Proof(label, [], NO_PROGRAM) if starts_nothing(command) else Proof(label, [command])
    return _list_in(label, value)


def _list_in(label: str, value: str) -> Proof:
    spans = [] if label == "verify" else _span_list(value)
    if label == "covers" and not spans:
        spans = [word.strip() for word in value.split(",")]
    values = list(filter(None, spans))
    return Proof(label, values, "" if values or label == "covers" or _is_prose(value) else NOT_ALONE)


def _span_list(value: str) -> list[str | None]:
    """One or more code spans, with at most commas between them. Prose around a span makes it prose."""
    only_spans = not re.sub(r"`[^`]+`|\band\b", "", value).strip(" ,.\n")
    return [code_span(span) for span in re.findall(r"`[^`]+`", value)] if only_spans else []


def _is_prose(value: str) -> bool:
    """`Verify:` with nothing after it has its command in a block below, where none is read."""
    bare = value.strip("*_\"'\u2018\u2019\u201c\u201d\u00b4 ").removeprefix("<code>")
    if not bare or bare.startswith("`") or (_NAME_OF_A_TEST.fullmatch(bare) and not re.search("=|://", bare)):
        return False
    return not _holds_a_command(bare)


def _holds_a_command(value: str) -> bool:
    return any(map(_COMMAND.search, (value.strip("` "), *_SPAN.findall(value))))


def seems_a_proof(text: str) -> bool:
    """Whether it gives a command under any label that people use for one."""
    found = _OTHER_LABEL.fullmatch(text)
    if found is None:
        return False
    says_verify, gap, value = found.groups()
    is_labelled = bool(gap.strip("*_ "))  # "Run `make` first" is a sentence
    if code_span(value):
        return _holds_a_command(value) or bool(says_verify and is_labelled and not text.lower().startswith("version"))
    return bool(says_verify) and is_labelled and _holds_a_command(value)
