"""`bencium-gates audit`."""

from __future__ import annotations

import click

from bencium_gates.commands.common import Outcome, outside_signers, signers_option, verb
from bencium_gates.commands.verdicts import verdict
from bencium_gates.judge import scope
from bencium_gates.judge.audit import Audit
from bencium_gates.output.terminal import count
from bencium_gates.repo.repository import Repository


@verb
@click.argument("revisions", required=False, metavar="[A...B | A..B]")
@signers_option
def command(revisions: str | None, allowed_signers: str | None) -> Outcome:
    """Judge commits that are already made, as the hooks would have.

    \b
    A...B  a branch as one change, under A's policy
    A..B   each step of B's first-parent line
    alone  a pull request or a branch against its target, or the default branch since the gates were adopted
    """
    audit = Audit(Repository(), outside_signers(allowed_signers))
    scope.named(audit, revisions) if revisions else scope.automatic(audit)
    return audit_outcome(audit)


def audit_outcome(audit: Audit) -> Outcome:
    standing = [finding for finding in audit.findings if not finding.waived]
    errors, waived = sum(finding.blocks for finding in standing), len(audit.findings) - len(standing)
    numbers = f"{count(errors, 'error')}, {count(len(standing) - errors, 'warning')}, {waived} waived"
    span = f"{count(audit.commits, 'commit')} ({', '.join(audit.ranges)})"
    line = f"audit {'refused' if errors else 'passed'}: {span}; {numbers}"
    return verdict(line, audit.findings, audit.notes, commits=audit.commits, ranges=audit.ranges)
