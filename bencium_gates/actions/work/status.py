"""Where things stand."""

from functools import cached_property
from typing import Any

from bencium_gates.actions.work import planning
from bencium_gates.actions.work.guidance import next_step
from bencium_gates.actions.work.planning import OpenPlan
from bencium_gates.actions.work.project import Project
from bencium_gates.actions.work.releases import Live
from bencium_gates.cli.terminal import runnable
from bencium_gates.core.finding import Finding
from bencium_gates.core.fix import Fix, command_line, ours
from bencium_gates.core.text import count, first_few, printable
from bencium_gates.engine.ledger import open_ledger, unseen
from bencium_gates.engine.release import Release, audit_if_requested
from bencium_gates.formats.acceptance import read_rows
from bencium_gates.formats.environments import PRODUCTION
from bencium_gates.formats.state import PHASES
from bencium_gates.git.history import TooShallow
from bencium_gates.receipts.deploy import Deploy
from bencium_gates.receipts.rollback import Rollback

_PLANS_NAMED = 5


class Status:
    def __init__(self, project: Project) -> None:
        path = planning.open_plan_here(project)
        self._project, self.phase = project, project.state().get("phase")
        self.plan = planning.load(project, path) if path else None
        self.release = Release(project.repo, "HEAD") if project.head else None
        self._ledger, self._gate = open_ledger(project.repo), "no commit yet"
        self._waiting: list[Finding] = []
        self._is_open = self.release is not None and self._judge(self.release)
        self.can_deploy = self._is_open and project.config.deploy is not None
        self._rows = read_rows(project.disk, project.policy.acceptance_file)

    def _judge(self, release: Release) -> bool:
        try:
            release.judge(self._project.config.environment(PRODUCTION), self._ledger)
        except TooShallow:
            self._gate = "this clone is too shallow to tell"
            return False
        audit = audit_if_requested(release) if release.is_open else None
        self._waiting = [finding for finding in (audit.findings if audit else ()) if finding.blocks]
        findings = release.findings or self._waiting
        self._gate = findings[0].rule.id if findings else release.level()
        return not findings

    @cached_property
    def _lives(self) -> dict[str, Live]:
        release, environments = self.release, self._project.config.environments
        return {name: Live(release, one, self._ledger) for name, one in environments.items()} if release else {}

    @cached_property
    def next(self) -> Fix:
        way = [self._lives[one.name] for one in self._project.config.way_to(PRODUCTION)] if self.release else []
        if self._waiting and not self.plan:
            return Fix("this branch waits for a person's yes; push it, and show them", ours("audit", "--summary"))
        return next_step(self._project, self.plan, self.release, way)

    def _open_plans(self) -> list[dict[str, Any]]:
        return planning.still_open(self._project.disk, self._project.trust)

    def _other_open_plans(self) -> str:
        others = [one for one in self._open_plans() if not self.plan or one["slug"] != self.plan.slug]
        return first_few([f"{one['slug']} (for {count(one['days'], 'day')})" for one in others], _PLANS_NAMED)

    def _deploy(self) -> str:
        if self._is_open and not self.can_deploy:
            return f"the gate is open ({self._gate}); no deploy command is set"
        return f"HEAD {'can' if self.can_deploy else 'cannot'} deploy ({self._gate})"

    def _ticks(self, deployed: bool) -> dict[str, int]:
        ticks = [row.ticked for row in self._rows if row.deployed == deployed]
        return {"ticked": sum(ticks), "total": len(ticks)}

    def _fraction(self, deployed: bool) -> str:
        return "{ticked}/{total}".format(**self._ticks(deployed))

    def short(self) -> str:
        """It holds no text of the user's, as a shell may expand its prompt."""
        live = f" live:{self._fraction(True)}" if self._ticks(True)["total"] else ""
        deploy = "open" if self.can_deploy else "none" if self._is_open else "shut"
        return f"{self.phase or 'none'} rows:{self._fraction(False)}{live} deploy:{deploy}"

    def long(self) -> str:
        lines = {
            "phase": " > ".join(f"[{phase.upper()}]" if phase == self.phase else phase for phase in PHASES),
            "plan": "none open here",
            "rows": f"{self._fraction(False)} local, {self._fraction(True)} deployed",
            "deploy": self._deploy(),
        }
        if self.plan:
            lines["plan"] = f"{self.plan.plan.title} ({_standing(self.plan)})"
        live = [("live", one.text()) for one in self._lives.values() if one.standing.last or len(self._lives) > 1]
        live += [("live", f"unknown: {why}")] if (why := unseen(self._ledger)) else []
        rows = [*lines.items(), ("open", self._other_open_plans()), *live, ("next", runnable((self.next,)))]
        return "\n".join(f"{label:8}{printable(text)}" for label, text in rows if text)

    def data(self, whole: bool = True) -> dict[str, Any]:
        """Without `whole`, only what is quick to learn."""
        plan = self.plan
        data = {
            "phase": self.phase,
            "plan": plan and {"slug": plan.slug, "title": plan.plan.title, "approved": plan.approval is not None},
            "open_plans": self._open_plans() if whole else None,
            "rows": {"local": self._ticks(False), "deployed": self._ticks(True)},
            "can_deploy": self.can_deploy,
            "deploy_gate": self._gate,
            "environments": {name: one.data() for name, one in self._lives.items()} if whole else None,
            "last_deploy": None,
            "last_rollback": None,
            "next": {"why": self.next.why, "command": command_line(self.next.command)} if whole else None,
        }
        if whole and self.release:
            data |= {
                "last_deploy": self._lives[PRODUCTION].last(Deploy),
                "last_rollback": self._lives[PRODUCTION].last(Rollback),
            }
        return data


def _standing(plan: OpenPlan) -> str:
    return "approved" if plan.approval else "a yes is requested" if plan.request else "not approved"
