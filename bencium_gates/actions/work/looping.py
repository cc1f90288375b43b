"""Runs an agent until the starting commit's checks pass. The checks decide, never the agent's exit code."""

import json
import re
import shlex
from collections.abc import Iterator, Sequence
from tempfile import NamedTemporaryFile
from typing import Any, NamedTuple

from bencium_gates import rules
from bencium_gates.actions.proof.checking import run_checks
from bencium_gates.actions.proof.results import Results
from bencium_gates.actions.proof.runner import Job, Runner, open_runner
from bencium_gates.actions.work import planning
from bencium_gates.actions.work.project import Project
from bencium_gates.cli.terminal import tell
from bencium_gates.core.errors import GateError
from bencium_gates.core.finding import Finding, Occasion
from bencium_gates.core.text import count
from bencium_gates.formats.acceptance import every_row, runs_a_command
from bencium_gates.formats.config import Check
from bencium_gates.formats.paths import CONFIG
from bencium_gates.formats.templates import render
from bencium_gates.git import files, worktree
from bencium_gates.git.disk import Snapshot
from bencium_gates.readers.languages import may_hold_tests
from bencium_gates.rules.hearing import Hearing

LEDGER = ".harness/loop/ledger.json"
_ROUNDS_KEPT = 20
_FAILURE_COUNT = re.compile(
    r"(\d{1,6}) (?:failed|failing|errors?)\b|\b(?:fail |[Ff]ailures[=:] ?|[Ee]rrors[=:] ?)(\d{1,6})"
)


class Ending(NamedTuple):
    reason: str  # passed, cap, stall or integrity
    rounds: list[dict[str, Any]]
    failing: list[str]
    findings: list[Finding]


class Loop:
    def __init__(self, project: Project, agent: Sequence[str], timeout: float) -> None:
        self._project, self._agent, self._timeout = project, shlex.join(agent), timeout
        self._start = project.repo.commit("HEAD")
        self._changed_at_start = self._changed()
        checklist, self._config = project.policy.acceptance_file, project.config
        self._unfinished = [path for path in self._changed_at_start if may_hold_tests(path) or path == checklist]
        self._at_start = Snapshot(project.committed, project.disk, self._unfinished)
        self._rows = [row for row in every_row(project.committed, checklist) if not row.deployed and row.is_run]
        self._plan = planning.current_path(project)
        self._checks = [*self._config.checks, *self._plan_test()]
        if not runs_a_command(self._checks, self._rows):
            way_out = "add one to verify.cmd, and commit it"
            raise GateError("has no check, so nothing could end the loop", way_out, path=CONFIG)

    def _plan_test(self) -> Iterator[Check]:
        plan = planning.load(self._project, self._plan) if self._plan else None
        if plan and plan.approval and plan.plan.test:
            yield Check("the plan's test", plan.plan.test, self._config.timeout)

    def run(self, cap: int, patience: int) -> Ending:
        rounds: list[dict[str, Any]] = []
        scores = []
        with open_runner(self._config) as runner:
            while True:
                changed = self._changed() if rounds else self._changed_at_start
                findings = self._weakenings(changed)
                results = run_checks(runner, self._checks, self._rows, self._config.timeout)
                runner.stop_if_interrupted()
                failing = [name for name, _ in results.failures()]
                scores.append(_score(results))
                if rounds:
                    rounds[-1] |= {"changed": changed[:20], "failing": failing}
                    self._keep(rounds)
                stops = {
                    "integrity": findings,
                    "passed": not failing,
                    "stall": len(rounds) - scores.index(min(scores)) >= patience,
                    "cap": len(rounds) >= cap,
                }
                if reason := next(filter(stops.get, stops), None):
                    return Ending(reason, rounds, failing, findings)
                tell(f"round {len(rounds) + 1} of at most {cap}: {count(len(failing), 'check')} failing")
                rounds.append(self._round(runner, results, rounds))

    def _changed(self) -> list[str]:
        with worktree.compared_with(self._project.repo, self._start) as comparison:
            return comparison.modified() + comparison.untracked()

    def _weakenings(self, changed: list[str]) -> list[Finding]:
        """Committed or not, and whatever waiver the agent wrote for itself. A red test is often not committed yet."""
        project, found = self._project, dict[object, Finding]()
        for start, paths in ((project.committed, changed), (self._at_start, sorted({*changed, *self._unfinished}))):
            hearing = Hearing(worktree.change_to_disk(project.repo, start, paths), project.trust)
            for rule in rules.concerned(hearing, rules.OF_THE_CONTENT):
                if rule.guards_bar and rule.id not in project.policy.disable:
                    found |= {finding.key: finding.advised(Occasion()) for finding in rule.check(hearing)}
        return list(found.values())

    def _round(self, runner: Runner, results: Results, rounds: list[dict[str, Any]]) -> dict[str, Any]:
        values = {"failures": results.failures(), "runs": results.failed_runs(), "rounds": rounds, "plan": self._plan}
        prompt = render("templates/loop-prompt.md", **values)
        with NamedTemporaryFile(suffix=".md") as file:
            file.write(data := prompt.encode(errors="replace"))
            file.flush()
            runner.env["BENCIUM_GATES_PROMPT"] = file.name
            run = runner.run(Job(self._agent, self._timeout, "agent", data, acts=True))
        if run.exit in (126, 127) and not rounds and not self._changed():
            raise GateError(f"the agent could not be started: {run.tail}")
        return {"round": len(rounds) + 1, "agent": run.outcome, "said": run.tail[-400:]}

    def _keep(self, rounds: list[dict[str, Any]]) -> None:
        files.write(".harness/loop/.gitignore", "*\n")
        files.write(LEDGER, json.dumps({"start": self._start, "rounds": rounds[-_ROUNDS_KEPT:]}, indent=2) + "\n")


def _score(results: Results) -> tuple[int, int]:
    """Failing checks, then failing tests: going from nine red tests to two is progress within one check."""
    tests = 0
    for check in results.checks:
        counted = (int(first or second) for first, second in _FAILURE_COUNT.findall(check.run.tail))
        tests += sum(case.status == "failed" for case in check.cases) if check.cases else sum(counted)
    return len(results.failures()), tests
