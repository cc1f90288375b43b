"""The one command to run next, and why."""

from collections.abc import Sequence

from bencium_gates.actions.work.planning import OpenPlan
from bencium_gates.actions.work.project import Project
from bencium_gates.actions.work.refusals import unless_refused
from bencium_gates.actions.work.releases import Live
from bencium_gates.cli.audience import REQUEST
from bencium_gates.core.fix import Fix, Unquoted, ours, then
from bencium_gates.engine.excuses import common_grounds, excused, requested
from bencium_gates.engine.release import Release
from bencium_gates.formats.environments import for_environment
from bencium_gates.formats.paths import CONFIG, is_source
from bencium_gates.formats.tasks import read_tasks
from bencium_gates.git import branches, worktree
from bencium_gates.receipts.approval import Approval
from bencium_gates.receipts.deploy import Deploy
from bencium_gates.rules import plan_unapproved
from bencium_gates.rules.hearing import Hearing

_NEW_PLAN = ours("next", "<title>")
_COMMIT = Fix("commit what has changed", then(("git", "add", "--all"), ("git", "commit")))


def next_step(project: Project, plan: OpenPlan | None, release: Release | None, lives: Sequence[Live]) -> Fix:
    if not project.policy.exists and not project.disk.has(CONFIG):
        return Fix("adopt the gates", ours("init"))
    if step := (plan and _before_building(project, plan)) or _while_building(project, plan, release):
        return step
    if release is None:
        return _COMMIT
    return _prove(release) or _ship(project, release, lives) or _next_task(project)


def _before_building(project: Project, plan: OpenPlan) -> Fix | None:
    if not (plan.approval or plan.request):
        return _get_approval(project, plan)
    if plan.plan.test and plan.red(project) is None:
        step = plan.step("red", "write the test, and see it fail (a refactor needs only `done --refactor`)")
        return unless_refused(
            project, plan, step, Fix("mend the test until this fails", ("bash", "-c", plan.plan.test))
        )
    return None


def _get_approval(project: Project, plan: OpenPlan) -> Fix:
    mend = Fix("mend the plan", (Unquoted("${EDITOR:-vi}"), plan.path))
    if plan.plan.problems:
        return unless_refused(project, plan, plan.step("approve", f"fill in {plan.path}, then ask for approval"), mend)
    otherwise = mend if Approval.kind in project.policy.relayed else REQUEST
    return unless_refused(project, plan, plan.step("approve", "ask a person to approve the plan"), otherwise)


def _while_building(project: Project, plan: OpenPlan | None, release: Release | None) -> Fix | None:
    pending = worktree.uncommitted()
    if not any(is_source(path, project.policy) for path in pending):
        return _close(project, plan) if plan else _COMMIT if pending else None
    if release and release.policy.plan_required:
        change = worktree.change_to_disk(project.repo, project.committed, pending)
        hearing = Hearing(change, project.trust)
        findings = excused(
            list(plan_unapproved.RULE.check(hearing)),
            {**common_grounds(hearing), **requested(project.repo, project.disk)},
        )
        if refused := next((finding for finding in findings if finding.blocks), None):
            return _plan_for(project, plan, refused.path)
    return _COMMIT


def _close(project: Project, plan: OpenPlan) -> Fix:
    step = plan.step("done", "once the work is committed, close the plan")
    return unless_refused(project, plan, step, _COMMIT._replace(why="mend that, then"))


def _plan_for(project: Project, plan: OpenPlan | None, path: str) -> Fix:
    if plan:
        return plan.step("approve", f"{path} is not in the plan; undo it, or list it and ask again")
    # After `done`, a review fix on the same branch needs no new plan.
    is_finished = project.state().get("phase") in ("test", "deploy")
    if is_finished and branches.current_branch() != branches.default_branch(project.repo):
        return _COMMIT
    return Fix(f"{path} has changed, and needs a plan (or `approve --staged`, if it is small)", _NEW_PLAN)


def _prove(release: Release) -> Fix | None:
    failed = release.candidate.failed
    if failed and "replay" in failed.facts and failed.facts.get("problems"):
        return Fix("see which old tests fail, and what to do about it", ours("replay"))
    if failed:
        return Fix("plan the fix, or if none is needed verify again", _NEW_PLAN)
    fixes = (
        fix for finding in release.findings[:1] if not release.is_proved for fix in finding.help if isinstance(fix, Fix)
    )
    return next((Fix("prove this content", fix.command) for fix in fixes), None)


def _ship(project: Project, release: Release, lives: Sequence[Live]) -> Fix | None:
    """To the first environment on the way to production that does not have this content."""
    for live in lives:
        last, option = live.standing.last, for_environment(live.name)
        if isinstance(last, Deploy) and last.digest == release.digest and last.took_effect:
            if live.standing.went_well(last):
                continue
            return _after_failed_checks(last, option)
        if live.hold():
            return Fix(f"{live.name} is on hold: plan the fix; when it is made, a person runs `resume`", _NEW_PLAN)
        if project.config.environments[live.name].cmd:
            why = "ship it, if you were asked to (if not, `next` starts a task)"
            return live.way_past() or Fix(why, ours("deploy", *option, "--commit"))
    return None


def _after_failed_checks(deploy: Deploy, option: tuple[str, ...]) -> Fix:
    if deploy.facts["stage"] == "health":
        return Fix("it went out, and is not healthy; mend that, or go back", ours("rollback", "<why>", *option))
    return Fix("prove the [deployed] rows, or roll back", ours("smoke", *option, "--commit"))


def _next_task(project: Project) -> Fix:
    tasks = read_tasks(project.disk)
    if tasks.open:
        return Fix(f"plan the next task: {tasks.open[0].title}", ours("next"))
    return Fix("take a task from the roadmap", ours("promote")) if tasks.roadmap else Fix("start a task", _NEW_PLAN)
