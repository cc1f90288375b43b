"""Finds the tests of JUnit 3, 4 and 5 and of TestNG."""

from __future__ import annotations

import re

from bencium_gates.readers.tests.items import items
from bencium_gates.readers.tests.outline import COLLECTED, UNCOLLECTED, Case
from bencium_gates.readers.tests.source import MAX_NESTING

TYPE_CHECKING = False
if TYPE_CHECKING:
    from bencium_gates.readers.tests.body import Skip
    from bencium_gates.readers.tests.outline import Outline

_ANNOTATION = re.compile(r"@(?:\w++\.)*+(\w++)\s*+(\((?:[^()]++|\([^()]*+\))*+\))?")
_CLASS = re.compile(r"\b(?:class|interface|enum|record)\s++(\w+)")
_METHOD = re.compile(r"\b(\w++)\s*+\(")
_TABLES = ("ParameterizedTest", "TestFactory", "TestTemplate", "Theory", "Property")
_TESTS = ("Test", "RepeatedTest", *_TABLES)


def read(outline: Outline) -> None:
    _read_class(outline, 0, len(outline.source.mask), "", False, 0)


def _read_class(outline: Outline, start: int, end: int, suite: str, by_name: bool, nesting: int) -> None:
    """`by_name` says that the class extends another, as in JUnit 3, where a method's name makes it a test."""
    first = len(outline.cases)
    set_up_skips: list[Skip] = []
    for item in items(outline.source, start, end) if nesting < MAX_NESTING else ():
        if not item.has_block:
            continue
        annotations = {name: "".join(arguments.split()) for name, arguments in _ANNOTATION.findall(item.head)}
        signature = _ANNOTATION.sub(" ", item.head)
        words = signature.split()
        before = len(outline.cases)
        if declared := _CLASS.search(signature):
            inherits = "extends" in words and "org.junit.Test" not in outline.source.mask[: min(item.start, 9999)]
            inherits = inherits and "org.junit.jupiter" not in outline.source.mask[: min(item.start, 9999)]
            _read_class(outline, item.opening + 1, item.end - 1, f"{suite}{declared[1]}.", inherits, nesting + 1)
            for case in outline.cases[before:] if "abstract" in words or "interface" in words else ():
                case.standing = case.standing and COLLECTED  # through its subclasses, whatever the file's name
        elif method := _METHOD.search(signature):
            name = method[1]
            if any(test in annotations for test in _TESTS) or (by_name and name[:4] == "test" and "public" in words):
                case = Case(outline, suite, name, item.start, item.opening, item.end)
                case.parametrised = any(table in annotations for table in _TABLES) or "dataProvider" in item.head
                case.expects_failure = "expected" in annotations.get("Test", "")
                if "private" in words or "static" in words:
                    case.standing = UNCOLLECTED
            else:
                helper = outline.add_helper(name, item.start, item.opening, item.end)
                if any(annotation.startswith("Before") for annotation in annotations):
                    set_up_skips += [skip for skip in helper.body.skips if skip[0] != "an early return"]
        for case in outline.cases[before:]:
            case.skips += _skips(annotations)
    for case in outline.cases[first:]:
        case.skips += set_up_skips[:MAX_NESTING]


def _skips(annotations: dict[str, str]) -> list[Skip]:
    skips = [
        (f"@{name}", name in ("Disabled", "Ignore"))
        for name in annotations
        if name == "Ignore" or name.startswith(("Disabled", "EnabledIf", "EnabledOn", "EnabledFor"))
    ]
    return [*skips, ("enabled = false", True)] if "enabled=false" in annotations.get("Test", "") else skips
