"""What the body of a test does, in any language: which assertions can fail it, and whether it skips itself."""

from __future__ import annotations

from itertools import islice

from bencium_gates.readers.tests.expressions import fixed_truth, is_tautology, is_word, pair_up, split

Skip = tuple[str, bool]  # how it is spelt, and whether it always applies

_ASSERTING_CALLS = {
    "python": ("raises", "warns", "deprecated_call", "fail", "expect", "RaisesGroup"),
    "javascript": ("expect", "expectTypeOf", "expectType", "should", "fail"),
    "go": ("Expect",),
    "rust": ("panic", "eqnice"),
    "java": ("fail", "verify", "verifyNoInteractions", "expect", "expectThrows", "andExpect"),
}
_ASSERTING_OBJECTS = {
    "python": (),
    "javascript": ("assert", "should", "expect"),
    "go": ("assert", "require"),
    "rust": (),
    "java": (),
}
_GO_FAILURES = ("Error", "Errorf", "Fatal", "Fatalf", "Fail", "FailNow")
_SUITE_CHECKS = ("Equal", "NoError", "True", "False", "Nil", "NotNil", "Contains", "Len", "Require")
_TAP_CHECKS = ("is", "not", "ok", "true", "false", "truthy", "falsy", "equal", "same", "deepEqual", "throws", "like")
_SKIPPING_CALLS = {
    "python": ("skip", "xfail", "skipTest", "SkipTest", "importorskip"),
    "javascript": ("skip", "todo", "fixme", "pending"),
    "go": ("Skip", "Skipf", "SkipNow"),
    "rust": (),
    "java": ("assumeTrue", "assumeFalse", "assumeThat", "assumeNotNull", "abort", "SkipException"),
}
_RUNNERS = ("pytest", "self", "unittest", "this", "t", "tb", "s", "ctx", "context", "test", "Assume", "Assumptions")
_CATCHES_ASSERTIONS = {
    "python": ("AssertionError", "Exception", "BaseException"),
    "java": ("AssertionError", "AssertionFailedError", "Error", "Throwable"),
}
_PASSES_ERROR_ON = ("raise", "throw", "reject", "fail", "append", "push", "add", "set")
_EMPTY_RESULTS = ([";"], ["}"], ["None", ";"], ["True", ";"], ["true"], ["undefined"], ["Ok", "(", "(", ")", ")"])
_DONE = ["done", "(", ")"]
_MAX_SPAN = 400  # tokens of one condition or assertion that are read; it keeps hostile nesting linear


class Body:
    """`live` assertions can fail the test. `inert` ones cannot, and are listed by the reason."""

    __slots__ = ("_language", "_partners", "calls", "inert", "live", "skips", "tokens")

    def __init__(self, tokens: list[str], language: str) -> None:
        self.tokens = tokens
        self._language = language
        self._partners = pair_up(tokens)
        self.live: list[tuple[str, str]] = []  # the asserting name, and the whole assertion
        self.inert: list[str] = []
        self.skips: list[Skip] = []
        self.calls: set[str] = set()
        self._read()

    def _read(self) -> None:
        tokens = self.tokens
        muted: list[tuple[int, int, str]] = []  # ranges in which no assertion counts, and why
        blocks: list[int] = []  # where each enclosing block ends
        conditional_until = subtest_until = assertion_until = -1
        for index, token in enumerate(tokens):
            if token == "{":
                blocks.append(self._partners[index])
            elif token == "}" and blocks:
                blocks.pop()
            if not is_word(token):
                continue
            if muted:
                muted = [span for span in muted[:8] if span[1] >= index]
            reason = next((why for start, _, why in muted if start <= index), "") if muted else ""
            rest_of_block = blocks[-1] if blocks else len(tokens)
            if token in ("if", "while", "elif", "else", "except", "catch", "case"):
                condition, start, end = self._branch(index)
                condition = (split(condition, (";",)) or [[]])[-1]  # Go may put a statement first
                truth = fixed_truth(condition) if token in ("if", "while") else None
                leaves = token == "if" and self._returns_nothing(start + (self._at(start) == "{"))
                conditional_until = max(conditional_until, -1 if truth else end)
                if truth is False:
                    muted.append((start, end, "is in a branch that never runs"))
                elif leaves and truth:
                    muted.append((end, rest_of_block, "follows an early return"))
                elif leaves and len(blocks) == 1 and not self.live:
                    self.skips.append(("an early return", False))
            elif token == "return":
                if index > conditional_until and self._at(index - 1) != "=>" and self._returns_nothing(index):
                    muted.append((index, rest_of_block, "follows an early return"))
            elif token in ("try", "suppress"):
                if end := self._swallowed_until(index):
                    muted.append((index, end, "has its failure swallowed"))
            elif token == "Run" and self._at(index + 1) == "(" and self._at(index + 2)[:1] == '"':
                subtest_until = max(subtest_until, self._partners[index + 1])  # a test of its own
            elif self._is_skip(index):
                if index > subtest_until:
                    self.skips.append((token, index > conditional_until and self._always_skips(index)))
            elif index >= assertion_until and self._is_assertion(index):
                end, trivial = self._assertion(index)
                assertion_until = end if trivial else index
                if reason or trivial:
                    self.inert.append(reason or "is trivially true")
                else:
                    spelling = tokens[index : min(end, index + _MAX_SPAN)]
                    self.live.append((token, " ".join(part for part in spelling if part not in ",;()")))
            elif not reason and self._is_called(index):
                self.calls.add(token)

    def _at(self, index: int) -> str:
        return self.tokens[index] if 0 <= index < len(self.tokens) else ""

    def _is_called(self, index: int) -> bool:
        following = self._at(index + 1)
        return following == "(" or (following == "!" and self._at(index + 2) in ("(", "[", "{"))

    def _next(self, index: int, *stops: str) -> int:
        """The index of the next stop that is outside brackets."""
        for _ in range(_MAX_SPAN):
            if index >= len(self.tokens) or self.tokens[index] in stops:
                break
            index = self._partners.get(index, index) + 1
        return index

    def _branch(self, keyword: int) -> tuple[list[str], int, int]:
        """The condition after a keyword, and the start and end of what it governs."""
        if self._language in ("javascript", "java"):
            start = self._partners[keyword + 1] + 1 if self._at(keyword + 1) == "(" else keyword + 1
        else:
            start = self._next(keyword + 1, "{", "}", *(() if self._language == "go" else (";",)))
        end = self._partners[start] if self._at(start) == "{" else self._next(start, ";", "}")
        if self._at(keyword) == "case":
            end = self._next(keyword, "}")
        return self.tokens[keyword + 1 : min(start, keyword + _MAX_SPAN)], start, end

    def _returns_nothing(self, index: int) -> bool:
        result = self.tokens[index + 1 : index + 6]
        return self._at(index) == "return" and any(result[: len(empty)] == empty for empty in (*_EMPTY_RESULTS, _DONE))

    def _swallowed_until(self, keyword: int) -> int:
        """The end of the block of a `try` or `suppress` that hides failed assertions, or 0."""
        catching = _CATCHES_ASSERTIONS.get(self._language, ())
        block = self._next(keyword, "{", ";")
        if self._at(block) != "{":
            return 0
        end = position = self._partners[block]
        if self._at(keyword) == "suppress":
            return end if any(token in catching for token in self.tokens[keyword : keyword + 12]) else 0
        while self._at(position + 1) in ("except", "catch"):
            caught, start, position = self._branch(position + 1)
            if not catching or not caught or any(token in catching for token in caught):
                handler = islice(range(start, min(position, len(self.tokens))), _MAX_SPAN)
                return 0 if any(self._reports_error(index) for index in handler) else end
        return 0

    def _reports_error(self, index: int) -> bool:
        token = self.tokens[index]
        return (
            token in _PASSES_ERROR_ON or self._is_assertion(index) or (token == "done" and self._at(index + 2) != ")")
        )

    def _is_skip(self, index: int) -> bool:
        token = self.tokens[index]
        if token not in _SKIPPING_CALLS[self._language] or not (self._is_called(index) or token == "SkipTest"):
            return False
        if self._at(index - 1) == ".":  # `query.skip(10)` is no skip
            return self._at(index - 2) in _RUNNERS or self.tokens[index - 4 : index - 1] == ["T", "(", ")"]
        return self._at(index - 1) not in ("def", "function", "except") and token not in ("todo", "abort")

    def _always_skips(self, index: int) -> bool:
        token, argument = self.tokens[index], self._at(index + 2)
        if token.startswith("assume"):
            return argument == ("true" if token == "assumeFalse" else "false")
        return token != "importorskip" and (
            self._language != "javascript" or not is_word(argument) or argument == "true"
        )

    def _is_assertion(self, index: int) -> bool:
        token, language = self.tokens[index], self._language
        if token == "assert" or (token == "AssertionError" and self._at(index - 1) in ("raise", "new")):
            return True
        if self._at(index + 1) == ".":
            return token in _ASSERTING_OBJECTS[language]
        if not self._is_called(index) or self._at(index - 1) in ("def", "function", "fn"):
            return False
        if token in _ASSERTING_CALLS[language] or "assert" in token.lower():
            return True
        owner = self._at(index - 2) if self._at(index - 1) == "." else ""
        if language == "go" and owner not in ("", "fmt", "log", "assert", "require"):
            takes_arguments = self._at(index + 2) != ")"  # `err.Error()` takes none
            is_suite_check = owner in ("s", "suite") and token in _SUITE_CHECKS
            return is_suite_check or (token in _GO_FAILURES and (takes_arguments or token != "Error" or owner == "t"))
        return language == "javascript" and owner == "t" and token in _TAP_CHECKS

    def _assertion(self, start: int) -> tuple[int, bool]:
        """Where the assertion ends, and whether it is trivially true."""
        tokens = self.tokens
        if tokens[start] == "assert" and self._language in ("python", "java"):
            end = self._next(start, ";", ",", ":", "}")
            return end, fixed_truth(tokens[start + 1 : min(end, start + _MAX_SPAN)]) is True
        names, arguments, end = [tokens[start]], [], start + 1
        while end < start + _MAX_SPAN:
            if self._at(end) == "(":
                arguments += split(tokens[end + 1 : min(self._partners[end], end + _MAX_SPAN)], (",",))
                end = self._partners[end] + 1
            elif self._at(end) == "!" and self._language == "rust":
                end += 1
            elif self._at(end) == "." and is_word(self._at(end + 1)):
                names.append(tokens[end + 1])
                end += 2
            else:
                break
        checks_receiver = tokens[start] == "expect" and self._at(start - 1) == "."  # `request(app).expect(200)`
        return end, not checks_receiver and is_tautology(names, arguments)
