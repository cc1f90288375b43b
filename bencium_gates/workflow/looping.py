"""Runs an agent until the starting commit's checks pass. The checks decide, never the agent's exit code."""

from __future__ import annotations

import json
import re
import shlex
from collections.abc import Sequence
from dataclasses import dataclass, field
from tempfile import NamedTemporaryFile
from typing import Any

from bencium_gates.evidence.runner import Job, Runner
from bencium_gates.evidence.trial import Trial, run_trial
from bencium_gates.gates import integrity
from bencium_gates.harness.acceptance import every_row, runs_a_command
from bencium_gates.harness.config import Check, read_config
from bencium_gates.harness.paths import CONFIG
from bencium_gates.model import Finding, GateError
from bencium_gates.output.templates import render
from bencium_gates.output.terminal import count, tell
from bencium_gates.readers.languages import may_hold_tests
from bencium_gates.repo import files, worktree
from bencium_gates.repo.disk import Snapshot
from bencium_gates.workflow import planning
from bencium_gates.workflow.project import Project
from bencium_gates.workflow.verifying import open_runner

LEDGER = ".harness/loop/ledger.json"
_ROUNDS_KEPT = 20
_FAILURE_COUNT = re.compile(
    r"(\d{1,6}) (?:failed|failing|errors?)\b|\b(?:fail |[Ff]ailures[=:] ?|[Ee]rrors[=:] ?)(\d{1,6})"
)


@dataclass
class Ending:
    reason: str  # passed, cap, stall or integrity
    rounds: list[dict[str, Any]]
    failing: list[str]
    findings: list[Finding] = field(default_factory=list)


class Loop:
    def __init__(self, project: Project, agent: Sequence[str], timeout: float) -> None:
        self._project, self._agent, self._timeout = project, shlex.join(agent), timeout
        self._start = project.repo.commit("HEAD")
        self._changed_at_start = self._changed()
        self._unfinished = [
            path for path in self._changed_at_start if may_hold_tests(path) or path == project.policy.acceptance_file
        ]
        self._at_start = Snapshot(project.committed, self._unfinished)
        self._config = config = read_config(project.committed)
        rows = every_row(project.committed, project.policy.acceptance_file)
        self._rows = [row for row in rows if not row.deployed and (row.verify or row.tests)]
        path = planning.current_path(project)
        self._plan = planning.load(project, path) if path else None
        test = self._plan and self._plan.approval and self._plan.plan.test
        self._checks = [
            *config.checks,
            *([Check({"name": "the plan's test", "cmd": test}, config.timeout)] if test else []),
        ]
        if not runs_a_command(self._checks, self._rows):
            raise GateError(
                "has no check, so nothing could end the loop", "add one to verify.cmd, and commit it", CONFIG
            )

    def run(self, cap: int, patience: int) -> Ending:
        rounds: list[dict[str, Any]] = []
        best, stalled = None, 0
        with open_runner(self._config) as runner:
            while True:
                changed = self._changed() if rounds else self._changed_at_start
                findings, trial = self._weakenings(changed), self._trial(runner)
                failing, score = [name for name, _ in trial.failures()], _score(trial)
                stalled = stalled + 1 if best is not None and score >= best else 0
                best = min(best or score, score)
                if rounds:
                    rounds[-1] |= {"changed": changed[:20], "failing": failing}
                    self._keep(rounds)
                stops = {
                    "integrity": findings,
                    "passed": not failing,
                    "stall": stalled >= patience,
                    "cap": len(rounds) >= cap,
                }
                if reason := next((name for name, applies in stops.items() if applies), None):
                    return Ending(reason, rounds, failing, findings)
                tell(f"round {len(rounds) + 1} of at most {cap}: {count(len(failing), 'check')} failing")
                rounds.append(self._round(runner, trial, rounds))

    def _trial(self, runner: Runner) -> Trial:
        trial = run_trial(runner, self._checks, self._rows, self._config.timeout)
        if runner.interrupted:
            raise KeyboardInterrupt
        return trial

    def _changed(self) -> list[str]:
        with worktree.compared_with(self._project.repo, self._start) as comparison:
            return comparison.modified() + comparison.untracked()

    def _weakenings(self, changed: list[str]) -> list[Finding]:
        """Committed or not, and whatever waiver the agent wrote for itself. A red test is often not committed yet."""
        policy = self._project.policy
        begun = sorted({*changed, *self._unfinished})
        changes = (
            worktree.change_to_disk(self._project.committed, changed),
            worktree.change_to_disk(self._at_start, begun),
        )
        found = {finding.key: finding for change in changes for finding in integrity.findings(change, policy)}
        return [finding for finding in found.values() if finding.rule not in policy.disable]

    def _round(self, runner: Runner, trial: Trial, rounds: list[dict[str, Any]]) -> dict[str, Any]:
        runs = [check.run for check in trial.checks] + [run for row in trial.rows for run in row.runs]
        failed = {run.cmd: run for run in runs if not run.passed}.values()
        plan = self._plan and self._plan.path
        prompt = render("templates/loop-prompt.md", failures=trial.failures(), runs=failed, rounds=rounds, plan=plan)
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


def _score(trial: Trial) -> tuple[int, int]:
    """Failing checks, then failing tests: going from nine red tests to two is progress within one check."""
    tests = 0
    for check in trial.checks:
        counted = (int(first or second) for first, second in _FAILURE_COUNT.findall(check.run.tail))
        tests += sum(case.status == "failed" for case in check.cases) if check.cases else sum(counted)
    return len(trial.failures()), tests
