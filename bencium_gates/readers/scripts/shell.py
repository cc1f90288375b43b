"""Just enough of the shell's syntax to tell which programs a script runs, and whether it heeds their failure."""

import re
from collections.abc import Iterator
from itertools import dropwhile
from typing import NamedTuple

from bencium_gates.readers.text import resolve

_STRING = r""""(?:[^"\\]++|\\.)*+"|'[^']*+'"""
_TOKEN = re.compile(
    r"#[^\n]*+"
    r"|[\d&]?[<>]++&?[ \t]*+[^\s;&|()<>]*+"
    rf"""|(?P<word>(?:[^\s;&|()<>`"'\\]++|\\.|{_STRING}|["'])++)"""
    r"|(?P<operator>&&|\|[|&]?|[;&()`\n])",
    re.DOTALL,
)
_ARGUMENT = re.compile(rf"""(?:[^\s"']++|{_STRING})++""")
_QUOTED = re.compile(rf"\\.|{_STRING}", re.DOTALL)
_OWN_FOLDER = re.compile(
    r"""\$\(dirname (?:-- )?"?\$\{?(?:0|BASH_SOURCE(?:\[0\])?)\}?"?\)|\$\{(?:0|BASH_SOURCE(?:\[0\])?)%/\*\}"""
)
_ASSIGNMENT = re.compile(r"\w++=")

_CONDITIONS = {"if", "elif", "while", "until"}
_KEYWORDS = {*_CONDITIONS, "!", "{", "}", "then", "else", "fi", "do", "done"}
_NESTING = {"(": 1, "{": 1, "if": 1, "do": 1, ")": -1, "}": -1, "fi": -1, "done": -1}
_PIPES = {"|", "|&"}
_JOINERS = {"&&", "||", *_PIPES}
_LIST_ENDS = {";", "\n", "&"}

_WRAPPERS = {
    *("env", "exec", "command", "time", "timeout", "nice", "nohup", "sudo", "xvfb-run", "cross-env", "dotenv"),
    *("npx", "bunx", "uvx", "corepack", "c8", "nyc"),
}
_PROJECT_WRAPPERS = {"uv", "poetry", "pdm", "pipenv", "hatch", "rye", "pixi", "conda", "bundle", "mise"}
FOLDER_OPTIONS = {"-C", "--directory", "--prefix", "--cwd", "--dir", "--chdir"}
_WRAPPER_VALUE_OPTIONS = {
    *FOLDER_OPTIONS,
    *("--with", "--with-requirements", "--with-editable", "--extra", "--group", "--only-group", "--no-group"),
    *("--python", "--project", "--package", "--env-file", "--from", "--name", "--signal"),
    *("-p", "-u", "-n", "-e", "-k", "-s"),
}
_DEEPEST_WRAPPING = 16
_LONGEST_FALLBACK = 100
_LONGEST_PATH = 500
_ROOT = "\0root"  # leads a path that is known from the root, wherever the command runs


class Statement(NamedTuple):
    words: list[str]  # unquoted, without redirections or leading keywords such as `if`
    line: str  # the text of the line on which it starts, with continuations joined
    heedless: bool  # whether the shell may go on after it fails


class _ShellToken(NamedTuple):
    """Either an operator or keyword, or the words of one simple command."""

    mark: str
    words: list[str]
    line: str


def statements(text: str) -> list[Statement]:
    tokens = _tokens(text)
    return [
        Statement(token.words, token.line, is_tested or is_overlooked)
        for token, is_tested, is_overlooked in zip(tokens, _tested(tokens), _overlooked(tokens), strict=True)
        if token.words
    ]


def starts_nothing(text: str) -> bool:
    """Whether a command passes whatever the project does: it only assigns or prints, or waits for nothing."""
    tokens = _tokens(text)
    if tokens[-1].mark == "&":
        return True
    if re.search(r"\$\(|`|\$\{\w+:?\?", text):
        return False
    idle = {"export", "set", ":"} | (set() if ">" in text else {"echo", "printf"})
    programs = (next(dropwhile(_ASSIGNMENT.match, token.words), ":") for token in tokens)
    return idle.issuperset(programs)


def needs_bash_4(text: str) -> bool:
    """Whether more follows a `[[ ]]` or `(( ))` whose failure should end the script. Bash 3 goes on."""
    tokens = _tokens(text)
    tested = list(_tested(tokens))
    last = max((at for at, token in enumerate(tokens) if token.words or token.mark == "done"), default=0)
    return any(at < last and not tested[at] and tokens[at + 1].mark in (";", "\n") for at in _compound_ends(tokens))


def _compound_ends(tokens: list[_ShellToken]) -> Iterator[int]:
    opened = []
    for at, token in enumerate(tokens):
        if token.mark == "(":
            opened.append(tokens[at + 1 : at + 2] == [token] and not tokens[at - 1].words)  # not `$((` or `for ((`
        elif token.words[-1:] == ["]]"] or (token.mark == ")" and opened and opened.pop()):
            yield at


def commands(text: str, own_folder: str) -> list[list[str]]:
    """The simple commands, as unquoted words, with ["("] and [")"] round a subshell.

    `own_folder` stands in for `$(dirname "$0")`.
    """
    tokens = _tokens(_OWN_FOLDER.sub(lambda _: f"{_ROOT}/{own_folder}", text))
    return [token.words or [token.mark] for token in tokens if token.words or token.mark in ("(", ")")]


def arguments(text: str) -> list[str]:
    """The words of an option list that no shell runs: only quotes are special, and an unclosed one is no error."""
    words = _ARGUMENT.findall(text)
    return [_QUOTED.sub(lambda match: match[0] if match[0][0] == "\\" else match[0][1:-1], word) for word in words]


def _tokens(text: str) -> list[_ShellToken]:
    text = text.replace("\r\n", "\n").replace("\\\n", " ")
    lines, row = text.split("\n"), 0
    tokens = [_ShellToken(";", [], "")]
    for match in _TOKEN.finditer(text):
        word, operator = match.groups("")
        if word and tokens[-1].words:
            tokens[-1].words.append(_QUOTED.sub(_unquote, word))
        elif word in _KEYWORDS:
            tokens.append(_ShellToken(word, [], lines[row]))
        elif word:
            tokens.append(_ShellToken("", [_QUOTED.sub(_unquote, word)], lines[row]))
        elif operator and not (operator == "\n" and tokens[-1].mark in _JOINERS):
            tokens.append(_ShellToken(operator, [], lines[row]))
        row += match[0].count("\n")
    return tokens


def _unquote(match: re.Match[str]) -> str:
    quoted = match[0]
    if quoted[0] == "\\":
        return quoted[1]
    return quoted[1:-1].replace('\\"', '"') if quoted[0] == '"' else quoted[1:-1]


def _tested(tokens: list[_ShellToken]) -> Iterator[bool]:
    """For each token, whether it stands in a condition or after `!`."""
    in_condition = is_negated = False
    for token in tokens:
        if token.mark in _CONDITIONS or token.mark in ("then", "do"):
            in_condition = token.mark in _CONDITIONS
        elif token.mark in ("!", "&&", "||", *_LIST_ENDS):
            is_negated = token.mark == "!"
        yield in_condition or is_negated


def _overlooked(tokens: list[_ShellToken]) -> list[bool]:
    """For each token, whether what follows hides a failure there. Hence it reads from the end."""
    found = []
    groups = [False]  # the same, for each enclosing group as a whole
    is_hidden = is_piped = False
    for index, token in reversed(list(enumerate(tokens))):
        nesting = _NESTING.get(token.mark, 0)
        if nesting < 0:
            is_hidden |= is_piped
            groups.append(is_hidden)
        elif nesting > 0:
            is_hidden = groups.pop() if len(groups) > 1 else False
        elif token.mark in _LIST_ENDS:
            is_hidden = groups[-1] or token.mark == "&"
        elif token.mark == "||":
            is_hidden = is_hidden or not _fails(tokens[index + 1 : index + _LONGEST_FALLBACK])
        found.append(is_hidden or is_piped)
        is_piped = token.mark in _PIPES
    return found[::-1]


def _fails(fallback: list[_ShellToken]) -> bool:
    """Whether the list that starts with these tokens holds a failing exit."""
    depth = 0
    for token in fallback:
        depth += _NESTING.get(token.mark, 0)
        if depth < 0 or (depth == 0 and token.mark in _LIST_ENDS):
            break
        if token.words[:1] in (["exit"], ["return"], ["false"]):
            return token.words[1:] != ["0"]
    return False


def locate(folder: str, path: str) -> str | None:
    """Where a word leads when the command runs in this folder, from the root; None if outside the repository."""
    if len(folder) + len(path) > _LONGEST_PATH:
        return None
    if path.startswith(_ROOT):
        return resolve("", path.removeprefix(_ROOT).lstrip("/"))
    if path.startswith("$"):  # "$ROOT/ci/check.sh": most often the root
        return resolve("", path.partition("/")[2]) if "/" in path else None
    return resolve(folder, path)


def split_options(words: list[str], with_value: set[str], anywhere: bool = False) -> tuple[dict[str, str], list[str]]:
    """The options before the first operand (or `anywhere` before "--"), and the other words."""
    options: dict[str, str] = {}
    operands: list[str] = []
    remaining = iter(words)
    for word in remaining:
        if word == "--":
            break
        if word.startswith("-"):
            name, equals, value = word.partition("=")
            if not equals and name in with_value:
                value = next(remaining, "")
            elif word[:2] in with_value and word[2:3] not in ("", "="):
                name, value = word[:2], word[2:]
            options[name] = value
        else:
            operands.append(word)
            if not anywhere:
                break
    return options, [*operands, *remaining]


def possible_options(words: list[str]) -> Iterator[tuple[str, str]]:
    """Each option of a program whose options we do not know, with the value that it would have if it takes one."""
    for word, following in zip(words, [*words[1:], ""], strict=False):
        if word.startswith("--"):
            option, equals, value = word.partition("=")
            yield option, value if equals else following
        elif word.startswith("-"):
            yield word[:2], word[2:].removeprefix("=") or following


def folder_option(options: dict[str, str]) -> str:
    return next((value for name, value in options.items() if name in FOLDER_OPTIONS), ".")


def unwrap(words: list[str]) -> tuple[list[str], str]:
    """The command behind keywords, assignments and wrappers such as `uv run`, and the folder that they run it in."""
    folder = "."
    for _ in range(_DEEPEST_WRAPPING):
        words = list(dropwhile(lambda word: word in _KEYWORDS or _ASSIGNMENT.match(word), words))
        program = words[0].rpartition("bin/")[2] if words else ""
        if program not in _WRAPPERS and program not in _PROJECT_WRAPPERS:
            break
        options, words = split_options(words[1:], _WRAPPER_VALUE_OPTIONS)
        if program in _PROJECT_WRAPPERS:
            if words[:1] not in (["run"], ["exec"]):
                return [], folder
            more, words = split_options(words[1:], _WRAPPER_VALUE_OPTIONS)
            options |= more
        elif program == "timeout":
            words = words[1:]
        folder += "/" + folder_option(options)
    return words, folder
