"""Finds the tests of `go test`, with their named subtests and the methods of testify suites."""

from __future__ import annotations

import re

from bencium_gates.readers.tests.items import items
from bencium_gates.readers.tests.outline import COLLECTED, UNCOLLECTED, Case
from bencium_gates.readers.tests.source import MAX_NESTING

TYPE_CHECKING = False
if TYPE_CHECKING:
    from bencium_gates.readers.tests.body import Skip
    from bencium_gates.readers.tests.outline import Outline

_FUNCTION = re.compile(r"\bfunc\s++(?:\(([^()]*+)\)\s*+)?(\w++)\s*+[(\[]")
_SUBTEST = re.compile(r'\.Run\(\s*+("++)\s*+,\s*+(?=func)')


def read(outline: Outline) -> None:
    source = outline.source
    outline.standing = COLLECTED if outline.standing == COLLECTED else UNCOLLECTED
    skips = _build_constraints(source.text[: max(0, source.mask.find("package "))])
    for item in items(source, 0, len(source.mask)):
        functions = list(_FUNCTION.finditer(item.head))
        if not functions or not item.has_block:
            continue
        receiver, name = functions[-1].groups("")
        start = item.start + functions[-1].start()
        if _is_test(name, source.text[item.opening : item.end]):
            suite = "".join(f"{word.lstrip('*')}." for word in receiver.split()[-1:])
            _read_subtests(Case(outline, suite, name, start, item.opening, item.end), 0)
            continue
        helper = outline.add_helper(name, start, item.opening, item.end)
        if name == "TestMain" and "m" not in helper.tokens and "Run" not in helper.body.calls:
            skips.append(("a TestMain that runs nothing", True))
    for case in outline.cases:
        case.skips += skips[:MAX_NESTING]


def _is_test(name: str, body: str) -> bool:
    if name.startswith("Example"):
        return "output:" in body.lower()  # without it an example is only compiled
    return name.startswith(("Test", "Fuzz")) and not name[4:5].islower() and name != "TestMain"


def _read_subtests(parent: Case, nesting: int) -> None:
    source, position = parent.source, parent.body_start
    while nesting < MAX_NESTING and (match := _SUBTEST.search(source.mask, position, parent.end)):
        position = max(match.end(), source.closing(match.start() + len(".Run")))
        title = source.text[match.start(1) + 1 : match.end(1) - 1]
        _read_subtests(
            Case(parent.outline, parent.qualified + "/", title, match.start(), match.end(), position), nesting + 1
        )


def _build_constraints(preamble: str) -> list[Skip]:
    lines = [line for line in preamble.split("\n") if line.startswith(("//go:build ", "// +build "))]
    return [("a build constraint", "ignore" in line.split()) for line in lines[:1]]
