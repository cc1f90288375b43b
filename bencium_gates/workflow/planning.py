"""A plan's life: drafted, approved, seen red, done."""

from __future__ import annotations

import os
from dataclasses import dataclass

from bencium_gates.gates.plan import approval_of, is_done
from bencium_gates.harness.paths import PLANS
from bencium_gates.harness.plans import Plan, open_plans, plan_slug, read_plan, read_plan_digest
from bencium_gates.harness.receipts import Receipt, intact, receipt_paths, time_in_name
from bencium_gates.harness.text import sha256, shell_word
from bencium_gates.model import GateError, Refusal
from bencium_gates.workflow.project import Project


@dataclass(frozen=True)
class OpenPlan:
    path: str
    plan: Plan
    digest: str
    approval: Receipt | None

    @property
    def slug(self) -> str:
        return plan_slug(self.path)

    def command(self, verb: str) -> str:
        return f"bencium-gates {verb} {shell_word(self.slug)}"

    @property
    def test_digest(self) -> str:
        """The subject of a `red` receipt. It outlives a rewording of the plan, but not of its test."""
        return sha256(os.fsencode(f"{self.path}\n{self.plan.test}"))

    def red(self, project: Project) -> Receipt | None:
        found = intact(project.disk, receipt_paths(project.disk, "red", self.test_digest))
        red = next(filter(project.trust.counts, found), None)
        # A later task may have the same name and the same command.
        later = [
            path for path in receipt_paths(project.disk, "done") if red and time_in_name(path) > time_in_name(red.path)
        ]
        return None if any(done.facts["plan"] == self.path for done in intact(project.disk, later)) else red

    def approved(self) -> Receipt:
        if self.approval is None:
            raise Refusal("its present text is not approved", f"ask for approval: {self.command('approve')}", self.path)
        return self.approval


def load(project: Project, path: str) -> OpenPlan:
    plan, digest = read_plan(project.disk, path), read_plan_digest(project.disk, path) or ""
    is_spent = is_done(project.disk, digest)
    return OpenPlan(path, plan, digest, None if is_spent else approval_of(project.disk, digest, project.trust.counts))


def current_path(project: Project) -> str | None:
    """This work tree's plan. Other open plans may be other people's."""
    path = f"{PLANS}/{project.state().get('task')}.md"
    return path if project.disk.entry(path) else None


def choose(project: Project, name: str | None) -> OpenPlan:
    """The plan with this slug or path; else this work tree's, or the only one."""
    plans = open_plans(project.disk)
    if name:
        given = os.path.relpath(os.path.join(project.repo.invoked_in, name))
        chosen = [path for path in plans if name in (plan_slug(path), path) or path == given]
    else:
        chosen = [path] if (path := current_path(project)) else plans
    if len(chosen) == 1:
        return load(project, chosen[0])
    problem = f"{name} is not a plan in {PLANS}" if name else f"there is {'more than one' if plans else 'no'} open plan"
    raise GateError(problem, f"name one of: {', '.join(map(plan_slug, plans))}" if plans else "bencium-gates next")
