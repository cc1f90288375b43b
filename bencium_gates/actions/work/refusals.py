"""The last refusal of a step. Until something changes it would come again, so `status` advises its cause instead."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from bencium_gates.actions.work.planning import OpenPlan
from bencium_gates.actions.work.project import Project
from bencium_gates.core.errors import Refusal
from bencium_gates.core.fix import US, Command, Fix, Unquoted
from bencium_gates.formats.paths import is_bookkeeping
from bencium_gates.formats.text import sha256, tidy
from bencium_gates.git import worktree
from bencium_gates.git.cache import Cache
from bencium_gates.receipts.approval import Approval
from bencium_gates.receipts.red import Red
from bencium_gates.receipts.waiver import Waiver

_LONGEST_REASON = 200


@contextmanager
def remembered(project: Project, plan: OpenPlan, step: Command) -> Iterator[None]:
    cache = Cache(project.repo.git_dir)  # this work tree's
    try:
        yield
    except Refusal as refusal:
        # A help that ends in the same verb is a retry, or an exception that `status` should not suggest.
        first = next((fix for fix in refusal.help[:1] if isinstance(fix, Fix) and fix.command[:2] != step[:2]), None)
        words = [(str(word), isinstance(word, Unquoted)) for word in first.command] if first else []
        reason = tidy(refusal.message)[:_LONGEST_REASON]
        cache.put(_key(step), (_situation(project, plan, step), reason, first.why if first else "", words))
        raise
    cache.put(_key(step), None)


def unless_refused(project: Project, plan: OpenPlan, step: Fix, after_mending: Fix) -> Fix:
    """The step; or, if it was just refused, the refusal's own way out, or else `after_mending`."""
    last = Cache(project.repo.git_dir).get(_key(step.command))
    if last is None or last[0] != _situation(project, plan, step.command):
        return step
    _, reason, why, words = last
    way = Fix(why or "first", tuple(_word(*word) for word in words)) if words else after_mending
    return Fix(f"`{step.command[1]}` was refused ({reason}); {way.why}", way.command)


def _key(step: Command) -> str:
    return f"refused-{step[1]}"


def _word(text: str, is_unquoted: bool) -> str:
    if not is_unquoted:
        return text
    return US if text == US else Unquoted(text)


def _situation(project: Project, plan: OpenPlan, step: Command) -> str:
    """All that a step is judged by. A handoff or an idea is no part of it."""
    disk = project.disk
    pending: list[object] = []
    for path in worktree.uncommitted():
        if not is_bookkeeping(path):
            with suppress(OSError):  # a hint must not fail over a file that cannot be read
                pending.append((path, disk.entry(path)))
    receipts = [kind.paths(disk) for kind in (Approval, Red, Waiver)]
    return sha256(os.fsencode(repr((step, plan.digest, project.digest, pending, receipts))))
