"""`bencium-gates waive`."""

from textwrap import indent

import click

from bencium_gates.actions.proof.old_tests import waiting_for_a_yes
from bencium_gates.actions.work import pending
from bencium_gates.actions.work.consent import consent
from bencium_gates.actions.work.project import Project
from bencium_gates.actions.work.recording import Recorder
from bencium_gates.cli.options import by_option, key_option, outside_signers, words
from bencium_gates.cli.outcome import Outcome, verb
from bencium_gates.cli.terminal import tell
from bencium_gates.core.errors import GateError, Refusal
from bencium_gates.core.finding import Finding
from bencium_gates.core.fix import Fix, ours, then
from bencium_gates.core.text import count, joined, listed
from bencium_gates.engine import scope
from bencium_gates.engine.audit import Audit
from bencium_gates.engine.containment import content_changes
from bencium_gates.receipts.waiver import Waiver


@verb
@click.argument("reason", callback=words)
@click.option("--for", "revisions", metavar="REV|A...B", help="Waive the findings of commits already made.")
@click.option("--deploy", is_flag=True, help="Emergency: let HEAD's content past --allow-override for 24 hours.")
@by_option
@key_option
def command(reason: str, revisions: str | None, deploy: bool, by: str | None, key: str | None) -> Outcome:
    """Record that a person accepts the findings of the staged change.

    A waiver lifts the findings that it lists, and no others. Commit it together with the change.
    With no such findings, it takes what `verify` or `replay` last refused for this content.
    """
    if deploy and revisions:
        raise GateError("--deploy and --for cannot be combined")
    project = Project()
    audit = Audit(project.repo, outside_signers(None) if revisions else None)
    if revisions:
        scope.named(audit, revisions)
    if deploy:
        _require_committed(project)
        tell(
            "For 24 hours this content can be deployed with no audit and no verify. Every verdict will say OVERRIDDEN."
        )
        facts, subject, digest = Waiver.facts_for([], "deploy", reason), "content", project.digest
        text, step = "override recorded", then(("git", "commit"), ours("deploy", "--allow-override"))
    else:
        found = _waivable(project, audit.findings if revisions else pending.staged_findings(project))
        tell(f"This waives:{listed([f'{finding.rule.id}: {finding.fact}' for finding in found], most=None)}")
        tell(indent(joined(*(finding.excerpt for finding in found)), "    | "))
        facts = Waiver.facts_for(found, "past" if revisions else "staged", reason)
        subject, digest = "findings", Waiver.subject(facts)
        text, step = f"waived {count(len(facts['findings']), 'finding')}", ("git", "commit")
    word = consent(project.policy, Waiver.kind, "Record this waiver?", by, {**facts, "digest": digest})
    receipt = Recorder(project, key, word, audit.trusts_of_a_waiver()).permit(Waiver, subject, digest, facts)
    project.stage()
    return Outcome(f"{text}: {receipt.path}", {"receipt": receipt.path, **facts, **word}, next=Fix("", step))


def _require_committed(project: Project) -> None:
    staged = content_changes(project.repo.staged(project.repo.commit("HEAD")), project.policy.acceptance_file)
    if staged:
        fix = Fix("commit it first; if a hook refuses", then(ours("waive", "<why>"), ("git", "commit")))
        raise Refusal(f"an override is for HEAD's content, and would not cover what is staged:{listed(staged)}", fix)


def _waivable(project: Project, findings: list[Finding]) -> list[Finding]:
    refused = [finding for finding in findings if finding.needs_a_yes] or waiting_for_a_yes(project)
    if found := [finding for finding in refused if not finding.rule.is_local]:
        return found
    if refused:
        raise Refusal(f"no waiver lifts {refused[0].rule.id}", *refused[0].help)
    raise Refusal("there is nothing to waive", Fix("stage the change first", ("git", "add", "<files>")))
