"""Finds the tests of Jest, Vitest, Mocha, Jasmine, AVA, Playwright and node:test, in JavaScript and TypeScript."""

from __future__ import annotations

import re

from bencium_gates.readers.tests.expressions import fixed_truth
from bencium_gates.readers.tests.outline import Case
from bencium_gates.readers.tests.source import MAX_NESTING

TYPE_CHECKING = False
if TYPE_CHECKING:
    from bencium_gates.readers.tests.body import Skip
    from bencium_gates.readers.tests.outline import Outline

_WORD = re.compile(r"[\w$.]+")
_NEXT = re.compile(r"\s*+(\.\s*+\w+|.?)")
_TESTS = ("it", "test", "specify", "xit", "xtest", "xspecify", "fit", "Deno")
_SUITES = ("describe", "context", "suite", "xdescribe", "xcontext", "fdescribe")
_HOOKS = ("before", "beforeEach", "beforeAll")
_ALWAYS = ("skip", "todo", "fixme", "failing", "fails", "fail")
_SOMETIMES = ("skipIf", "runIf", "if", "todoIf")
_TABLES = ("each", "for")
_MODIFIERS = (
    *_ALWAYS,
    *_SOMETIMES,
    *_TABLES,
    "only",
    "concurrent",
    "sequential",
    "serial",
    "parallel",
    "describe",
    "test",
)


def read(outline: Outline) -> None:
    _Reader(outline).read_scope(0, len(outline.source.mask), "", 0)


class _Call:
    """A call such as `it.skip.each(rows)("title", body)`. `opening` is its last parenthesis, or 0 if it is none."""

    __slots__ = ("modifiers", "opening", "skips")

    def __init__(self) -> None:
        self.modifiers: list[str] = []
        self.skips: list[Skip] = []
        self.opening = 0


class _Reader:
    def __init__(self, outline: Outline) -> None:
        self.outline = outline
        self.source = outline.source
        self.aliases: dict[str, str] = {}  # `const describeOnLinux = linux ? describe : describe.skip`

    def read_scope(self, position: int, end: int, suite: str, nesting: int) -> None:
        mask, cases = self.source.mask, self.outline.cases
        first = len(cases)
        skips: list[Skip] = []
        helper_until = 0
        while nesting < MAX_NESTING and (match := _WORD.search(mask, position, end)):
            word = match[0].partition(".")[0]
            start, position = match.span()
            if word in _TESTS or word in _SUITES or word in self.aliases:
                position = max(position, self._read_call(word, start, suite, nesting, skips))
            elif word == "if":
                position = self._read_branch(position, end, suite, nesting)
            elif match[0] in _HOOKS and (opening := self._opening(position, "(")) and start > helper_until:
                helper_until = self.source.closing(opening)
                skips += self._skips_of_hook(word, opening)
            elif word in ("function", "const", "let", "var") and start > helper_until:
                helper_until = self._read_declaration(word, position, end)
        for case in cases[first:] if skips else ():
            case.skips += skips[:MAX_NESTING]

    def _next(self, position: int) -> tuple[str, int]:
        match = _NEXT.match(self.source.mask, position)
        return (match[1], match.start(1)) if match else ("", position)

    def _opening(self, position: int, bracket: str) -> int:
        token, at = self._next(position)
        return at if token == bracket else 0

    def _parse_call(self, position: int) -> _Call:
        call = _Call()
        awaits_arguments = False
        for _ in range(MAX_NESTING):
            token, at = self._next(position)
            if token == "(" and not awaits_arguments:
                call.opening = at
                break
            if token[:1] == "." and (modifier := token[1:].strip()) in _MODIFIERS:
                call.modifiers.append(modifier)
                awaits_arguments = modifier in _TABLES + _SOMETIMES
                if modifier in _ALWAYS + _SOMETIMES:
                    call.skips.append((modifier, modifier in _ALWAYS))
                position = at + len(token)
            elif token == "<" and awaits_arguments:
                position = max(at, self.source.mask.find(">(", at, at + 400)) + 1
            elif token in ("(", '"') and awaits_arguments:
                position = self.source.closing(at) + 1 if token == "(" else self._string_end(at)
                awaits_arguments = False
            elif token == ")" and self.source.mask.startswith("(", at + 1):  # `(linux ? it : it.skip)(`
                call.skips = [("a conditional skip", False)]
                position = at + 1
            else:
                break
        return call

    def _string_end(self, start: int) -> int:
        match = re.compile('"*').match(self.source.mask, start)
        return match.end() if match else start

    def _read_call(self, word: str, start: int, suite: str, nesting: int, scope_skips: list[Skip]) -> int:
        """Reads the test or suite at `start`, if there is one, and returns where to go on."""
        source, cases = self.source, self.outline.cases
        call = self._parse_call(start + len(word))
        if not call.opening or source.mask.endswith("function ", 0, start):
            return start
        end = source.closing(call.opening)
        title, is_literal, title_end = self._title(call.opening + 1, end)
        has_body = title_end < end
        next_token, after_title = self._next(title_end + 1) if has_body else ("", end)
        if call.modifiers in (["skip"], ["fixme"]) and not is_literal and next_token in ("", '"'):
            scope_skips.append((call.modifiers[0], not title))  # Playwright's `test.skip(condition)`
            return end
        if word in self.aliases:
            call.skips.append((word, False))
        elif word[0] == "x":
            call.skips.append((word, True))
        if next_token == "{":
            self._read_options(call, after_title)
        first = len(cases)
        if self.aliases.get(word, word) in _SUITES or "describe" in call.modifiers:
            self.read_scope(title_end, end, f"{suite}{title} > ", nesting + 1)
        else:
            Case(self.outline, suite, title, start, title_end, end + 1)
            if not has_body and is_literal and not call.skips:
                call.skips.append(("a missing body", True))
        focused = "only" in call.modifiers or word in ("fit", "fdescribe")
        parametrised = not is_literal or "${" in title or "each" in call.modifiers or "for" in call.modifiers
        for case in cases[first:] if call.skips or focused or parametrised else ():
            case.skips += call.skips
            case.focused |= focused
            case.parametrised |= parametrised
        return end

    def _title(self, start: int, end: int) -> tuple[str, bool, int]:
        """The first argument of a call, whether it is one string, and where it ends."""
        mask, text = self.source.mask, self.source.text
        comma = mask.find(",", start, end)
        stop = comma if comma > 0 else end
        masked = mask[start:stop].strip()
        if masked and not masked.strip('"'):
            quote = mask.find('"', start)
            return text[quote + 1 : quote + len(masked) - 1].replace("\\'", "'").replace('\\"', '"'), True, stop
        return " ".join(text[start : min(stop, start + 200)].replace('"', "'").split()), False, stop

    def _read_options(self, call: _Call, opening: int) -> None:
        tokens = self.source.tokens(opening, self.source.closing(opening) + 1)
        for key, colon, value in zip(tokens, tokens[1:], tokens[2:], strict=False):
            if colon == ":" and value != "false" and key in (*_ALWAYS, "only"):
                call.modifiers.append(key)
                if key != "only":
                    call.skips.append((key, value == "true" or value[0] == '"'))

    def _read_branch(self, position: int, end: int, suite: str, nesting: int) -> int:
        source, cases = self.source, self.outline.cases
        condition = self._opening(position, "(")
        block = condition and self._opening(source.closing(condition) + 1, "{")
        if not block:
            return position
        first = len(cases)
        self.read_scope(block, min(end, source.closing(block)), suite, nesting + 1)
        never = len(cases) > first and fixed_truth(source.tokens(condition, block)) is False
        for case in cases[first:]:
            case.skips.append(("an enclosing if", never))
        return max(block, source.closing(block))

    def _skips_of_hook(self, name: str, opening: int) -> list[Skip]:
        hook = self.outline.add_helper(name, opening, opening, self.source.closing(opening))
        return [skip for skip in hook.body.skips if skip[0] == "skip"] if "skip" in hook.text else []

    def _read_declaration(self, keyword: str, position: int, limit: int) -> int:
        """Notes a named function, or an alias that may skip, and returns where the function ends."""
        mask = self.source.mask
        name = _WORD.match(mask, self._next(position)[1])
        if name is None:
            return position
        end = self._statement_end(name.end(), limit)
        value = mask[name.end() : end]
        if keyword == "function" or "=>" in value or "function" in value:
            self.outline.add_helper(name[0], position, name.end(), end)
        elif ".skip" in value:
            self.aliases[name[0]] = "describe" if "describe" in value else "it"
        return end

    def _statement_end(self, position: int, limit: int) -> int:
        mask = self.source.mask
        while match := re.compile(r"[({\[;\n]").search(mask, position, limit):
            at = match.start()
            if match[0] in "({[":
                position = max(at, self.source.closing(at)) + 1
            elif match[0] == "\n" and (mask[at - 1] in "=>" or self._next(at)[0][:1] in ("?", ":", ".", "{")):
                position = self._next(at)[1]
            else:
                return at
        return limit
