"""`hook NAME`: what git calls. It stays clear of click, and prints nothing when it passes."""

from __future__ import annotations

import os

from bencium_gates.harness.hook_ids import NO_REFS, PROBE
from bencium_gates.model import Finding, GateError
from bencium_gates.repo.repository import Repository

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from bencium_gates.judge.staged import Staged


def run_hook(name: str, args: list[str]) -> int:
    hooks = {
        "pre-commit": _pre_commit,
        "prepare-commit-msg": _backstop,
        "commit-msg": _commit_msg,
        "pre-push": _pre_push,
    }
    if name not in hooks:
        raise GateError(f"there is no hook {name!r}", f"bencium-gates hook <{'|'.join(hooks)}>")
    if PROBE in os.environ:  # doctor's question. The answer is a refusal, so asking it skips no gate.
        from bencium_gates.judge.push import updates

        raise GateError(f"{PROBE} reached {name}" + (NO_REFS if name == "pre-push" and not updates() else ""))
    return hooks[name](args)


def _judge() -> type[Staged]:
    from bencium_gates.judge.staged import Staged

    return Staged


def _pre_commit(_: list[str]) -> int:
    if "PRE_COMMIT_FROM_REF" in os.environ and "PRE_COMMIT_TO_REF" in os.environ:
        from bencium_gates.judge.push import audit_range

        audit = audit_range(f"{os.environ['PRE_COMMIT_FROM_REF']}...{os.environ['PRE_COMMIT_TO_REF']}")
        return _verdict(audit.findings, audit.notes)
    repo = Repository(cached=True, meanwhile=_judge)
    staged = None if repo.is_under_way("MERGE_HEAD") else _judge()(repo)
    if "PRE_COMMIT" in os.environ and "GIT_AUTHOR_DATE" in os.environ:  # the second is set only by a real commit
        from bencium_gates.adoption.stages import require_installed

        require_installed(repo, (staged.change if staged else repo.staged(repo.head())).new)
    if staged is None:
        return 0
    code = _verdict(_with_staging_advice(staged.pre_commit(), staged), staged.change.notes)
    if code == 0:
        repo.cache.put(_stamp_key(repo), _stamp(staged))
    return code


def _backstop(args: list[str]) -> int:
    """`git commit --no-verify` still runs prepare-commit-msg."""
    repo = Repository(cached=True, meanwhile=_judge)
    # Git writes MERGE_MSG for a cherry-pick or a revert too, even a clean one.
    if repo.is_under_way("MERGE_HEAD", "MERGE_MSG", "rebase-merge", "rebase-apply"):
        return 0
    staged = _judge()(repo)
    found = [] if repo.cache.take(_stamp_key(repo)) == _stamp(staged) else staged.pre_commit()
    path = _message_file(repo, args)
    if os.environ.get("GIT_EDITOR") == ":":  # no editor follows, so the message is final
        found += staged.commit_msg(_read(path))
    if not any(finding.blocks for finding in found):
        return 0  # warnings and notes are the other two hooks' to print
    return _verdict(_with_staging_advice(found, staged), staged.change.notes, path)


def _commit_msg(args: list[str]) -> int:
    repo = Repository(cached=True, meanwhile=_judge)
    if repo.is_under_way("MERGE_HEAD"):
        return 0
    staged, path = _judge()(repo), _message_file(repo, args)
    return _verdict(staged.commit_msg(_read(path)), staged.change.notes, path)


def _pre_push(_: list[str]) -> int:
    from bencium_gates.judge.push import audit_push

    audit = audit_push()
    return _verdict([finding for finding in audit.findings if not finding.waived], () if audit.passed else audit.notes)


def _stamp_key(repo: Repository) -> str:
    return f"judged-{os.path.basename(repo.git_dir)}"


def _stamp(staged: Staged) -> object:
    return staged.head, staged.change.deltas, staged.state()


def _message_file(repo: Repository, args: list[str]) -> str:
    """A runner's `exclude:` can swallow the file's name; git knows it all the same."""
    return os.path.join(repo.invoked_in, args[0]) if args and args[0] else f"{repo.git_dir}/COMMIT_EDITMSG"


def _read(path: str) -> str:
    from bencium_gates.harness.messages import without_diff
    from bencium_gates.model import MAX_FILE_BYTES, check_size

    with open(path, encoding="utf-8", errors="replace") as file:
        message = without_diff(file.read(MAX_FILE_BYTES + 1))
    check_size(len(message), path)
    return message


def _with_staging_advice(found: list[Finding], staged: Staged) -> list[Finding]:
    """`git commit -a` and `git commit PATH` stage nothing when they fail, and `waive` reads what is staged."""
    if os.environ.get("GIT_INDEX_FILE", "").endswith(".lock"):
        for finding in found:
            if "bencium-gates waive" in finding.help:
                from bencium_gates.harness.text import shell_word

                paths = list(staged.change.deltas)
                add = f"git add -- {' '.join(map(shell_word, paths))}" if len(paths) < 6 else "git add --update"
                finding.help = finding.help.replace("bencium-gates waive", f"{add} && bencium-gates waive")
    return found


def _verdict(found: list[Finding], notes: Iterable[str], message_file: str | None = None) -> int:
    standing = [finding for finding in found if not finding.waived]
    refused = any(finding.blocks for finding in standing)
    if standing or notes:
        from bencium_gates.harness.text import shell_word
        from bencium_gates.output.findings import as_text
        from bencium_gates.output.terminal import tell

        tell(as_text(standing, notes))
        if refused and message_file:
            edit = "" if os.environ.get("GIT_EDITOR") == ":" else "--edit "
            tell(f"note: your message is kept: git commit {edit}--file {shell_word(os.path.relpath(message_file))}")
    return int(refused)
