"""Replay: the tests as they were, run on the code as it is."""

import os
import re
import shlex
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from bencium_gates.actions.proof.checking import run_checks
from bencium_gates.actions.proof.old_results import OldResults
from bencium_gates.actions.proof.old_side import OldSide
from bencium_gates.actions.proof.results import CheckResult
from bencium_gates.actions.proof.runner import Runner
from bencium_gates.actions.work.clean import Watch
from bencium_gates.actions.work.interrupted import edited_stand_ins
from bencium_gates.actions.work.project import Project
from bencium_gates.cli.terminal import tell
from bencium_gates.core.change import Change
from bencium_gates.core.finding import Finding
from bencium_gates.core.text import listed
from bencium_gates.engine.excuses import REVERT, Grounds, common_grounds, excused
from bencium_gates.engine.past import Past
from bencium_gates.formats.config import Check
from bencium_gates.formats.junit import report_files
from bencium_gates.formats.paths import HARNESS, is_bookkeeping
from bencium_gates.git import files, history, swap, worktree
from bencium_gates.readers.languages import language_of
from bencium_gates.rules import old_tests_fail
from bencium_gates.rules.hearing import Hearing
from bencium_gates.rules.old_tests_fail import OldFailure

_RUNNERS_OF = {
    "python": r"\b(?:pytest|python[\d.]*)\b",
    "javascript": r"\b(?:node|np[mx]|pnpm|yarn|bunx?|jest|vitest|mocha)\b",
}


class Replay:
    """Of one baseline."""

    def __init__(self, project: Project, base: str) -> None:
        repo, head = project.repo, project.repo.commit("HEAD")
        self._project, self.side = project, OldSide(repo, base, head)
        # A yes counts as soon as it is on the disk; `verify` commits it together with its receipt.
        paths = {*self.side.change.deltas, *worktree.uncommitted(HARNESS)}
        change = worktree.change_to_disk(repo, self.side.change.old, filter(is_bookkeeping, paths))
        deltas = {path: sides for path, sides in self.side.change.deltas.items() if not is_bookkeeping(path)}
        messages = (
            [commit.message for commit in history.commits(f"{base}..{head}").values()] if self.side.changed else []
        )
        self.hearing = Hearing(Change(change.old, change.new, deltas | change.deltas, messages), project.trust)
        self._grounds: Grounds = {
            **common_grounds(self.hearing),
            REVERT: partial(Past(repo, base).exempt, self.hearing),
        }

    def judged(self, failures: Sequence[OldFailure]) -> list[Finding]:
        return excused(list(old_tests_fail.RULE.check(failures)), self._grounds)

    def accepted(self, check: Check) -> list[Finding]:
        """The files that need no replay, as they would be excused if they failed. They stay as they are.

        A report tells tests apart. Without one, naming each test that was edited is as good as naming its file.
        """
        side = self.side
        failures = [
            OldFailure(path, side.content(path), () if check.junit else side.edited_tests(path))
            for path in side.changed
        ]
        return [finding for finding in self.judged(failures) if not finding.stands]

    def suspects(self, check: Check) -> list[str]:
        kept = {finding.path for finding in self.accepted(check)}
        return [path for path in self.side.changed if path not in kept]

    def run(
        self, check: Check, runner: Runner, watch: Watch, present: Callable[[], CheckResult]
    ) -> tuple[list[Finding], CheckResult]:
        """`present` is how the check fares with the tests as they are."""
        suspects = self.suspects(check)
        for command in _commands(check, suspects, self.side):
            old = self._run_old(
                check._replace(cmd=command, name=f"{check.name}, with the old tests"), suspects, runner, watch
            )
            results = OldResults(self.side, suspects, old)
            findings = self.judged([*results.failures(), *(results.unchecked(present()) if results.gaps else ())])
            if not any(finding.stands for finding in findings) or _is_conclusive(old, present()):
                break
        return findings, old

    def _run_old(self, check: Check, suspects: list[str], runner: Runner, watch: Watch) -> CheckResult:
        kept, before = set(self.side.changed) - set(suspects), set(watch.untracked(()))
        stand_ins = self.side.stand_ins(kept)
        with _reports_kept(check), swap.swapped(self._project.repo, stand_ins), runner.also(_environment(suspects)):
            [result] = run_checks(runner, [check], [], check.timeout).checks
        edited = swap.unresolved()
        if left := sorted(set(watch.untracked(())) - before - set(edited)):
            tell(f"note: these appeared while the old tests ran, and are now in {swap.set_aside(left)}:{listed(left)}")
        if edited:
            raise edited_stand_ins(edited)
        runner.stop_if_interrupted()
        return result


def _commands(check: Check, suspects: list[str], side: OldSide) -> Iterator[str]:
    """Only the changed test files first, if that is all that changed; then the whole check."""
    if check.replay and all(_can_run_alone(path, check.replay, side) for path in suspects):
        paths = (f"./{path}" if path.startswith("-") else path for path in suspects)
        yield check.replay.replace("{files}", shlex.join(paths))
    yield check.cmd


def _can_run_alone(path: str, command: str, side: OldSide) -> bool:
    languages = [language for language, words in _RUNNERS_OF.items() if re.search(words, command)]
    return side.stands_alone(path) and (not languages or language_of(path) in languages)


def _is_conclusive(old: CheckResult, present: CheckResult) -> bool:
    """A run of some files may fail for being partial, or for tests that the whole check leaves out."""
    passing = {case.name for case in present.cases if case.status == "passed"}
    failing = {case.name for case in old.cases if case.status == "failed"}
    return bool(present.reason) or (bool(failing) and failing <= passing)


def _environment(suspects: list[str]) -> dict[str, str]:
    # One file that does not load must not keep the others from running.
    env = {"PYTEST_ADDOPTS": f"{os.environ.get('PYTEST_ADDOPTS', '')} --continue-on-collection-errors --maxfail=0"}
    if any(language_of(path) == "javascript" or path.endswith(".snap") for path in suspects):
        env["CI"] = "1"  # or Jest and Vitest write a missing snapshot, and pass
    return env


@contextmanager
def _reports_kept(check: Check) -> Iterator[None]:
    """Whoever reads the check's report afterwards wants the present tests, not the old ones."""
    saved = {path: Path(path).read_bytes() for path in report_files(check.junit)} if check.junit else {}
    try:
        yield
    finally:
        for path in report_files(check.junit) if check.junit else ():
            os.unlink(path)
        for path, data in saved.items():
            files.write(path, data)
