"""Red before green: the checks behind `red` and `done`."""

from __future__ import annotations

import os
import re
from typing import Any

from bencium_gates.evidence.runner import Job, Run
from bencium_gates.harness.config import read_config
from bencium_gates.harness.paths import is_source
from bencium_gates.harness.patterns import verdict
from bencium_gates.harness.text import sha256, shell_word
from bencium_gates.model import Change, Refusal
from bencium_gates.output.terminal import listed
from bencium_gates.readers.languages import is_test_file
from bencium_gates.readers.tests.parts import split_tests
from bencium_gates.readers.tests.stubs import added_stubs
from bencium_gates.repo import history, worktree
from bencium_gates.workflow.clean import clean_tree
from bencium_gates.workflow.planning import OpenPlan
from bencium_gates.workflow.project import Project
from bencium_gates.workflow.verifying import open_runner

_NOT_FOUND = (126, 127)
_PYTEST_RAN_NOTHING = (4, 5)


def _start(project: Project, plan: OpenPlan) -> str | None:
    """The commit before the plan was first committed."""
    if not (project.head and project.committed.entry(plan.path)):
        return project.head
    return project.repo.find(f"{history.adding(project.head, plan.path)}^")


def _work(project: Project, plan: OpenPlan) -> tuple[str | None, Change]:
    """What the task has changed so far: its own files, and whatever is uncommitted."""
    start, rules, pending = _start(project, plan), plan.approved().file_rules, set(worktree.uncommitted())
    change = worktree.working_change(project.repo, start)
    mine = (
        path for path in change.deltas if is_source(path, project.policy) and (verdict(rules, path) or path in pending)
    )
    change.deltas = {path: change.deltas[path] for path in mine if "__pycache__/" not in path}
    return start, change


def _parts(path: str, data: bytes | None) -> tuple[bytes, bytes]:
    tests, rest = split_tests(path, (data or b"").replace(b"\r\n", b"\n"))
    return tests.strip(), rest.strip()


def _run_test(project: Project, command: str) -> Run:
    with open_runner() as runner:
        run = runner.run(Job(command, read_config(project.disk).timeout))
    if runner.interrupted:
        raise KeyboardInterrupt
    return run


def see_red(project: Project, plan: OpenPlan) -> dict[str, Any]:
    """The facts of a `red` receipt."""
    command = plan.plan.test
    if command is None:
        raise Refusal("has no ## Test, so there is nothing to see fail", plan.command("done"), plan.path)
    start, change = _work(project, plan)
    parts = {path: [_parts(path, side) for side in change.sides(path)] for path in change.deltas}
    if code := [path for path, (old, new) in parts.items() if old[1] != new[1]]:
        raise Refusal(f"more than tests has changed:{listed(code)}", _setting_aside(plan, start, code))
    tests = [path for path, (old, new) in parts.items() if old[0] != new[0]] or _named_tests(plan, command)
    absent = [word for word in re.split(r"""[\s:'"=]+""", command) if is_test_file(word) and not _exists(word)]
    again = plan.command("red")
    if absent or (not tests and re.search(r"(?i)test|spec", " ".join(plan.plan.files))):
        raise Refusal(
            f"the plan's test is not written yet{':' * bool(absent)}{listed(absent)}", f"write it, then {again}"
        )
    run = _run_test(project, command)
    if run.passed:
        raise Refusal("the plan's test passes already, so it proves nothing", f"make it fail, then {again}")
    # Importing code that is not written yet is an honest way to fail, though pytest then runs no test either.
    found_nothing = (
        "pytest" in command and run.exit in _PYTEST_RAN_NOTHING and not re.search(r"\d errors? in ", run.tail)
    )
    if run.exit is None or run.exit in _NOT_FOUND or found_nothing:
        raise Refusal(f"the plan's test did not get to run ({run.outcome})", f"write it, then {again}")
    return {"plan": plan.path, "run": run.facts(), "tests": {path: _test_hash(project, path) for path in tests}}


def _exists(named: str) -> bool:
    """A command may name a test by a glob, or from inside a folder."""
    return "*" in named or any(f"/{path}".endswith(f"/{os.path.normpath(named)}") for path in worktree.project_files())


def _named_tests(plan: OpenPlan, command: str) -> list[str]:
    """A test that was there before the plan is held still too, if the plan or its command names it."""
    tests = filter(is_test_file, worktree.project_files())
    return [path for path in tests if path in command or verdict(plan.approved().file_rules, path)]


def _test_hash(project: Project, path: str) -> str:
    return sha256(_parts(path, project.disk.read(path))[0])


def _setting_aside(plan: OpenPlan, start: str | None, code: list[str]) -> str:
    paths, red = " ".join(map(shell_word, code)), plan.command("red")
    pending = set(worktree.uncommitted())
    if start is None or pending >= set(code):
        return f"git reset -q -- {paths} && git stash push -u -- {paths} && {{ {red}; git stash pop; }}"
    first = "commit your work, then: " if pending & set(code) else ""
    return f"{first}git restore --source={start[:12]} -- {paths} && {{ {red}; git restore -- {paths}; }}"


def see_done(project: Project, plan: OpenPlan, kept_stubs: tuple[str, ...]) -> dict[str, Any]:
    """The facts of a `done` receipt."""
    plan.approved()
    head, config = project.repo.commit("HEAD"), read_config(project.committed)
    with clean_tree(project.repo, head, project.policy.acceptance_file, config, error=Refusal):
        change = _work(project, plan)[1]
    stubs = [
        (path, f"{path}:{number}: {line}")
        for path in change.deltas
        if (sides := change.sides(path))[1] is not None
        for number, line in added_stubs(path, sides[0], sides[1])
    ]
    if refused := [(path, stub) for path, stub in stubs if path not in kept_stubs]:
        keep = f"{plan.command('done')} --keep-stub {shell_word(refused[0][0])}"
        way_out = f"finish the code and commit it; if it is meant to stay so, the receipt can say that: {keep}"
        raise Refusal(f"the task added a stub:{listed([stub for _, stub in refused])}", way_out)
    facts: dict[str, Any] = {"plan": plan.path, "title": plan.plan.title, "keptStubs": [stub for _, stub in stubs]}
    if plan.plan.test is None:
        return facts
    red = plan.red(project)
    if red is None:
        raise Refusal("the plan's test was never seen failing", plan.command("red"))
    if edited := [path for path, then in red.facts["tests"].items() if _test_hash(project, path) != then]:
        way_out = f"restore it, or see the new test fail: {plan.command('red')}"
        raise Refusal(f"the test has changed since it was seen failing:{listed(edited)}", way_out)
    run = _run_test(project, plan.plan.test)
    if not run.passed:
        raise Refusal(
            f"the plan's test does not pass ({run.outcome})", f"fix the code, commit, then {plan.command('done')}"
        )
    return facts | {"red": red.path, "run": run.facts()}
