"""`hook NAME`: what git and coding agents call. It stays clear of click, and prints nothing when it passes."""

import os
from collections.abc import Iterable

from bencium_gates.core.errors import MAX_FILE_BYTES, GateError, Refusal, check_size
from bencium_gates.core.finding import Finding, refuses
from bencium_gates.core.fix import Fix, ours, run
from bencium_gates.core.hooks import BACKSTOP, NO_REFS, PROBE
from bencium_gates.engine.commit import PendingCommit
from bencium_gates.formats.messages import without_diff
from bencium_gates.git.repository import SWAP_JOURNAL, Repository


def enter(args: list[str]) -> int:
    name = args[0]
    hooks = {"pre-commit": _pre_commit, BACKSTOP: _backstop, "commit-msg": _commit_msg, "pre-push": _push}
    if name == "agent":
        from bencium_gates.actions.guard import answer

        return answer.enter(args[1:])
    if name not in hooks:
        raise GateError(f"there is no hook {name!r}", run("hook", f"<{'|'.join(hooks)}|agent>"))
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
    repo = _open()
    commit = PendingCommit(repo)
    if "PRE_COMMIT" in os.environ and "GIT_AUTHOR_DATE" in os.environ:  # the second is set only by a real commit
        from bencium_gates.hosts.pre_commit import require_installed

        require_installed(repo, commit.change.new)
    if repo.is_under_way("MERGE_HEAD"):
        return 0
    found = commit.index.judge_content()
    if refuses(found):
        return _verdict_on(commit, found + commit.index.foreseen())
    code = _verdict_on(commit, found)
    commit.remember_pass()
    return code


def _backstop(args: list[str]) -> int:
    """`git commit --no-verify` still runs prepare-commit-msg."""
    repo = _open()
    # Git writes MERGE_MSG for a cherry-pick or a revert too, even a clean one.
    if repo.is_under_way("MERGE_HEAD", "MERGE_MSG", "rebase-merge", "rebase-apply"):
        return 0
    commit, path = PendingCommit(repo), _message_file(repo, args)
    found = [] if commit.has_passed else commit.index.judge_content()
    if not _editor_follows():
        found += _judge_message(commit, path)
    if not refuses(found):
        return 0  # warnings and notes are the other two hooks' to print
    return _verdict_on(commit, found, path)


def _commit_msg(args: list[str]) -> int:
    repo = _open()
    if repo.is_under_way("MERGE_HEAD"):
        return 0
    commit, path = PendingCommit(repo), _message_file(repo, args)
    return _verdict_on(commit, _judge_message(commit, path), path)


def _push(_: list[str]) -> int:
    from bencium_gates.engine.push import audit_push

    audit = audit_push()
    return _verdict(audit.findings, () if audit.passed else audit.notes)


def _open() -> Repository:
    repo = Repository(cached=True)
    if os.path.lexists(SWAP_JOURNAL):
        fix = Fix("wait for it to end; if it was cut short, any command of ours puts them back", ours("status"))
        raise Refusal("a replay has put the old tests in the work tree, and they must not be committed", fix)
    return repo


def _editor_follows() -> bool:
    return os.environ.get("GIT_EDITOR") != ":"


def _message_file(repo: Repository, args: list[str]) -> str:
    """A runner's `exclude:` can swallow the file's name; git knows it all the same."""
    return os.path.join(repo.invoked_in, args[0]) if args and args[0] else f"{repo.git_dir}/COMMIT_EDITMSG"


def _judge_message(commit: PendingCommit, path: str) -> list[Finding]:
    with open(path, encoding="utf-8", errors="replace") as file:
        message = without_diff(file.read(MAX_FILE_BYTES + 1))
    check_size(len(message), path)
    return [] if commit.is_settled_with(message) else commit.index.judge_message(message)


def _verdict_on(commit: PendingCommit, found: list[Finding], message_file: str | None = None) -> int:
    if not any(finding.stands for finding in found):
        return _verdict([], commit.change.notes)
    from bencium_gates.actions.work.retrying import occasion_of, retry_notes

    notes = [*commit.change.notes, *(retry_notes(commit, message_file, _editor_follows()) if refuses(found) else ())]
    occasion = occasion_of(commit)
    return _verdict([finding.advised(occasion) for finding in found], notes)


def _verdict(found: list[Finding], notes: Iterable[str]) -> int:
    standing = [finding for finding in found if finding.stands]
    if standing or notes:
        from bencium_gates.cli.findings import as_text
        from bencium_gates.cli.terminal import tell

        tell(as_text(standing, notes))
    return int(refuses(standing))
