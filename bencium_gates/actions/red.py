"""`bencium-gates red`."""

import os
import re

from bencium_gates.actions.proof.runner import Run
from bencium_gates.actions.work import planning, refusals
from bencium_gates.actions.work.planning import OpenPlan
from bencium_gates.actions.work.project import Project
from bencium_gates.actions.work.recording import Recorder
from bencium_gates.actions.work.task import run_test, work_on
from bencium_gates.cli.options import key_option, plan_argument
from bencium_gates.cli.outcome import Outcome, verb
from bencium_gates.core.errors import Refusal
from bencium_gates.core.fix import Command, Fix, Unquoted, then
from bencium_gates.core.text import listed
from bencium_gates.git import worktree
from bencium_gates.readers.languages import is_test_file, may_hold_tests
from bencium_gates.readers.test_side import holds_tests, is_helper, is_runner_setting, is_test_side
from bencium_gates.receipts.red import Red, RedFacts
from bencium_gates.rules.changed_after_red import hash_of_tests, parts

_NOT_RUN = (None, 126, 127)
_PYTEST_RAN_NOTHING = (4, 5)


@verb
@plan_argument
@key_option
def command(name: str | None, key: str | None) -> Outcome:
    """Record that the plan's test fails while only tests have changed."""
    project = Project()
    plan = planning.choose(project, name)
    if plan.plan.test is None:
        raise Refusal("has no ## Test, so there is nothing to see fail", plan.step("done"), path=plan.path)
    with refusals.remembered(project, plan, plan.step("red").command):
        tests = _changed_tests(project, plan) or _named_tests(plan, plan.plan.test)
        _require_written(plan, plan.plan.test, tests)
        failure = _see_fail(project, plan, plan.plan.test)
    hashes = {path: hash_of_tests(project.disk, path) for path in tests}
    facts: RedFacts = {
        "plan": plan.path,
        "run": failure.facts(),
        "tests": hashes,
        "helpers": _helpers(project, plan, tests),
    }
    receipt = Recorder(project, key).permit(Red, f"the test of {plan.path}", plan.test_digest, facts)
    project.stage()
    step = plan.step("done", "make it pass without touching it, commit, then")
    return Outcome(f"seen failing: {receipt.path}", {"receipt": receipt.path, "tests": tests}, next=step)


def _changed_tests(project: Project, plan: OpenPlan) -> list[str]:
    start, change = work_on(project, plan)
    sides = {path: [parts(path, side) for side in change.sides(path)] for path in change.deltas}
    if code := [path for path, (old, new) in sides.items() if old[1] != new[1]]:
        has_tests = any(old[0] != new[0] for old, new in sides.values())
        fixes = [_setting_aside(plan, start, code), *([] if has_tests else [plan.as_refactor])]
        raise Refusal(f"more than tests has changed:{listed(code)}", *fixes)
    return [path for path, (old, new) in sides.items() if old[0] != new[0]]


def _setting_aside(plan: OpenPlan, start: str | None, code: list[str]) -> Fix:
    def red_and_always(*afterwards: str) -> Command:
        return (Unquoted("{"), *plan.step("red").command, Unquoted(";"), *afterwards, Unquoted("; }"))

    pending = set(worktree.uncommitted())
    if start is None or pending >= set(code):
        stash = then(("git", "reset", "-q", "--", *code), ("git", "stash", "push", "-u", "--", *code))
        return Fix("", then(stash, red_and_always("git", "stash", "pop")))
    go_back = ("git", "restore", f"--source={start[:12]}", "--", *code)
    why = "commit your work, then" if pending & set(code) else ""
    return Fix(why, then(go_back, red_and_always("git", "restore", "--", *code)))


def _named_tests(plan: OpenPlan, command: str) -> list[str]:
    """A test that was there before the plan is held still too, if the plan or its command names it."""
    return [
        path
        for path in filter(is_test_file, worktree.project_files())
        if path in command or plan.approved().lists(path)
    ]


def _helpers(project: Project, plan: OpenPlan, tests: list[str]) -> dict[str, str]:
    """Runner settings, and what the task could edit that its tests may use: helpers, and data that they name."""
    text = b"".join(
        project.disk.content(project.disk.entry(path), path) or b"" for path in filter(may_hold_tests, tests)
    )

    def may_be_used(path: str) -> bool:
        is_named = os.fsencode(path.rpartition("/")[2].partition(".")[0]) in text and not holds_tests(path)
        return is_runner_setting(path) or (plan.approved().lists(path) and (is_helper(path) or is_named))

    paths = filter(may_be_used, filter(is_test_side, worktree.project_files()))
    return {path: hash_of_tests(project.disk, path) for path in paths if path not in tests}


def _require_written(plan: OpenPlan, command: str, tests: list[str]) -> None:
    absent = [word for word in re.split(r"""[\s:'"=]+""", command) if is_test_file(word) and not _exists(word)]
    if absent or (not tests and re.search(r"(?i)test|spec", " ".join(plan.plan.files))):
        problem = f"the plan's test is not written yet{':' * bool(absent)}{listed(absent)}"
        raise Refusal(problem, plan.step("red", "write it, then"), plan.as_refactor)


def _exists(named: str) -> bool:
    """A command may name a test by a glob, or from inside a folder."""
    return "*" in named or any(f"/{path}".endswith(f"/{os.path.normpath(named)}") for path in worktree.project_files())


def _see_fail(project: Project, plan: OpenPlan, command: str) -> Run:
    result = run_test(project, command, _ran_and_failed)
    if result.passed:
        raise Refusal(
            "the plan's test passes already, so it proves nothing",
            plan.step("red", "make it fail, then"),
            plan.as_refactor,
        )
    if not _ran_and_failed(result):
        raise Refusal(f"the plan's test did not get to run ({result.outcome})", plan.step("red", "write it, then"))
    return result


def _ran_and_failed(run: Run) -> bool:
    # Importing code that is not written yet is an honest way to fail, though pytest then runs no test either.
    ran_nothing = "pytest" in run.cmd and run.exit in _PYTEST_RAN_NOTHING and not re.search(r"\d errors? in ", run.tail)
    return not (run.passed or run.exit in _NOT_RUN or ran_nothing)
