"""`bencium-gates audit`."""

from collections import Counter

import click

from bencium_gates.actions.work.interrupted import open_repository
from bencium_gates.cli.options import outside_signers, signers_option
from bencium_gates.cli.outcome import Outcome, verb, verdict
from bencium_gates.core.text import count
from bencium_gates.engine import scope
from bencium_gates.engine.audit import Audit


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
    audit = Audit(open_repository(), outside_signers(allowed_signers))
    if revisions:
        scope.named(audit, revisions)
    else:
        scope.automatic(audit)
    return audit_outcome(audit)


def audit_outcome(audit: Audit) -> Outcome:
    labels = Counter(finding.label for finding in audit.findings)
    numbers = f"{count(labels['error'], 'error')}, {count(labels['warning'], 'warning')}, {labels['waived']} waived"
    span = f"{count(audit.commits, 'commit')} ({', '.join(audit.ranges)})"
    line = f"audit {'passed' if audit.passed else 'refused'}: {span}; {numbers}"
    return verdict(line, audit.findings, audit.notes, commits=audit.commits, ranges=audit.ranges)
