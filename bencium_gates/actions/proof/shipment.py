"""One deploy, from its first entry in the ledger to its last."""

from collections.abc import Sequence
from contextlib import suppress

from bencium_gates.actions.proof import verifying
from bencium_gates.actions.proof.releasing import act, after_command, time_limit
from bencium_gates.actions.proof.runner import Runner
from bencium_gates.actions.proof.verdicts import outcome_of
from bencium_gates.actions.work.entries import Entries
from bencium_gates.actions.work.keeper import Unreachable
from bencium_gates.cli.outcome import Outcome
from bencium_gates.cli.terminal import tell
from bencium_gates.core.errors import BadFile, GateError
from bencium_gates.engine import lock
from bencium_gates.engine.release import Release
from bencium_gates.formats.attestations import Attestations
from bencium_gates.formats.environments import PRODUCTION, Environment
from bencium_gates.receipts.deploy import OVERRIDDEN, UNGATED, ActFacts, Deploy
from bencium_gates.receipts.smoke import Smoke
from bencium_gates.receipts.standing import Standing


class Shipment:
    def __init__(
        self, entries: Entries, environment: Environment, release: Release, attestations: Attestations
    ) -> None:
        self._entries, self._attestations = entries, attestations
        self.project, self.keeper = entries.recorder.project, entries.keeper
        self.environment, self.release = environment, release
        self.end: Deploy | None = None
        self.smoke: Outcome | None = None
        self.lacks_only_evidence = False
        self._facts: dict[str, object] = {}

    def start(self) -> bool:
        """Take the lock. False if the ledger has moved since the gate was judged."""
        self._facts = self._what_goes_out(shut_by=())
        begun = {"result": "STARTED", "stage": "started", "limit": time_limit(self.environment)}
        try:
            start = self._entries.claim(Deploy, self.release.digest, self._facts | begun)
        except Unreachable:
            if not self.release.override:
                raise
            self.keeper.is_offline = True
            return self.start()
        if start:
            self._facts["start"] = start.path
            lock.seconds_left(self.project.repo.cache, start)  # this clone has watched it from the first
        return start is not None

    def run(self, runner: Runner, command: str) -> None:
        self._finish(runner, act("deploy", command, self.environment, runner))

    def record(self, runner: Runner, shut_by: Sequence[str]) -> None:
        self._facts = self._what_goes_out(shut_by) | {"recorded": True}
        self._finish(runner, after_command(self.environment, runner))

    def send(self) -> bool:
        return self.keeper.try_sync("the end of this deploy is queued here; the next ledger command pushes it")

    def _what_goes_out(self, shut_by: Sequence[str]) -> dict[str, object]:
        release, environment = self.release, self.environment
        gate = UNGATED if shut_by else OVERRIDDEN if release.override else release.level()
        resume = None if shut_by else release.resume
        optional = {
            "override" if release.override else "verify": release.basis and release.basis.path,
            "resume": resume and resume.path,
            "head": release.commit,
            "ungated": list(shut_by),
            "target": environment.target,
            "url": environment.url,
        }
        facts = {"gate": gate, **release.lineage.facts(), **{name: value for name, value in optional.items() if value}}
        return facts | ({"offlineOver": self._last_online()} if self.keeper.is_offline else {})

    def _last_online(self) -> str:
        with suppress(BadFile):
            if known := Standing(self.keeper.read(), self.environment.name, self.release.trust).last_online:
                return known.id
        return ""

    def _finish(self, runner: Runner, acted: ActFacts) -> None:
        self.project.repo.objects.reopen()
        try:
            if acted["result"] == "PASSED":
                self._smoke(runner, acted)
            elif self.environment.name == PRODUCTION:
                verifying.untick_deployed(self.project)
        except (GateError, OSError) as error:  # it has shipped, so its end must be written all the same
            tell(f"error: {error}")
        self.end = self._entries.witness(Deploy, self.release.digest, {**self._facts, **acted})

    def _smoke(self, runner: Runner, acted: ActFacts) -> None:
        """`acted` says that it failed here until that is known to be untrue."""
        acted["result"], acted["stage"] = "FAILED", "smoke"
        results = verifying.smoke(self.project, runner, self._attestations)
        if results is None:
            tell("  skipped: smoke (there is no [deployed] row)")
            acted["result"], acted["stage"] = "PASSED", "complete"
            return
        acted["interrupted"] = runner.interrupted
        self.project.repo.objects.reopen()
        receipt = verifying.conclude_smoke(self._entries, results)
        acted["result"], acted["stage"] = results.result, "complete" if receipt.passed else "smoke"
        self._facts["smoke"] = receipt.path
        self.lacks_only_evidence = bool(results.unproved) and not results.failures() and not runner.interrupted
        self.smoke = outcome_of(self.project, Smoke, results, receipt, self.environment.name)
