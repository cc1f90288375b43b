"""Where things stand."""

from datetime import UTC, datetime
from functools import cached_property
from typing import Any

from bencium_gates.actions.work import planning
from bencium_gates.actions.work.guidance import next_step
from bencium_gates.actions.work.planning import OpenPlan
from bencium_gates.actions.work.project import Project
from bencium_gates.actions.work.releases import newest, went_well
from bencium_gates.cli.terminal import runnable
from bencium_gates.core.fix import Fix, command_line
from bencium_gates.core.text import count, first_few, printable
from bencium_gates.engine.release import Release
from bencium_gates.formats.acceptance import read_rows
from bencium_gates.formats.plans import plan_slug
from bencium_gates.formats.state import PHASES
from bencium_gates.receipts.deploy import Deploy
from bencium_gates.receipts.rollback import Rollback

_PLANS_NAMED = 5


class Status:
    def __init__(self, project: Project) -> None:
        path = planning.open_plan_here(project)
        self._project, self.phase = project, project.state().get("phase")
        self.plan = planning.load(project, path) if path else None
        self.release = Release(project.repo, "HEAD") if project.head else None
        self.can_deploy = bool(self.release and self.release.is_open)
        self._rows = read_rows(project.disk, project.policy.acceptance_file)

    @cached_property
    def _last(self) -> dict[str, Deploy | Rollback]:
        found = (newest(self._project, Deploy), newest(self._project, Rollback))
        return {receipt.kind: receipt for receipt in found if receipt}

    @cached_property
    def next(self) -> Fix:
        return next_step(self._project, self.plan, self.release, newest(self._project, Deploy))

    def _open_plans(self) -> list[dict[str, Any]]:
        now = datetime.now(UTC)
        return [
            {"slug": plan_slug(one.facts["plan"]), "days": max((now - datetime.fromisoformat(one.time)).days, 0)}
            for one in planning.still_open(self._project)
        ]

    def _other_open_plans(self) -> str:
        others = [one for one in self._open_plans() if not self.plan or one["slug"] != self.plan.slug]
        return first_few([f"{one['slug']} (for {count(one['days'], 'day')})" for one in others], _PLANS_NAMED)

    def _last_release(self) -> str:
        last = max(self._last.values(), key=lambda receipt: receipt.time, default=None)
        if last is None:
            return ""
        outcome = "passed" if went_well(self._project, last) else "failed"
        return f"{last.kind} {outcome} at {last.time[:16].replace('T', ' ')} UTC"

    def _gate(self) -> str:
        if self.release is None:
            return "no commit yet"
        return self.release.findings[0].rule.id if self.release.findings else self.release.level()

    def _ticks(self, deployed: bool) -> dict[str, int]:
        ticks = [row.ticked for row in self._rows if row.deployed == deployed]
        return {"ticked": sum(ticks), "total": len(ticks)}

    def _fraction(self, deployed: bool) -> str:
        return "{ticked}/{total}".format(**self._ticks(deployed))

    def short(self) -> str:
        """It holds no text of the user's, as a shell may expand its prompt."""
        live = f" live:{self._fraction(True)}" if self._ticks(True)["total"] else ""
        return (
            f"{self.phase or 'none'} rows:{self._fraction(False)}{live} deploy:{'open' if self.can_deploy else 'shut'}"
        )

    def long(self) -> str:
        lines = {
            "phase": " > ".join(f"[{phase.upper()}]" if phase == self.phase else phase for phase in PHASES),
            "plan": "none open here",
            "rows": f"{self._fraction(False)} local, {self._fraction(True)} deployed",
            "deploy": f"HEAD {'can' if self.can_deploy else 'cannot'} deploy ({self._gate()})",
        }
        if self.plan:
            lines["plan"] = f"{self.plan.plan.title} ({_standing(self.plan)})"
        lines |= {"open": self._other_open_plans(), "last": self._last_release(), "next": runnable((self.next,))}
        return "\n".join(f"{label:8}{printable(text)}" for label, text in lines.items() if text)

    def data(self, whole: bool = True) -> dict[str, Any]:
        """Without `whole`, only what is quick to learn."""
        plan = self.plan
        data = {
            "phase": self.phase,
            "plan": plan and {"slug": plan.slug, "title": plan.plan.title, "approved": plan.approval is not None},
            "open_plans": self._open_plans() if whole else None,
            "rows": {"local": self._ticks(False), "deployed": self._ticks(True)},
            "can_deploy": self.can_deploy,
            "deploy_gate": self._gate(),
            "last_deploy": None,
            "last_rollback": None,
            "next": {"why": self.next.why, "command": command_line(self.next.command)} if whole else None,
        }
        for kind, last in self._last.items() if whole else ():
            data[f"last_{kind}"] = {"time": last.time, "passed": went_well(self._project, last), "receipt": last.path}
        return data


def _standing(plan: OpenPlan) -> str:
    return "approved" if plan.approval else "a yes is requested" if plan.request else "not approved"
