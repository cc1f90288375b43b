"""`deploy` and `rollback`: a command, then health, and a true receipt whatever happens."""

from __future__ import annotations

from typing import Any

from bencium_gates.evidence.health import check_health
from bencium_gates.evidence.runner import Job, Runner
from bencium_gates.evidence.trial import Trial, with_url
from bencium_gates.harness.attestations import Attestations
from bencium_gates.harness.config import Config, read_config
from bencium_gates.harness.digest import content_digest
from bencium_gates.harness.receipts import FAILED, PASSED, Receipt, receipts
from bencium_gates.judge.release import Release
from bencium_gates.model import BadFile, GateError
from bencium_gates.output.terminal import tell
from bencium_gates.workflow import verifying
from bencium_gates.workflow.ledger import newest
from bencium_gates.workflow.project import Project
from bencium_gates.workflow.recording import record


def _act(label: str, command: str, config: Config, runner: Runner) -> dict[str, Any]:
    """The facts of a command and its health check. `stage` is where it stopped."""
    run = runner.run(Job(with_url(command, runner.env.get("DEPLOY_URL")), config.deploy_timeout, label, acts=True))
    facts: dict[str, Any] = {"run": run.facts() | {"cmd": command}, "stage": "complete" if run.passed else "command"}
    if run.passed and config.health:
        facts["health"] = check_health(config.health, config, runner, tell)
        facts["stage"] = "complete" if facts["health"]["passed"] else "health"
    elif run.passed:
        tell("  skipped: health (deploy.health is not set)")
    return facts | {"result": PASSED if facts["stage"] == "complete" else FAILED, "interrupted": runner.interrupted}


def deploy(
    project: Project, release: Release, command: str, config: Config, attestations: Attestations, key: str | None
) -> tuple[Receipt, Trial | None]:
    basis = (
        {"override": release.override.path}
        if release.override
        else {"verify": release.receipt and release.receipt.path}
    )
    where = {name: value for name, value in (("target", config.target), ("url", config.url)) if value}
    with verifying.open_runner(config) as runner:
        facts, trial = _act("deploy", command, config, runner) | basis | where, None
        facts["gate"] = "OVERRIDDEN" if release.override else release.level()
        try:
            if facts["result"] != PASSED:
                verifying.untick_deployed(project)
            elif trial := verifying.smoke(project, config, runner, attestations):
                facts |= {"result": FAILED, "stage": "smoke", "interrupted": runner.interrupted}
                facts["smoke"] = verifying.conclude(project, "smoke", release.digest, trial, trial.facts(), key).path
                facts |= {"result": trial.result, "stage": "complete" if trial.result == PASSED else "smoke"}
            else:
                tell("  skipped: smoke (there is no [deployed] row)")
        except GateError as error:  # it has shipped, so the receipt must be written all the same
            tell(f"error: {error}")
            facts |= {"result": FAILED, "stage": "smoke" if facts["stage"] == "complete" else facts["stage"]}
        return record(project, "deploy", "content", release.digest, facts, key, must_count=False), trial


def rollback(project: Project, command: str, config: Config, reason: str, key: str | None) -> Receipt:
    last = newest(project, "deploy")
    digest = last.digest if last else content_digest(project.committed, project.policy.acceptance_file)
    named = f"the deploy of {last.time[:19]}Z" if last else "HEAD, as no deploy is on record here"
    tell(f"rolling back {named} (content {digest[:16]})")
    with verifying.open_runner(config) as runner:
        facts = _act("rollback", command, config, runner) | {"reason": reason} | ({"deploy": last.path} if last else {})
        _withhold_uncommitted(facts, project)
        receipt = record(project, "rollback", "content", digest, facts, key, must_count=False)
        try:
            verifying.untick_deployed(project)
        except GateError as error:
            tell(f"warning: the [deployed] rows are still ticked: {error}")
        return receipt


def _withhold_uncommitted(facts: dict[str, Any], project: Project) -> None:
    """A command typed into the config during an incident may hold a secret, and a receipt is for ever."""
    try:
        committed = read_config(project.committed)
    except BadFile:
        committed = Config()
    for part, key, known in (("run", "cmd", committed.rollback), ("health", "check", committed.health)):
        if part in facts and facts[part][key] != known:
            facts[part][key] = "(not committed)"


def uncommitted_objections(project: Project, release: Release) -> list[str]:
    """The gate reads only what is committed, but a failure that is lying on the disk is known all the same."""
    basis = release.override or release.receipt
    kinds = ("rollback",) if release.override else ("rollback", "verify")
    found = (receipt for kind in kinds for receipt in receipts(project.disk, kind, release.digest))
    newer = (
        receipt
        for receipt in found
        if basis and receipt.time > basis.time and not project.committed.entry(receipt.path)
    )
    return [receipt.path for receipt in newer if receipt.kind == "rollback" or not receipt.passed]
