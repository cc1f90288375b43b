"""Finds the tests of `cargo test`: functions with a test attribute, and calls of macros that make one."""

from __future__ import annotations

import re

from bencium_gates.readers.tests.items import items
from bencium_gates.readers.tests.outline import Case
from bencium_gates.readers.tests.source import MAX_NESTING

TYPE_CHECKING = False
if TYPE_CHECKING:
    from bencium_gates.readers.tests.body import Skip
    from bencium_gates.readers.tests.items import Item
    from bencium_gates.readers.tests.outline import Outline

_ATTRIBUTE = re.compile(r"#\s*+(!?)\s*+\[([^][]*+)")
_NAMED = re.compile(r"\b(fn|mod|macro_rules!)\s++(\w+)")
_TEST_MACRO = re.compile(r"(?:^|]\s*+)(\w++)!\s*+\(\s*+(\w++)\s*+,")
_TABLES = ("rstest", "test_case", "test_matrix", "quickcheck", "proptest")


def read(outline: Outline) -> None:
    _read_module(outline, 0, len(outline.source.mask), "", [], 0)


def is_for_tests(item: Item) -> bool:
    return any(_makes_test(attribute) or _needs_test_build(attribute) for attribute in _attributes(item))


def is_all_for_tests(first: Item) -> bool:
    return any(map(_needs_test_build, _attributes(first, inner=True)))


def _read_module(outline: Outline, start: int, end: int, suite: str, inherited: list[Skip], nesting: int) -> None:
    for item in items(outline.source, start, end) if nesting < MAX_NESTING else ():
        inherited = (inherited + _skips(_attributes(item, inner=True)))[:MAX_NESTING]
        attributes = _attributes(item)
        skips = inherited + _skips(attributes)
        named = _NAMED.search(item.head) if item.has_block else None
        macro = _TEST_MACRO.search(item.head)
        if macro and "test" in macro[1] and not named:
            Case(outline, suite, macro[2], item.start, item.start + macro.end(), item.end).skips = skips
        elif named and named[1] == "fn" and any(map(_makes_test, attributes)):
            case = Case(outline, suite, named[2], item.start, item.opening, item.end)
            case.skips = skips
            case.parametrised = any(table in attribute for attribute in attributes for table in _TABLES)
            case.expects_failure = any(attribute.startswith("should_panic") for attribute in attributes)
        elif named and named[1] != "mod":
            outline.add_helper(named[2], item.start, item.opening, item.end)
        elif named or "test" in outline.source.mask[item.opening : item.end]:  # a module, or `proptest! { ... }`
            inner_suite = f"{suite}{named[2]}::" if named else suite
            _read_module(outline, item.opening + 1, item.end - 1, inner_suite, skips, nesting + 1)


def _attributes(item: Item, inner: bool = False) -> list[str]:
    found = _ATTRIBUTE.findall(item.head) if "#" in item.head else []
    return ["".join(content.split()) for bang, content in found if bool(bang) == inner]


def _makes_test(attribute: str) -> bool:
    name = attribute.partition("(")[0].rpartition("::")[2]
    return name == "test" or name.endswith("_test") or name in _TABLES


def _needs_test_build(attribute: str) -> bool:
    return attribute == "cfg(test)" or (attribute.startswith("cfg(all(") and "test" in re.split("[(),]", attribute))


def _skips(attributes: list[str]) -> list[Skip]:
    skips = []
    for attribute in attributes:
        if attribute.partition("=")[0] == "ignore":
            skips.append(("#[ignore]", True))
        elif attribute.startswith("cfg_attr(") and ",ignore" in attribute:
            skips.append(("a conditional #[ignore]", False))
        elif attribute.startswith("cfg(") and attribute != "cfg(test)":
            skips.append(("#[cfg]", attribute in ("cfg(any())", "cfg(false)", "cfg(FALSE)", "cfg(not(test))")))
    return skips
