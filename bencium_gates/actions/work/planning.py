"""A plan's life: drafted, approved, seen red, done."""

import os
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any, NamedTuple

from bencium_gates.actions.work.project import Project
from bencium_gates.core.errors import BadFile, GateError, Refusal
from bencium_gates.core.fix import Fix, ours, run
from bencium_gates.core.text import listed
from bencium_gates.core.tree import Tree
from bencium_gates.engine.requests import open_requests
from bencium_gates.formats.changing_tests import HEADING
from bencium_gates.formats.paths import PLANS
from bencium_gates.formats.plans import Plan, open_plans, plan_slug, read_plan, read_plan_digest
from bencium_gates.formats.text import sha256
from bencium_gates.git import branches
from bencium_gates.receipts.approval import Approval
from bencium_gates.receipts.done import Done
from bencium_gates.receipts.receipt import time_in_name
from bencium_gates.receipts.red import Red
from bencium_gates.receipts.request import Request
from bencium_gates.receipts.trust import Trust


class OpenPlan(NamedTuple):
    path: str
    plan: Plan
    digest: str
    approval: Approval | None
    request: Request | None = None  # for an approval, which lets the work go on meanwhile
    archived: str | None = None  # where it is, if it was finished under that request

    @property
    def slug(self) -> str:
        return plan_slug(self.path)

    def step(self, verb: str, why: str = "") -> Fix:
        return Fix(why, ours(verb, self.slug))

    @property
    def as_refactor(self) -> Fix:
        why = "or, for a refactor that changes no test, commit it and then"
        return Fix(why, ours("done", self.slug, "--refactor", "--commit"))

    @property
    def test_digest(self) -> str:
        """The subject of a `red` receipt. It outlives a rewording of the plan, but not of its test."""
        return sha256(os.fsencode(f"{self.path}\n{self.plan.test}"))

    def red(self, project: Project) -> Red | None:
        disk = project.disk
        red = next(filter(project.trust.counts, Red.intact(disk, self.test_digest)), None)
        # A later task may have the same name and the same command.
        later = [path for path in Done.paths(disk) if red and time_in_name(path) > time_in_name(red.path)]
        return None if any(done.facts["plan"] == self.path for done in Done.intact_at(disk, later)) else red

    @property
    def file(self) -> str:
        return self.archived or self.path

    def approved(self) -> Approval | Request:
        if opened_by := self.approval or self.request:
            return opened_by
        raise Refusal("its present text is not approved", self.step("approve", "ask for approval"), path=self.path)


def load(project: Project, path: str, archived: str | None = None) -> OpenPlan:
    disk = project.disk
    plan, digest = read_plan(disk, archived or path), read_plan_digest(disk, archived or path) or ""
    approval = _approval(disk, project.trust, digest)
    requests = () if approval or Done.closes(disk, digest) else open_requests(project.repo, disk)
    return OpenPlan(
        path, plan, digest, approval, next((one for one in requests if one.digest == digest), None), archived
    )


def require_complete(plan: OpenPlan, *retry: str) -> None:
    folders = [
        f"## {HEADING} takes files, and {entry.path!r} is a folder"
        for entry in plan.plan.changing_tests
        if os.path.isdir(entry.path)
    ]
    if problems := [*plan.plan.problems, *folders]:
        raise Refusal(f"cannot be approved yet:{listed(problems)}", Fix("edit it, then", ours(*retry)), path=plan.path)


def finished_unapproved(project: Project) -> dict[str, str]:
    """The plans that were done under a request and still have no yes, each with where it is archived."""
    disk = project.disk
    asked = {request.digest for request in Request.intact(disk) if "plan" in request.facts}
    waiting = (digest for digest in sorted(asked) if not any(map(project.trust.counts, Approval.intact(disk, digest))))
    return {done.facts["plan"]: done.facts["archived"] for digest in waiting for done in Done.intact(disk, digest)}


def _approval(tree: Tree, trust: Trust, digest: str) -> Approval | None:
    approvals = () if Done.closes(tree, digest) else Approval.intact(tree, digest)
    return next(filter(trust.counts, approvals), None)


def still_open(tree: Tree, trust: Trust) -> list[dict[str, Any]]:
    """Every approved plan that is not done, whoever approved it, with its age; oldest first."""
    found, now = [], datetime.now(UTC)
    for path in open_plans(tree):
        with suppress(BadFile):  # it covers nothing, and may be someone else's to mend
            found.append(_approval(tree, trust, read_plan_digest(tree, path) or ""))
    return [
        {"slug": plan_slug(one.facts["plan"]), "days": max((now - datetime.fromisoformat(one.time)).days, 0)}
        for one in sorted(filter(None, found), key=lambda approval: approval.time)
    ]


def current_path(project: Project) -> str | None:
    """This work tree's plan. Other open plans may be other people's."""
    path = f"{PLANS}/{project.state().get('task')}.md"
    return path if project.disk.has(path) else None


def choose(project: Project, name: str | None, finished: Mapping[str, str] = {}) -> OpenPlan:
    """The plan with this slug or path; else this work tree's, or the only one. `finished` ones may be chosen too."""
    plans: dict[str, str | None] = {**finished, **dict.fromkeys(open_plans(project.disk))}
    if name:
        given = os.path.relpath(os.path.join(project.repo.invoked_in, name))
        chosen = [path for path in plans if name in (plan_slug(path), path) or path == given]
        problem = f"{name} is not a plan in {PLANS}"
    else:
        chosen = [path] if (path := current_path(project)) else list(plans)
        problem = f"there is {'more than one' if plans else 'no'} open plan"
    if len(chosen) == 1:
        return load(project, chosen[0], plans.get(chosen[0]))
    raise GateError(problem, f"name one of: {', '.join(map(plan_slug, plans))}" if plans else run("next"))


def open_plan_here(project: Project) -> str | None:
    """The state file stays behind when branches are switched; a plan that only this branch has is still its plan."""
    if current := current_path(project):
        return current
    plans = open_plans(project.disk)
    default = branches.default_branch(project.repo) if plans else None
    shared = [project.repo.tree(tip) for tip in branches.tips(project.repo, default)] if default else []
    own = [path for path in plans if not any(tree.has(path) for tree in shared)]
    return own[0] if len(own) == 1 else None
