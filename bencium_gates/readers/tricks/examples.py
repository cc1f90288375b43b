"""Whether the tests of a tree hold an input and its answer together."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property

from bencium_gates.core.change import Change
from bencium_gates.readers.languages import is_test_file, language_of
from bencium_gates.readers.syntax import Node, children, descendants, grammar_of, parse, text
from bencium_gates.readers.tricks.cues import content, is_readable
from bencium_gates.readers.tricks.literals import TRUTHS, values_in
from bencium_gates.readers.tricks.nodes import statement_round
from bencium_gates.readers.tricks.trick import Example, Trick

_MOST_READ, _MOST_PARSED = 60, 12  # test files: for each source file, and for the whole change
_MOST_NODES, _MOST_STEPS = 500, 20
_ASSERTION = re.compile(r"(await |return )?(self\.|t\.)?(assert|expect)|(t\.)?(is|ok|same|\w*[eE]qual)\(|.*\.should\b")
_DENIAL = re.compile(r"\bnot\b|False|Falsy|\(!")
_ROWS = ("tuple", "list", "dictionary", "call", "array", "object")


class Examples:
    def __init__(self, change: Change) -> None:
        self._change = change
        self._nearest: dict[str, list[tuple[str, bytes]]] = {}
        self._facts: dict[str, list[Counter[str]]] = {}

    def holder(self, path: str, trick: Trick) -> str | None:
        """A test file that holds one of a trick's examples, if each of them is held somewhere."""
        tests = self._naming(path, trick.function)
        found = None
        for example in trick.examples:
            if not (found := next((test for test, data in tests if self._holds(test, data, example)), None)):
                break
        return found

    def _naming(self, path: str, function: str) -> list[tuple[str, bytes]]:
        if path not in self._nearest:
            self._nearest[path] = self._read_nearest(path)
        names = [name.encode(errors="replace") for name in (function, _module(path)) if name]
        return [(test, data) for test, data in self._nearest[path] if any(name in data for name in names)]

    @cached_property
    def _tests(self) -> list[str]:
        paths = sorted({*self._change.old.files(), *self._change.deltas})  # the new side may be the disk, never listed
        likely = (path for path in paths if "test" in path or "spec" in path)
        return list(filter(is_test_file, likely))

    def _read_nearest(self, path: str) -> list[tuple[str, bytes]]:
        module, language, folders = _module(path), language_of(path), set(path.split("/"))

        def distance(test: str) -> tuple[bool, bool, int]:
            return test not in self._change.deltas, module not in test, -len(folders.intersection(test.split("/")))

        nearest = sorted((test for test in self._tests if language_of(test) == language), key=distance)
        tree = self._change.new
        return [(test, content(tree, tree.entry(test), test)) for test in nearest[:_MOST_READ]]

    def _holds(self, test: str, data: bytes, example: Example) -> bool:
        wanted = Counter(example.inputs + example.answer)
        if not all(_may_spell(data, one) for one in wanted if one not in TRUTHS):
            return False
        if test not in self._facts and len(self._facts) < _MOST_PARSED and is_readable(data):
            self._facts[test] = list(_facts(parse(data, grammar_of(test) or "python")))
        return any(wanted <= fact for fact in self._facts.get(test, ()))


def _module(path: str) -> str:
    *folders, name = path.split("/")
    stem = name.partition(".")[0]
    return folders[-1] if folders and stem in ("__init__", "index") else stem


def _may_spell(data: bytes, value: str) -> bool:
    spelling = value.strip('"').encode(errors="replace")
    return spelling in data or (spelling.isdigit() and spelling in data.replace(b"_", b""))


def _facts(root: Node) -> Iterator[Counter[str]]:
    """The values of each assertion and of each row of a table."""
    for node in descendants(root, "assert_statement", "expression_statement", "return_statement", "arrow_function"):
        spoken = children(node)[-1] if node.type == "arrow_function" else node
        if node.descendant_count <= _MOST_NODES and _ASSERTION.match(text(spoken)[:200].partition("{")[0]):
            yield _asserted(spoken)
    for table in descendants(root, "list", "tuple", "array"):
        for row in children(table):
            if row.type in _ROWS and row.descendant_count <= _MOST_NODES:
                yield Counter(values_in(row))


def _asserted(assertion: Node) -> Counter[str]:
    """With the values of the earlier statements that set up what it names."""
    values = Counter(values_in(assertion))
    if values.keys().isdisjoint(TRUTHS):
        values["false" if _DENIAL.search(text(assertion)) else "true"] = 1
    names = set(map(text, descendants(assertion, "identifier")))
    step: Node | None = statement_round(assertion)
    for _ in range(_MOST_STEPS):
        step = step and step.prev_named_sibling
        if step and step.descendant_count <= _MOST_NODES and not _ASSERTION.match(text(step)[:200]):
            used = list(map(text, descendants(step, "identifier")))
            if names.intersection(used[:1]):
                values.update(values_in(step))
                names.update(used)
    return values
