"""Finds pytest and unittest tests, by indentation."""

from __future__ import annotations

import re

from bencium_gates.readers.tests.body import Body
from bencium_gates.readers.tests.expressions import fixed_truth, pair_up, split
from bencium_gates.readers.tests.outline import COLLECTED, PERHAPS_COLLECTED, UNCOLLECTED, Case
from bencium_gates.readers.tests.source import MAX_NESTING

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from bencium_gates.readers.tests.body import Skip
    from bencium_gates.readers.tests.outline import Outline
    from bencium_gates.readers.tests.source import Source

DEFINITION = re.compile(r"(?:async +)?(def|class) +(\w+)")
_BLOCKS = ("if ", "if(", "elif ", "else:", "try:", "except", "finally:", "with ", "for ")
_SET_UP = ("setup", "setupclass", "setupmodule", "setupmethod", "setupfunction", "asyncsetup")
_ALWAYS = ("skip", "expectedFailure")


def read(outline: Outline) -> None:
    reader = _Reader(outline)
    reader.read_scope(0, len(outline.source.mask), "", 0)
    reader.rank_classes()


def statements(source: Source, start: int, end: int) -> Iterator[tuple[int, int, int]]:
    """(start with decorators, start without, end) of each statement of the block whose lines follow `start`."""
    mask = source.mask
    start = mask.find("\n", start, end)
    first = re.compile(r"\S").search(mask, start, end) if start >= 0 else None
    if first is None:
        return
    indent = first.start() - mask.rfind("\n", 0, first.start()) - 1
    line_starts = [match.end() - 1 for match in re.compile(rf"\n {{0,{indent}}}[^ \n]").finditer(mask, start, end)]
    decorated = begin = first.start()
    depth = 0
    for line, following in zip(line_starts, [*line_starts[1:], end], strict=False):
        if mask[following : following + 1] in (")", "]", "}") or not DEFINITION.match(mask, following):
            piece = mask[line:following]
            depth += sum(map(piece.count, "([{")) - sum(map(piece.count, ")]}"))
            if depth > 0 and following < end:
                continue
        if mask[begin] != "@":
            yield decorated, begin, following
            decorated = following
        begin, depth = following, 0


class _Reader:
    def __init__(self, outline: Outline) -> None:
        self.outline = outline
        self.source = outline.source
        self.skip_aliases: dict[str, list[Skip]] = {}
        self.classes: list[tuple[str, list[str], list[Case]]] = []

    def read_scope(self, start: int, end: int, suite: str, nesting: int) -> list[Case]:
        """Reads a module, a class or a block of either, and returns its tests."""
        mask = self.source.mask
        bound: dict[str, list[Case]] = {}
        found: list[Case] = []
        skips: list[Skip] = []
        for decorated, begin, stop in statements(self.source, start, end) if nesting < MAX_NESTING else ():
            if definition := DEFINITION.match(mask, begin):
                name = definition[2]
                if definition[1] == "class":
                    cases = self._read_class(name, definition.end(), stop, suite, nesting)
                else:
                    cases = self._read_function(name, decorated, definition.end(), stop, suite, skips)
                marks = self._marks(decorated, begin) if cases else []
                for case in cases:
                    case.skips += marks
                    case.parametrised |= any(
                        word in mask[decorated:begin] for word in ("parametr", "parameter", "given")
                    )
                _unbind(bound, name)
                bound[name] = cases
                found += cases
            elif mask.startswith(_BLOCKS, begin):
                found += self._read_block(begin, stop, suite, nesting, skips)
            else:
                self._read_statement(begin, stop, bound, skips)
        for case in found:
            case.skips += skips[:MAX_NESTING]
        return found

    def _read_class(self, name: str, start: int, end: int, suite: str, nesting: int) -> list[Case]:
        colon = max(start, self.source.mask.find(":", start, end))
        cases = self.read_scope(colon, end, f"{suite}{name}::", nesting + 1)
        bases = [base for base in re.findall(r"\w+", self.source.mask[start:colon]) if base != "object"]
        self.classes.append((name, bases, [case for case in cases if case.qualified == f"{suite}{name}::{case.name}"]))
        return cases

    def _read_function(self, name: str, start: int, body: int, end: int, suite: str, skips: list[Skip]) -> list[Case]:
        head = self.source.mask[start:body]
        is_fixture = "fixture" in head.rpartition("def ")[0].replace("usefixtures", "").replace("_fixture", "")
        if name.startswith("test") and not is_fixture and not self.outline.path.endswith("conftest.py"):
            return [Case(self.outline, suite, name, start, body, end)]
        helper = self.outline.add_helper(name, start, body, end)
        if ("autouse" in head or name.lower().replace("_", "") in _SET_UP) and _mentions_skip(helper.text):
            skips += [skip for skip in helper.body.skips if skip[0] != "an early return"]
        return []

    def _read_block(self, start: int, end: int, suite: str, nesting: int, skips: list[Skip]) -> list[Case]:
        mask = self.source.mask
        colon = max(start, mask.find(":", start, end))
        cases = self.read_scope(colon, end, suite, nesting + 1)
        if cases and mask.startswith("if", start):
            never = fixed_truth(self.source.tokens(start + 2, colon)[:-1]) is False
            for case in cases:
                case.skips.append(("an enclosing if", never))
        elif not cases and _mentions_skip(mask[start:end]):
            marks = self._marks(start, end) if "pytestmark" in mask[start:end] else self._skip_calls(start, end)
            skips += [(spelling, False) for spelling, _ in marks]
        return cases

    def _read_statement(self, start: int, end: int, bound: dict[str, list[Case]], skips: list[Skip]) -> None:
        code = self.source.mask[start:end]
        target, _, value = code.partition("=")
        target = target.partition(":")[0].strip(" +\n")
        if target == "pytestmark":
            skips += self._marks(start, end)
        elif target == "__test__" and value.strip() == "False":
            skips.append(("__test__ = False", True))
        elif target.endswith(".__test__") or target.startswith("del ") or (target in bound and target not in value):
            _unbind(bound, target.removeprefix("del ").removesuffix(".__test__"))
        elif _mentions_skip(code) and not code.startswith(("import ", "from ")):
            if target.isidentifier() and "importorskip" not in value:
                self.skip_aliases[target] = self._marks(start + code.find("="), end)
            else:
                skips += self._skip_calls(start, end)

    def _skip_calls(self, start: int, end: int) -> list[Skip]:
        return Body(self.source.tokens(start, end), "python").skips

    def _marks(self, start: int, end: int) -> list[Skip]:
        """The skips among decorators, or in the value of `pytestmark`."""
        code = self.source.mask[start:end]
        if not code or not (_mentions_skip(code) or self.skip_aliases):
            return []
        tokens = self.source.tokens(start, end)
        partners = pair_up(tokens)
        marks: list[Skip] = []
        index = 0
        while index < len(tokens):
            token, index = tokens[index], index + 1
            arguments = []
            if tokens[index : index + 1] == ["("] and token.isidentifier():
                arguments = split(tokens[index + 1 : partners[index]], (",",))
                index = partners[index]  # a mark on one row of a table is not on the test
            if token in self.skip_aliases:
                marks += self.skip_aliases[token][:MAX_NESTING]
            elif token.lower().startswith(("skip", "xfail", "expectedfailure")):
                condition = [argument for argument in arguments[:1] if argument[1:2] != ["="]]
                truth = fixed_truth(condition[0]) if condition and condition[0][0][0] != '"' else None
                always = truth is (token != "skipUnless") or (token == "xfail" and not condition)
                marks.append((token, always or token in _ALWAYS))
        return marks

    def rank_classes(self) -> None:
        """A class is collected for its name, for its bases, or through a class that inherits from it."""
        inherited = {base for _, bases, _ in self.classes for base in bases}
        plain: set[str] = set()
        for name, bases, cases in self.classes:
            foreign = [base for base in bases if base not in plain]
            if name in inherited or "Mixin" in name or "Base" in name:
                standing = COLLECTED
            elif name.startswith("Test") or any("Test" in base for base in foreign):
                standing = self.outline.standing
            else:
                standing = PERHAPS_COLLECTED if foreign or name.endswith("Tests") else UNCOLLECTED
            if not foreign:
                plain.add(name)
            for case in cases:
                case.standing = case.standing and standing


def _unbind(bound: dict[str, list[Case]], name: str) -> None:
    for case in bound.pop(name, ()):
        case.standing = UNCOLLECTED


def _mentions_skip(code: str) -> bool:
    return "skip" in code or "Skip" in code or "xfail" in code or "expectedFailure" in code
