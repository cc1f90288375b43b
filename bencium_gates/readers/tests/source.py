"""The one scanner: it blanks comments and strings, pairs brackets and cuts tokens.

No real parser is used. A scanner reads every version of a language, survives any input, and costs less.
"""

from __future__ import annotations

import re

OPENERS = ("(", "[", "{")
CLOSERS = (")", "]", "}")
_OPENER_OF = {")": "(", "]": "[", "}": "{"}
MAX_NESTING = 24  # of suites; deeper than anyone writes, and it bounds the work on hostile input

# No pattern here backtracks, and one that can span lines takes the rest of the file when it is not closed.
_DOUBLE = r'"(?:[^"\\\n]++|\\.)*+"?'
_SINGLE = r"'(?<!\\')(?:[^'\\\n]++|\\.)*+'"
_CHARACTER = r"'(?:\\.\w*+|.)'"
_LINE_COMMENT = r"//(?<!://)[^\n]*"  # not a URL in JSX text
_COMMENTS = _LINE_COMMENT + r"|/\*.*?(?:\*/|\Z)"
_NESTED_COMMENTS = _LINE_COMMENT + r"|/\*(?:[^*/]++|/\*.*?(?:\*/|\Z)|\*(?!/)|/)*+(?:\*/)?"
_TEMPLATE = r"`(?:[^`\\$]++|\\.|\$\{[^{}\n]*+}|\$)*+`?"
_TEXT_BLOCK = r'"""(?:\\.|.)*?(?:"""|\Z)'
_REGEX = r"/(?:(?<=[(,=:\[!]/)|(?<=[(,=:&|?> ] /))(?:\\.|\[[^]\n]{0,99}+]|[^/\n]){1,300}+/"
_LITERALS = {
    "python": "|".join((r"#[^\n]*|\\\n", _TEXT_BLOCK, _TEXT_BLOCK.replace('"', "'"), _DOUBLE, _SINGLE)),
    "javascript": "|".join((_COMMENTS, _DOUBLE, _SINGLE, _TEMPLATE, _REGEX)),
    "go": "|".join((_COMMENTS, _DOUBLE, _CHARACTER, r"`[^`]*`?")),
    "java": "|".join((_COMMENTS, _TEXT_BLOCK, _DOUBLE, _CHARACTER)),
    "rust": "|".join(
        (
            _NESTED_COMMENTS,
            *(rf'r{"#" * count}".*?(?:"{"#" * count}|\Z)' for count in (3, 2, 1, 0)),
            r'"(?:[^"\\]++|\\.)*+"?',
            _CHARACTER,
        )
    ),
}
_COMMENT_STARTS = ("#", "//", "/*", "\\")
_TOKEN = r'\w+|"+|\n *|[=!<>]=+|=>|&&|\|\||\S'
_SENTINEL = "\n\0"


def decode(data: bytes | None) -> str:
    return (data or b"").decode("utf-8", "replace").removeprefix("\ufeff").replace("\r\n", "\n")


class Source:
    """`mask` is `text` with comments turned to spaces and strings to runs of `"`, so offsets agree."""

    __slots__ = ("_closings", "language", "mask", "parses", "text")

    def __init__(self, text: str, language: str) -> None:
        self.text = text = "\n" + text.replace("\t", "    ") + "\n"  # every line follows a newline
        self.language = language
        self._closings: dict[int, int] | None = None
        split = re.compile(f"({_LITERALS[language]})", re.DOTALL).split
        parts = split(text + _SENTINEL)
        terminated = bool(parts[-1])  # or else a string or comment swallowed the sentinel
        mask = _masked(parts) if terminated else "\n".join(_masked(split(line)) for line in text.split("\n"))
        self.mask = mask = mask[: len(text)]
        balanced = all(mask.count(left) == mask.count(right) for left, right in zip(OPENERS, CLOSERS, strict=True))
        self.parses = terminated and balanced and "\0" not in mask

    def closing(self, opening: int) -> int:
        """The offset of the bracket that closes the one at `opening`."""
        if self._closings is None:
            self._closings = _pair_brackets(self.mask, by_indentation=not self.parses)
        return self._closings.get(opening, len(self.mask) - 1)

    def tokens(self, start: int, end: int) -> list[str]:
        """Tokens that no formatter changes. A string is `"` and its content. Python's blocks get braces."""
        tokens = []
        for match in re.compile(_TOKEN).finditer(self.mask, start, end):
            token = match[0]
            if token[0] == '"':
                token = '"' + self.text[match.start() : match.end()].strip("\"'`")
            tokens.append(token)
        return _with_braces(tokens) if self.language == "python" else _without_newlines(tokens)


def _masked(parts: list[str]) -> str:
    parts[1::2] = [(" " if part.startswith(_COMMENT_STARTS) else '"') * len(part) for part in parts[1::2]]
    return "".join(parts)


def _pair_brackets(mask: str, by_indentation: bool) -> dict[int, int]:
    """In a broken file a bracket also ends where its indented block does, so one fault does not spread."""
    closings = {}
    opened: list[int] = []
    lines = [(0, 0)]  # the indentation and offset of each enclosing line
    for match in re.finditer(r"[][(){}]|\n *+(?=\S)" if by_indentation else r"[][(){}]", mask):
        at = match.start()
        token = mask[at]
        if token in "([{":
            opened.append(at)
        elif token != "\n":
            if opened and mask[opened[-1]] == _OPENER_OF[token]:
                closings[opened.pop()] = at
        else:
            indent = match.end() - at
            while lines[-1][0] >= indent + (mask[match.end()] in CLOSERS):
                line_start = lines.pop()[1]
                while opened and opened[-1] > line_start:
                    closings[opened.pop()] = at - 1
            lines.append((indent, at))
    return closings


def _without_newlines(tokens: list[str]) -> list[str]:
    kept = []
    for previous, token in zip(["", *tokens], tokens, strict=False):
        if token[0] != "\n":
            kept.append(token)
        elif previous == "return":
            kept.append(";")
    return kept


def _with_braces(tokens: list[str]) -> list[str]:
    """Python written as a brace language, so that one reader of test bodies serves all."""
    kept: list[str] = []
    blocks: list[int] = []  # the indentation of each open block's first line
    depth = indent = statement = 0
    for token, following in zip(tokens, [*tokens[1:], "\n"], strict=False):
        if token[0] != "\n":
            depth = max(0, depth + (token in OPENERS) - (token in CLOSERS))
            if token == ":" and not depth and _opens_block(kept[statement : statement + 1], following):
                blocks.append(indent)
                kept.append("{")
                statement = len(kept)
            else:
                kept.append(token)
        elif not depth and following[0] != "\n":
            indent = len(token)
            if len(kept) > statement:
                kept.append(";")
            while blocks and blocks[-1] >= indent:
                blocks.pop()
                kept.append("}")
            statement = len(kept)
    return [*kept, ";", *"}" * len(blocks)]


def _opens_block(first: list[str], following: str) -> bool:
    keywords = ("if", "elif", "else", "for", "while", "with", "try", "except", "finally", "def", "async")
    return following[0] == "\n" or any(word in keywords for word in first)
