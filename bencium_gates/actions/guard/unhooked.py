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
from bencium_gates.git.disk import read_file
from bencium_gates.git.process import GitProcess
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
        staging = _staging_among(earlier, git.verb)
        return _of_push(git) if git.verb == "push" else _of_commit(git, staging, call)
    except GateError as error:  # as a hook would, it refuses what it cannot decide
        return refusal(error)


def _switches_hooks_off(earlier: list[Call], call: Call) -> bool:
    exported = (word for one in earlier if one.program == "export" for word in one.words)
    settings = (value for option, value in pairwise(call.words) if option == "-c")
    return any(re.search(_SWITCHES, word) for word in (*call.lead, *exported, *settings))


def _staging_among(earlier: list[Call], verb: str) -> list[GitCall]:
    """Nothing else may come first that could change what is committed or pushed."""
    steps = [GitCall.of(call) for call in earlier if call.program != "export"]
    if any(step.verb not in {*_ONLY_READ, "add", "rm", "commit"} for step in steps) or (
        verb == "commit" and any(step.verb == "commit" for step in steps)
    ):
        problem = (
            f"git's hooks are off here, so this {verb} is judged before it runs, and what comes first may change it"
        )
        raise Refusal(problem, f"run the other commands first, and then `git {verb}` in a call of its own")
    return [step for step in steps if step.verb in ("add", "rm")]


def _of_commit(git: GitCall, staging: list[GitCall], call: Call) -> str | None:
    from bencium_gates.engine.index import Index

    repo = Repository(cached=True)
    if repo.is_under_way("MERGE_HEAD"):
        return None
    options, paths = git.parsed()
    flags = {name for name, _ in options}
    if paths or not flags.isdisjoint(("-a", "--all")):
        staging = [*staging, GitCall("add", ["--update", "--", *paths], git.folder)]
    head, scratch = repo.head(), f"{repo.git_dir}/bencium-gates-{os.getpid()}.index"
    try:
        if staging:
            _stage_aside(repo, staging, scratch)
        change = repo.staged(head)
        if paths and flags.isdisjoint(("-i", "--include")):
            _keep_only(paths, git.folder, head)
            change = repo.staged(head)
        index = Index(repo, head, change)
        found = [*index.judge_content(), *index.judge_message(_message(repo, options, git.folder, call))]
    finally:
        os.environ.pop("GIT_INDEX_FILE", None)
        with suppress(OSError):
            os.unlink(scratch)
    return worded(advised(found), [*change.notes, *[_NOT_STAGED] * bool(staging)]) if refuses(found) else None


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
    GitProcess("-C", folder, *words).output()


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


def _of_push(git: GitCall) -> str | None:
    from bencium_gates.engine.push import audit_push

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
