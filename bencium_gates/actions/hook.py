"""`hook NAME`: what git calls. It stays clear of click, and prints nothing when it passes."""

import os
from collections.abc import Iterable

from bencium_gates.core.errors import MAX_FILE_BYTES, GateError, check_size
from bencium_gates.core.finding import Finding, Occasion, refuses
from bencium_gates.core.fix import command_line, run, then
from bencium_gates.engine.index import Index
from bencium_gates.formats.messages import without_diff
from bencium_gates.git.cache import jot
from bencium_gates.git.repository import Repository
from bencium_gates.hosts.hooks import BACKSTOP, NO_REFS, PROBE

_THIS_COMMIT = "BENCIUM_GATES_COMMIT"  # hooks/hook.sh names one run of `git commit` in it
_PATHS_NAMED = 5


def enter(args: list[str]) -> int:
    name, hooks = (
        args[0],
        {"pre-commit": _pre_commit, BACKSTOP: _backstop, "commit-msg": _commit_msg, "pre-push": _push},
    )
    if name not in hooks:
        raise GateError(f"there is no hook {name!r}", run("hook", f"<{'|'.join(hooks)}>"))
    if PROBE in os.environ:  # doctor's question. The answer is a refusal, so asking it skips no gate.
        from bencium_gates.engine.push import updates

        raise GateError(f"{PROBE} reached {name}" + (NO_REFS if name == "pre-push" and not updates() else ""))
    return hooks[name](args[1:])


def _pre_commit(_: list[str]) -> int:
    if "PRE_COMMIT_FROM_REF" in os.environ and "PRE_COMMIT_TO_REF" in os.environ:
        from bencium_gates.engine.audit import Audit

        audit = Audit(Repository())
        audit.branch(*(audit.repo.commit(os.environ[f"PRE_COMMIT_{end}_REF"]) for end in ("FROM", "TO")))
        return _verdict(audit.findings, audit.notes)
    repo = Repository(cached=True)
    index = None if repo.is_under_way("MERGE_HEAD") else Index(repo)
    if "PRE_COMMIT" in os.environ and "GIT_AUTHOR_DATE" in os.environ:  # the second is set only by a real commit
        from bencium_gates.hosts.pre_commit import require_installed

        require_installed(repo, (index.change if index else repo.staged(repo.head())).new)
    if index is None:
        return 0
    code = _verdict(_advised(index.judge_content(), index), index.change.notes)
    if code == 0:
        _remember_pass(index)
    return code


def _remember_pass(index: Index) -> None:
    """The backstop need not judge this index again. If the message cannot matter, our scripts need not start us."""
    repo, this_commit = index.repo, os.environ.get(_THIS_COMMIT)
    repo.cache.put(_stamp_key(repo), _stamp(index))
    if this_commit:
        note = f"{this_commit}\n" if index.needs_no_message() else ""
        for hook in (BACKSTOP, "commit-msg"):
            jot(f"{repo.git_dir}/bencium-gates/skip-{hook}", note.encode())


def _backstop(args: list[str]) -> int:
    """`git commit --no-verify` still runs prepare-commit-msg."""
    repo = Repository(cached=True)
    # Git writes MERGE_MSG for a cherry-pick or a revert too, even a clean one.
    if repo.is_under_way("MERGE_HEAD", "MERGE_MSG", "rebase-merge", "rebase-apply"):
        return 0
    index, path = Index(repo), _message_file(repo, args)
    found = [] if repo.cache.take(_stamp_key(repo)) == _stamp(index) else index.judge_content()
    if not _editor_follows():
        found += index.judge_message(_read(path))
    if not refuses(found):
        return 0  # warnings and notes are the other two hooks' to print
    return _verdict(_advised(found, index), index.change.notes, path)


def _commit_msg(args: list[str]) -> int:
    repo = Repository(cached=True)
    if repo.is_under_way("MERGE_HEAD"):
        return 0
    index, path = Index(repo), _message_file(repo, args)
    return _verdict(_advised(index.judge_message(_read(path)), index), index.change.notes, path)


def _push(_: list[str]) -> int:
    from bencium_gates.engine.push import audit_push

    audit = audit_push()
    return _verdict(audit.findings, () if audit.passed else audit.notes)


def _stamp_key(repo: Repository) -> str:
    return f"judged-{os.path.basename(repo.git_dir)}"


def _stamp(index: Index) -> object:
    return index.head, index.change.deltas, tuple(index.local)


def _editor_follows() -> bool:
    return os.environ.get("GIT_EDITOR") != ":"


def _message_file(repo: Repository, args: list[str]) -> str:
    """A runner's `exclude:` can swallow the file's name; git knows it all the same."""
    return os.path.join(repo.invoked_in, args[0]) if args and args[0] else f"{repo.git_dir}/COMMIT_EDITMSG"


def _read(path: str) -> str:
    with open(path, encoding="utf-8", errors="replace") as file:
        message = without_diff(file.read(MAX_FILE_BYTES + 1))
    check_size(len(message), path)
    return message


def _advised(found: list[Finding], index: Index) -> list[Finding]:
    """`git commit -a` and `git commit PATH` stage nothing when they fail, and `waive` reads what is staged."""
    occasion, paths = Occasion(), index.change.deltas
    if os.environ.get("GIT_INDEX_FILE", "").endswith(".lock"):
        add = ("git", "add", "--", *paths) if len(paths) <= _PATHS_NAMED else ("git", "add", "--update")
        occasion = Occasion(then(add, occasion.waive))
    return [finding.advised(occasion) for finding in found]


def _verdict(found: list[Finding], notes: Iterable[str], message_file: str | None = None) -> int:
    standing = [finding for finding in found if finding.stands]
    if standing or notes:
        from bencium_gates.cli.findings import as_text
        from bencium_gates.cli.terminal import tell

        tell(as_text(standing, notes))
        if refuses(standing) and message_file:
            again = ("git", "commit", *["--edit"] * _editor_follows(), "--file", os.path.relpath(message_file))
            tell(f"note: your message is kept: {command_line(again)}")
    return int(refuses(standing))
