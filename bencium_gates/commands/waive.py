"""`bencium-gates waive`."""

from __future__ import annotations

import click

from bencium_gates.commands.common import Outcome, by_option, key_option, verb, words
from bencium_gates.gates import waivers
from bencium_gates.harness.digest import content_digest
from bencium_gates.harness.receipts import canonical
from bencium_gates.harness.text import sha256
from bencium_gates.judge import scope
from bencium_gates.judge.audit import Audit
from bencium_gates.judge.staged import Staged
from bencium_gates.model import Finding, GateError, Refusal
from bencium_gates.output.terminal import count, listed, tell
from bencium_gates.workflow.consent import consent
from bencium_gates.workflow.project import Project
from bencium_gates.workflow.recording import record


@verb
@click.argument("reason", callback=words)
@click.option("--for", "revisions", metavar="REV|A...B", help="Waive the findings of commits already made.")
@click.option("--deploy", is_flag=True, help="Emergency: let HEAD's content past --allow-override for 24 hours.")
@by_option
@key_option
def command(reason: str, revisions: str | None, deploy: bool, by: str | None, key: str | None) -> Outcome:
    """Record that a person accepts the findings of the staged change.

    A waiver lifts the findings that it lists, and no others. Commit it together with the change.
    """
    if deploy and revisions:
        raise GateError("--deploy and --for cannot be combined")
    project, staged = Project(), None
    if deploy:
        project.repo.commit("HEAD")
        listing, digest = [], content_digest(project.committed, project.policy.acceptance_file)
        tell(
            "For 24 hours this content can be deployed with no audit and no verify. Every verdict will say OVERRIDDEN."
        )
    else:
        staged = None if revisions else Staged(project.repo)
        found = _waivable(
            _of_commits(project, revisions or "") if staged is None else staged.pre_commit() + staged.commit_msg("")
        )
        listing = waivers.listing(found)
        digest = sha256(canonical(listing))
        tell(f"This waives:{listed([f'{finding.rule}: {finding.fact}' for finding in found], most=len(found))}")
    if staged:
        project.policy = staged.trust.policy  # the last valid one, if this change repairs a broken one
    facts = {"scope": "deploy" if deploy else "past" if revisions else "staged", "reason": reason, "findings": listing}
    facts |= consent(project.policy, "waiver", "Record this waiver?", by)
    receipt = record(project, "waiver", "content" if deploy else "findings", digest, facts, key, must_count=True)
    project.stage()
    text = f"{'override recorded' if deploy else 'waived ' + count(len(listing), 'finding')}: {receipt.path}"
    advice = "git commit" + " && bencium-gates deploy --allow-override" * deploy
    return Outcome(text, {"receipt": receipt.path, **facts}, next=advice)


def _of_commits(project: Project, revisions: str) -> list[Finding]:
    audit = Audit(project.repo)
    scope.named(audit, revisions)
    return audit.findings


def _waivable(findings: list[Finding]) -> list[Finding]:
    standing = [finding for finding in findings if finding.blocks]
    if found := [finding for finding in standing if finding.rule != waivers.UNWAIVABLE]:
        return found
    if standing:
        raise Refusal(f"no waiver lifts {waivers.UNWAIVABLE}", standing[0].help)
    raise Refusal("there is nothing to waive", "stage the change first: git add <files>")
