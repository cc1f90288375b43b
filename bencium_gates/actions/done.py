"""`bencium-gates done`."""

from collections.abc import Sequence
from typing import Any

import click

from bencium_gates.actions.proof.runner import Run
from bencium_gates.actions.work import archive, planning, refusals
from bencium_gates.actions.work.clean import clean_tree
from bencium_gates.actions.work.planning import OpenPlan
from bencium_gates.actions.work.project import Project
from bencium_gates.actions.work.recording import Recorder
from bencium_gates.actions.work.task import run_test, work_on
from bencium_gates.cli.options import commit_option, key_option, plan_argument
from bencium_gates.cli.outcome import Outcome, verb
from bencium_gates.core.change import Change
from bencium_gates.core.errors import Refusal
from bencium_gates.core.fix import Fix, ours, then
from bencium_gates.core.text import listed
from bencium_gates.engine.requests import open_requests
from bencium_gates.formats.plans import read_plan_digest
from bencium_gates.formats.tasks import read_tasks, tasks_path, with_tick
from bencium_gates.git import files, worktree
from bencium_gates.readers.tests.stubs import added_stubs
from bencium_gates.receipts.done import Done, DoneFacts
from bencium_gates.receipts.permission import Permission, permit
from bencium_gates.receipts.red import Red
from bencium_gates.receipts.waiver import Waiver
from bencium_gates.rules.changed_after_red import changes_since, hash_of_tests
from bencium_gates.rules.hearing import Hearing


@verb
@plan_argument
@click.option(
    "--keep-stub", multiple=True, metavar="PATH", help="A file whose stubs are meant; the receipt lists them."
)
@click.option("--refactor", is_flag=True, help="No test changed, so none need have been seen failing.")
@commit_option
@key_option
def command(name: str | None, keep_stub: tuple[str, ...], refactor: bool, commit: bool, key: str | None) -> Outcome:
    """Close a plan: archive it and tick its task.

    The work must be committed and add no stub. If the plan has a test, it must have been seen failing,
    be unchanged since, and pass now.
    """
    project = Project()
    plan = planning.choose(project, name)
    with refusals.remembered(project, plan, (*plan.step("done").command, *["--refactor"] * refactor)):
        facts = _judge(project, plan, keep_stub, refactor)
    with files.together():
        receipt = _close(Recorder(project, key), plan, facts)
        project.stage(f"chore: finish {plan.plan.title}" if commit else None)
    first = () if commit else ("git", "commit", "-m", "chore: finish the plan")
    data = {"receipt": receipt.path, "archived": facts["archived"]}
    return Outcome(f"done: {facts['archived']}", data, next=Fix("", then(first, ours("verify", "--commit"))))


def _judge(project: Project, plan: OpenPlan, keep_stub: Sequence[str], refactor: bool) -> DoneFacts:
    plan.approved()
    with clean_tree(project.repo, project.repo.commit("HEAD"), project.policy, error=Refusal):
        start, change = work_on(project, plan)
    stubs = _kept_stubs(change, plan, keep_stub)
    facts: DoneFacts = {"plan": plan.path, "title": plan.plan.title, "keptStubs": stubs, "archived": ""}
    if plan.plan.test:
        if refactor:
            _require_same_tests(change, plan)
            facts["refactor"] = True
        else:
            facts["red"] = _red(project, plan, start).path
        facts["run"] = _see_pass(project, plan, plan.plan.test).facts()
    return facts


def _kept_stubs(change: Change, plan: OpenPlan, kept: Sequence[str]) -> list[str]:
    stubs: dict[str, str] = {}
    for path in change.deltas:
        old, new = change.sides(path)
        stubs |= {f"{path}:{number}: {line}": path for number, line in added_stubs(path, old, new or b"")}
    if refused := [stub for stub, path in stubs.items() if path not in kept]:
        why = "finish the code and commit it; if it is meant to stay so, the receipt can say that"
        fix = Fix(why, ours("done", plan.slug, "--keep-stub", stubs[refused[0]]))
        raise Refusal(f"the task added a stub:{listed(refused)}", fix)
    return list(stubs)


def _require_same_tests(change: Change, plan: OpenPlan) -> None:
    if changed := [
        path for path in change.deltas if hash_of_tests(change.old, path) != hash_of_tests(change.new, path)
    ]:
        fix = plan.step("approve", "or, if they pass before and after, remove ## Test from the plan and ask again")
        raise Refusal(
            f"this is more than a refactor, as tests changed:{listed(changed)}", plan.step("red", "see them fail"), fix
        )


def _red(project: Project, plan: OpenPlan, start: str | None) -> Red:
    red, repo = plan.red(project), project.repo
    if red is None:
        raise Refusal("the plan's test was never seen failing", plan.step("red"), plan.as_refactor)
    hearing = Hearing(
        worktree.change_to_disk(repo, repo.tree(start), worktree.changed_since(repo, start)), project.trust
    )
    waivers = list(filter(project.trust.counts, Waiver.added(hearing.change)))
    permissions: list[Permission[Any]] = [*waivers, *open_requests(repo, project.disk)]
    if edited := [f for f in changes_since(red, hearing) if not permit(permissions, f)]:
        raise Refusal(f"{edited[0].headline}:{listed([finding.path for finding in edited])}", *edited[0].help)
    return red


def _see_pass(project: Project, plan: OpenPlan, command: str) -> Run:
    result = run_test(project, command)
    if not result.passed:
        raise Refusal(
            f"the plan's test does not pass ({result.outcome})", plan.step("done", "fix the code, commit, then")
        )
    return result


def _close(recorder: Recorder, plan: OpenPlan, facts: DoneFacts) -> Done:
    project = recorder.project
    if read_plan_digest(project.disk, plan.path) != plan.digest:
        raise Refusal("it changed while its test ran", plan.step("done"), path=plan.path)
    is_mine, has_task = planning.current_path(project) == plan.path, bool(read_tasks(project.disk).open)
    facts["archived"] = archive.next_path(project, f"plan-{plan.slug}")
    project.write(facts["archived"], project.disk.read(plan.path) or b"")
    if has_task:
        project.edit(tasks_path(project.disk), lambda data: with_tick(data, plan.plan.title))
    receipt = recorder.permit(Done, plan.path, plan.digest, facts)  # late, as from here on the plan is closed
    project.remove(plan.path)
    if is_mine:
        project.set_phase("test", task="")
    return receipt
