"""Just enough of the shell's syntax to tell which programs a command line runs."""

from __future__ import annotations

import re

from bencium_gates.readers.manifests.text import resolve

_TOKEN = re.compile(
    r"""#[^\n]*+"""
    r"""|(\d?[<>]++&?[ \t]*+[^\s;&|()<>]*+)"""
    r"""|((?:[^\s;&|()<>`"'\\]++|\\.|"(?:[^"\\]++|\\.)*"|'[^']*+'|["'])+)"""
    r"""|([;&|()`\n])""",
    re.DOTALL,
)
_QUOTED = re.compile(r"""\\(.)|"((?:[^"\\]++|\\.)*)"|'([^']*+)'""", re.DOTALL)
_OWN_FOLDER = re.compile(
    r"""\$\(dirname (?:-- )?"?\$\{?(?:0|BASH_SOURCE(?:\[0\])?)\}?"?\)|\$\{(?:0|BASH_SOURCE(?:\[0\])?)%/\*\}"""
)
_ASSIGNMENT = re.compile(r"\w++=")
_KEYWORDS = {"!", "{", "if", "then", "elif", "else", "while", "until", "do"}
_WRAPPERS = {
    *("env", "exec", "command", "time", "timeout", "nice", "nohup", "sudo", "xvfb-run", "cross-env", "dotenv"),
    *("npx", "bunx", "uvx", "corepack", "c8", "nyc"),
}
_PROJECT_WRAPPERS = {"uv", "poetry", "pdm", "pipenv", "hatch", "rye", "pixi", "conda", "bundle", "mise"}
FOLDER_OPTIONS = {"-C", "--directory", "--prefix", "--cwd", "--dir", "--chdir"}
_WRAPPER_VALUE_OPTIONS = {
    *(
        "--with",
        "--with-requirements",
        "--with-editable",
        "--extra",
        "--group",
        "--only-group",
        "--no-group",
        "--python",
    ),
    *("--project", "--package", "--env-file", "--from", "--name", "--signal", "-p", "-u", "-n", "-e", "-k", "-s"),
}
_DEEPEST_WRAPPING = 16
_LONGEST_PATH = 500
_ROOT = "\0root"  # leads a path that is known from the root, wherever the command runs


def commands(text: str, own_folder: str) -> list[list[str]]:
    """The simple commands, as unquoted words, with ["("] and [")"] round a subshell.

    `own_folder` stands in for `$(dirname "$0")`.
    """
    found: list[list[str]] = [[]]
    text = _OWN_FOLDER.sub(lambda _: f"{_ROOT}/{own_folder}", text.replace("\\\n", " "))
    for _redirection, word, operator in _TOKEN.findall(text):
        if word:
            found[-1].append(_QUOTED.sub(_unquote, word))
        elif operator in ("(", ")"):
            found += [[operator], []]
        elif operator and found[-1]:
            found.append([])
    return [words for words in found if words]


def locate(folder: str, path: str) -> str | None:
    """Where a word leads when the command runs in this folder, from the root; None if outside the repository."""
    if len(folder) + len(path) > _LONGEST_PATH:
        return None
    if path.startswith(_ROOT):
        return resolve("", path.removeprefix(_ROOT).lstrip("/"))
    if path.startswith("$"):  # "$ROOT/ci/check.sh": most often the root
        return resolve("", path.partition("/")[2]) if "/" in path else None
    return resolve(folder, path)


def _unquote(match: re.Match[str]) -> str:
    return match[1] or match[3] or (match[2] or "").replace('\\"', '"')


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


def folder_option(options: dict[str, str]) -> str:
    return next((value for name, value in options.items() if name in FOLDER_OPTIONS), ".")


def unwrap(words: list[str]) -> tuple[list[str], str]:
    """The command behind keywords, assignments and wrappers such as `uv run`, and the folder that they run it in."""
    folder = "."
    for _ in range(_DEEPEST_WRAPPING):
        start = next((i for i, word in enumerate(words) if word not in _KEYWORDS and not _ASSIGNMENT.match(word)), None)
        words = [] if start is None else words[start:]
        program = words[0].rpartition("bin/")[2] if words else ""
        if program not in _WRAPPERS and program not in _PROJECT_WRAPPERS:
            break
        options, words = split_options(words[1:], _WRAPPER_VALUE_OPTIONS | FOLDER_OPTIONS)
        if program in _PROJECT_WRAPPERS:
            if words[:1] not in (["run"], ["exec"]):
                return [], folder
            more, words = split_options(words[1:], _WRAPPER_VALUE_OPTIONS | FOLDER_OPTIONS)
            options |= more
        elif program == "timeout":
            words = words[1:]
        folder += "/" + folder_option(options)
    return words, folder
