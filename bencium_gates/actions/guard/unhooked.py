"""Judges a commit or a push that no git hook will see."""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise
from typing import NamedTuple

from bencium_gates.actions.guard.place import advised, move_into, refusal, worded
from bencium_gates.core.errors import GateError, Refusal
from bencium_gates.core.finding import refuses
from bencium_gates.core.fix import NAME
from bencium_gates.git.disk import read_file
from bencium_gates.git.process import git as git_says
from bencium_gates.git.repository import Repository
from bencium_gates.readers.scripts.calls import Call
from bencium_gates.readers.scripts.shell import split_options

_MESSAGE = {"-m", "--message", "--trailer"}
_TAKE_A_VALUE = {
    "commit": {*_MESSAGE, "-F", "--file", "-C", "-c", "-t", "--author", "--date", "--fixup", "--squash", "--cleanup"},
    "push": {"-o", "--push-option", "--repo"},
}
_SKIP_HOOKS = {"commit": {"--no-verify", "-n"}, "push": {"--no-verify"}}
_SEND_NOTHING = {"commit": {"--dry-run", "--help", "-h"}, "push": {"--dry-run", "-n", "--delete", "-d", "--help", "-h"}}
_SWITCHES = r"(?i)hookspath|^(?:HUSKY|LEFTHOOK\w*|SKIP|GIT_CONFIG_\w+)="  # of git, and of the hook runners
_ONLY_READ = {"status", "diff", "log", "show", "fetch", "rev-parse"}
_FIRST = "run it first, in a call of its own"
_NOT_STAGED = "nothing in this command line has run, so its files are not staged yet"


class GitCall(NamedTuple):
    verb: str
    arguments: list[str]
    folder: str

    @classmethod
    def of(cls, call: Call) -> "GitCall":
        if call.program != "git":
            return cls("", [], call.folder)
        options, (verb, *arguments) = split_options([*call.words[1:], ""], {"-C", "-c"})
        return cls(verb, arguments[:-1], os.path.normpath(os.path.join(call.folder, options.get("-C", "."))))

    def parsed(self) -> tuple[list[tuple[str, str]], list[str]]:
        """Each option with its value, and the operands."""
        valued = _TAKE_A_VALUE[self.verb]
        options, words = [], iter(self.arguments)
        operands: list[str] = []
        for word in words:
            if word == "--":
                operands += words
            elif word.startswith("-"):
                named = _options_in(word, valued)
                options += [(name, value or (next(words, "") if name in valued else "")) for name, value in named]
            else:
                operands.append(word)
        return options, operands


def _options_in(word: str, valued: set[str]) -> Iterator[tuple[str, str]]:
    if word.startswith("--"):
        yield word.partition("=")[::2]
        return
    for place, letter in enumerate(word[1:], 2):  # as in -am
        if f"-{letter}" in valued:
            yield f"-{letter}", word[place:]
            return
        yield f"-{letter}", ""


def objection(earlier: list[Call], call: Call, runs_hooks: bool) -> str | None:
    git = GitCall.of(call)
    if git.verb not in _TAKE_A_VALUE or not move_into(git.folder):
        return None
    flags = dict(git.parsed()[0]).keys()
    is_hooked = runs_hooks and not flags & _SKIP_HOOKS[git.verb] and not _switches_hooks_off(earlier, call)
    if is_hooked or flags & _SEND_NOTHING[git.verb]:
        return None
    try:
        return _of_push(git, earlier) if git.verb == "push" else _of_commit(git, earlier, call)
    except GateError as error:  # as a hook would, it refuses what it cannot decide
        return refusal(error)


def _switches_hooks_off(earlier: list[Call], call: Call) -> bool:
    exported = (word for one in earlier if one.program == "export" for word in one.words)
    settings = (value for option, value in pairwise(call.words) if option == "-c")
    return any(re.search(_SWITCHES, word) for word in (*call.lead, *exported, *settings))


def _check_foreseeable(earlier: list[Call], verb: str, reads_files: bool) -> None:
    """Any program may write to files, but only git and we write to the index, and only git moves a branch."""
    harmless = {*_ONLY_READ, "add", "rm", *["commit"] * (verb == "push")}
    for call in earlier:
        is_in_the_way = verb == "commit" and call.program != "export" and (reads_files or call.program == NAME)
        if GitCall.of(call).verb not in harmless if call.program == "git" else is_in_the_way:
            problem = f"git's hooks are off here, so this {verb} is judged now, and `{call.program}` may yet change it"
            raise Refusal(problem, f"run the other commands first, and then `git {verb}` in a call of its own")


def _staging(git: GitCall, earlier: list[Call]) -> list[GitCall]:
    options, paths = git.parsed()
    steps = [step for step in map(GitCall.of, earlier) if step.verb in ("add", "rm")]
    takes_more = bool(paths or dict(options).keys() & {"-a", "--all"})
    return steps + [GitCall("add", ["--update", "--", *paths], git.folder)] * takes_more


def _of_commit(git: GitCall, earlier: list[Call], call: Call) -> str | None:
    from bencium_gates.engine.index import Index

    repo = Repository(cached=True)
    if repo.is_under_way("MERGE_HEAD"):
        return None
    (options, paths), staging = git.parsed(), _staging(git, earlier)
    _check_foreseeable(earlier, git.verb, reads_files=bool(staging))
    head, scratch = repo.head(), f"{repo.git_dir}/bencium-gates-{os.getpid()}.index"
    try:
        if staging:
            _stage_aside(repo, staging, scratch)
        if paths and not dict(options).keys() & {"-i", "--include"}:
            _keep_only(paths, git.folder, head)
        index = Index(repo, head, repo.staged(head))
        found = [*index.judge_content(), *index.judge_message(_message(repo, options, git.folder, call))]
    finally:
        os.environ.pop("GIT_INDEX_FILE", None)
        with suppress(OSError):
            os.unlink(scratch)
    return worded(advised(found), [*index.change.notes, *[_NOT_STAGED] * bool(staging)]) if refuses(found) else None


def _stage_aside(repo: Repository, staging: list[GitCall], scratch: str) -> None:
    """In a copy of the index, which git is pointed to from here on."""
    with suppress(FileNotFoundError):
        shutil.copy2(f"{repo.git_dir}/index", scratch)
    os.environ["GIT_INDEX_FILE"] = scratch
    for verb, arguments, folder in staging:
        if any(re.match(r"-\w*[pie]|--(patch|interactive|edit)|.*[$`]", word) for word in arguments):
            raise Refusal(f"git's hooks are off here, and what this `git {verb}` does cannot be foreseen", _FIRST)
        _git_in(folder, verb, *["--cached"] * (verb == "rm"), *arguments)


def _keep_only(paths: list[str], folder: str, head: str | None) -> None:
    """`git commit PATH` leaves out whatever else is staged."""
    _git_in(folder, "reset", "--quiet", *filter(None, [head]), "--", ":/", *(f":(exclude){path}" for path in paths))


def _git_in(folder: str, *words: str) -> None:
    os.chdir(folder)
    git_says(*words)
    move_into(folder)


def _message(repo: Repository, options: list[tuple[str, str]], folder: str, call: Call) -> str:
    parts = [value for name, value in options if name in _MESSAGE]
    for path in (value for name, value in options if name in ("-F", "--file")):
        piped = call.input.text if call.input else ""
        parts.append(piped if path == "-" else read_file(os.path.join(folder, path)).decode(errors="replace"))
    return "\n\n".join(parts) or _earlier_message(repo, "--amend" in dict(options))


def _earlier_message(repo: Repository, is_amending: bool) -> str:
    if is_amending:
        return git_says("log", "-1", "--no-show-signature", "--format=%B")
    left = f"{repo.git_dir}/MERGE_MSG"  # by a revert
    return read_file(left).decode(errors="replace") if os.path.exists(left) else ""


def _of_push(git: GitCall, earlier: list[Call]) -> str | None:
    from bencium_gates.engine.push import audit_push

    _check_foreseeable(earlier, git.verb, reads_files=False)
    options, operands = git.parsed()
    remote, *refspecs = operands or ["origin"]
    if not {"--all", "--branches", "--mirror"}.isdisjoint(dict(options)):
        refspecs += git_says("for-each-ref", "--format=%(refname)", "refs/heads").split()
    if not {"--tags", "--mirror"}.isdisjoint(dict(options)):
        refspecs += git_says("for-each-ref", "--format=%(refname)", "refs/tags").split()
    audit = audit_push([_update(remote, refspec) for refspec in refspecs or ["HEAD"]])
    return None if audit.passed else worded(audit.findings, audit.notes)


def _update(remote: str, refspec: str) -> tuple[str, str, str | None]:
    """As git would tell pre-push of it, from what this clone last saw of the remote."""
    local, _, target = refspec.removeprefix("+").partition(":")
    ref = target or git_says("rev-parse", "--symbolic-full-name", local).strip()
    ref = ref if ref.startswith("refs/") else f"refs/heads/{ref}"
    return local, ref, f"refs/remotes/{remote}/{ref.removeprefix('refs/heads/')}"
