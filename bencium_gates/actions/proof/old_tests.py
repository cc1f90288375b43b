"""What `verify` and `replay` learn from the old tests, and a person's yes to it."""

import os
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property, partial
from typing import cast

import click

from bencium_gates import rules
from bencium_gates.actions.proof.checking import run_checks
from bencium_gates.actions.proof.old_side import OldSide
from bencium_gates.actions.proof.replaying import Replay
from bencium_gates.actions.proof.results import CheckResult
from bencium_gates.actions.proof.runner import Runner
from bencium_gates.actions.work.clean import Watch
from bencium_gates.actions.work.consent import AT_A_TERMINAL
from bencium_gates.actions.work.planning import open_plan_here
from bencium_gates.actions.work.project import Project
from bencium_gates.actions.work.recording import Recorder
from bencium_gates.cli.findings import as_text
from bencium_gates.cli.options import words
from bencium_gates.cli.terminal import at_terminal, tell
from bencium_gates.core.finding import Finding, Occasion, refuses
from bencium_gates.core.text import joined
from bencium_gates.engine.excuses import Grounds, excused, judge
from bencium_gates.formats.acceptance import read_rows
from bencium_gates.formats.config import Check
from bencium_gates.formats.paths import PLANS, RECEIPTS
from bencium_gates.git import worktree
from bencium_gates.receipts.approval import Approval
from bencium_gates.receipts.request import Request
from bencium_gates.receipts.verify import ReplayFacts
from bencium_gates.receipts.waiver import Waiver
from bencium_gates.rules import old_tests_fail
from bencium_gates.rules.requested import OF_A_REPLAY_BY_ID

_WAITING = "refused-by-replay"


class OldTests:
    def __init__(self, project: Project, bases: Sequence[str], grounds: Grounds) -> None:
        """`grounds` are for what has been seen to fail, so they spare no test its run."""
        self._project, self._bases, self._grounds = project, bases, grounds
        self.findings: list[Finding] = []
        self.problems: list[str] = []
        self._tests: Counter[str] = Counter()
        self._replayed: dict[str, None] = {}
        self._read()

    def _read(self) -> None:
        self._replays = [Replay(self._project, base) for base in self._bases]

    @cached_property
    def _checks(self) -> list[Check]:
        """A project with no check has its tests in its rows."""
        project, config = self._project, self._project.config
        rows = () if config.checks else read_rows(project.committed, project.policy.acceptance_file)
        of_rows = [Check(cmd, cmd, config.timeout) for row in rows if not row.deployed for cmd in row.verify]
        return [check for check in config.checks or dict.fromkeys(of_rows) if check.is_replayed]

    def _due(self) -> list[tuple[Replay, Check]]:
        """Of baselines with the same test side, only the newest is replayed. No plan that ended before it counts."""
        distinct = {
            repr([(path, replay.side.change.deltas[path]) for path in replay.side.changed]): replay
            for replay in self._replays
        }
        return [(replay, check) for replay in distinct.values() for check in self._checks if replay.suspects(check)]

    def _changed_after_red(self) -> list[Finding]:
        return [found for replay in self._replays[:1] for found in judge(replay.hearing, rules.OF_A_TASK, {})]

    @property
    def are_due(self) -> bool:
        return bool(self._due()) or refuses(self._changed_after_red())

    def run(self, runner: Runner, watch: Watch, known: Sequence[CheckResult] = ()) -> None:
        """`known` is how checks have fared with the present tests. Others are run only if that matters."""
        results = {result.check: result for result in known}

        def present(check: Check) -> CheckResult:
            if check not in results:
                [results[check]] = run_checks(runner, [check], [], check.timeout).checks
            return results[check]

        found, self._tests = self._changed_after_red(), Counter()
        due = self._due()
        for replay, check in [] if due and watch.disturbances() else due:  # only committed files may be swapped
            findings, old = replay.run(check, runner, watch, partial(present, check))
            self._tests.update(case.status for case in old.cases)
            self._replayed |= dict.fromkeys(replay.suspects(check))
            if refuses(findings) and present(check).reason:
                self.problems.append(f"check {check.name} fails with the present tests too: {present(check).reason}")
            else:
                found += self._shown(findings, replay.side)
        found = excused(found, self._grounds)
        found.sort(key=lambda finding: finding.blocks)  # what one baseline excuses, another may still refuse
        self.findings = list({(f.key, f.detail): f.advised(Occasion()) for f in found}.values())
        self._remember()

    def _shown(self, findings: list[Finding], side: OldSide) -> list[Finding]:
        """Each file's diff goes with its last finding."""
        standing = [finding for finding in findings if finding.stands]
        help, last = old_tests_fail.way_out(standing, open_plan_here(self._project)), {f.path: f for f in standing}
        diffs = {finding: side.diff(path) for path, finding in list(last.items())[:10]}
        return [f._replace(help=help, excerpt=joined(f.excerpt, diffs.get(f))) for f in findings]

    def _remember(self) -> None:
        """For `waive` and `request`, which run no test."""
        waiting = (finding for finding in self.findings if finding.needs_a_yes)
        refused = [(f.rule.id, f.headline, f.path, f.detail, f.subject, f.tests, f.excerpt) for f in waiting]
        self._project.repo.cache.put(_key(self._project), (self._project.digest, refused))

    def ask(self, recorder: Recorder, runner: Runner) -> bool:
        """At a terminal, have a person say whether the change is meant. True if they record that it is."""
        refused, reason = [finding for finding in self.findings if finding.needs_a_yes], ""
        if not refused or not at_terminal():
            return False
        tell(as_text(finding._replace(help=()) for finding in refused))
        with suppress(click.Abort), runner.interruptible():
            if click.confirm("Is this change of behaviour intended?", err=True):
                reason = click.prompt("  Why?", value_proc=partial(words, None, None), err=True) or ""
        if reason:
            facts = Waiver.facts_for(refused, "past", reason)
            recorder._replace(word=AT_A_TERMINAL).permit(Waiver, "findings", Waiver.subject(facts), facts)
            self._read()
        return bool(reason)

    @property
    def accepted(self) -> dict[str, str]:
        """The changed files that were not replayed, and what excused each."""
        pairs = ((replay, check) for replay in self._replays for check in self._checks)
        found = (finding for replay, check in pairs for finding in replay.accepted(check))
        return {
            finding.path: finding.excuse.name
            for finding in found
            if finding.excuse and finding.path not in self._replayed
        }

    def uncommitted_grounds(self) -> list[str]:
        """The plans and receipts that a verdict may rest on, and that are not committed yet."""
        is_excused = self.accepted or any(finding.excuse for finding in self.findings)
        folders = (f"{RECEIPTS}/{kind.kind}" for kind in (Approval, Waiver, Request))
        return worktree.uncommitted(PLANS, *folders) if is_excused else []

    def facts(self) -> ReplayFacts | None:
        """None if the test side is as it was."""
        waiting = [f"{f.rule.id}: {f.fact}" for f in self.findings if f.needs_a_yes and not f.blocks]
        if not (self._replayed or self.accepted or waiting):
            return None
        bases = [replay.side.base for replay in self._replays if replay.side.changed]
        facts = {"from": bases, "files": list(self._replayed), "tests": dict(self._tests), "accepted": self.accepted}
        return cast(ReplayFacts, facts | ({"requested": waiting} if waiting else {}))


def waiting_for_a_yes(project: Project) -> list[Finding]:
    """What the last replay of this content refused."""
    digest, refused = project.repo.cache.get(_key(project)) or (None, [])
    if not refused or digest != project.digest:
        return []
    return [
        Finding(OF_A_REPLAY_BY_ID[rule], *fields)._replace(tests=tests, excerpt=excerpt)
        for rule, *fields, tests, excerpt in refused
    ]


def _key(project: Project) -> str:
    return f"{_WAITING}-{os.path.basename(project.repo.git_dir)}"
