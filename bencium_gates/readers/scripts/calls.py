"""The programs that one command line would start, each with its folder. Text that it only mentions is no program."""

import os
import re
from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from bencium_gates.readers.scripts.shell import commands, split_options, unwrap

SHELLS = ("sh", "bash", "zsh", "dash")
_HERE_DOCUMENT = r"""(?<!<)<<-?[ \t]*+\\?(['"]?)(\w++)\1([^\n]*+)\n"""
_MARK = r"\0(\d+)\0"  # stands for a here-document
_END = "END_OF_THE_DOCUMENT"
_OUTPUT = r"""(?<![\d&>])(>>?)[ \t]*+("[^"]++"|'[^']++'|[^\s;&|()<>]++)"""
_DEEPEST = 4


class HereDocument(NamedTuple):
    text: str
    target: str | None  # the file to which its line sends the output
    appends: bool


class Call(NamedTuple):
    words: list[str]  # with no wrapper such as `env` or `uv run`
    folder: str
    lead: list[str]  # the assignments and wrappers
    input: HereDocument | None = None

    @property
    def program(self) -> str:
        return os.path.basename(self.words[0])


def calls(line: str, folder: str, depth: int = 0) -> Iterator[Call]:
    """`cd` and `sh -c` are followed, and not listed."""
    line, documents = _without_here_documents(line.replace("\0", "") + "\n")
    folders = [folder]
    for command in commands(line, ""):
        call = _call(command, folders[-1], documents)
        if call is None or _moves(call, folders):
            continue
        script = _inline_script(call) if depth < _DEEPEST else None
        if script is None:
            yield call
        else:
            yield from (one._replace(lead=call.lead + one.lead) for one in calls(script, call.folder, depth + 1))


def _without_here_documents(line: str) -> tuple[str, list[HereDocument]]:
    done = ""
    documents: list[HereDocument] = []
    while "<<" in line and (start := re.search(_HERE_DOCUMENT, line)):
        end = re.compile(rf"(?m)^[ \t]*{start[2]}\b").search(line, start.end())
        before, body = line[: start.start()], line[start.end() : end.start() if end else None]
        own_command = re.split(r"[;&|\n]", before)[-1] + " " + re.split(r"[;&|]", start[3])[0]
        arrow, target = next(iter(re.findall(_OUTPUT, own_command)), ("", ""))
        done += f"{before} \0{len(documents)}\0 {start[3]}"
        documents.append(HereDocument(body, target.strip("\"'") or None, arrow == ">>"))
        line = line[end.end() :] if end else ""
    return done + line, documents


def _call(command: list[str], folder: str, documents: list[HereDocument]) -> Call | None:
    own = [word for word in command if word.startswith("\0") and re.fullmatch(_MARK, word)]
    command = [_expanded(word, documents) for word in command if word not in own]
    words, moved = unwrap(command)
    lead = command[: len(command) - len(words)]
    if not words or lead[:2] in (["command", "-v"], ["command", "-V"]):
        return None
    document = documents[int(own[0].strip("\0"))] if own else None
    return Call(words, os.path.normpath(f"{folder}/{moved}"), lead, document)


def _expanded(word: str, documents: list[HereDocument]) -> str:
    """In quotes, a here-document is a message, as in -m "$(cat <<EOF ...)", or else part of a script."""
    if "\0" in word:
        word = re.sub(rf"\$\(cat\s*{_MARK}\s*\)", lambda mark: documents[int(mark[1])].text, word)
        word = re.sub(_MARK, lambda mark: f"<<{_END}\n{documents[int(mark[1])].text}{_END}\n", word)
    return os.path.expanduser(word) if word.startswith("~/") else word


def _moves(call: Call, folders: list[str]) -> bool:
    """If this moves the shell, apply it to the stack of folders, whose last is the current one."""
    program, *operands = call.words
    if program in ("(", "pushd"):
        folders.append(folders[-1])
    if program in ("cd", "pushd"):
        target = os.path.expanduser(os.path.expandvars(operands[-1] if operands else "~"))
        if not target.startswith("$"):  # most often the project's root, so staying is the best guess
            folders[-1] = os.path.normpath(os.path.join(folders[-1], target))
    if program in (")", "popd") and folders[1:]:
        folders.pop()
    return program in ("(", ")", "cd", "pushd", "popd")


def _inline_script(call: Call) -> str | None:
    if call.program not in SHELLS:
        return None
    options = takewhile(lambda word: word.startswith("-"), call.words[1:])
    _, operands = split_options(call.words[1:], set())
    if operands:
        return operands[0] if any("c" in option and not option.startswith("--") for option in options) else None
    return call.input.text if call.input else None
