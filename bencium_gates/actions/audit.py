"""`bencium-gates audit`."""

from collections import Counter

import click

from bencium_gates.actions.work.interrupted import open_repository
from bencium_gates.cli.options import key_option, outside_signers, signers_option
from bencium_gates.cli.outcome import Outcome, verb, verdict
from bencium_gates.core.errors import GateError
from bencium_gates.core.text import count
from bencium_gates.engine import scope
from bencium_gates.engine.audit import Audit
from bencium_gates.hosts.token import token


@verb
@click.argument("revisions", required=False, metavar="[A...B | A..B]")
@click.option("--summary", is_flag=True, help="Print Markdown for a reviewer. In a pull request, comment with it too.")
@click.option("--record", is_flag=True, help="In CI, on the default branch: write merged pull requests to the ledger.")
@signers_option
@key_option
def command(
    revisions: str | None, summary: bool, record: bool, allowed_signers: str | None, key: str | None
) -> Outcome:
    """Judge commits that are already made, as the hooks would have.

    \b
    A...B  a branch as one change, under A's policy
    A..B   each step of B's first-parent line
    alone  a pull request or a branch against its target, or the default branch since the gates were adopted
    """
    repo, signers = open_repository(), outside_signers(allowed_signers)
    if record and revisions:
        raise GateError("--record takes no range")
    if record or (token() and not revisions):
        from bencium_gates.actions.work.reviews import audit_with_reviews  # which only CI needs

        audit = audit_with_reviews(repo, signers, record, key)
    elif revisions:
        scope.named(audit := Audit(repo, signers), revisions)
    else:
        scope.automatic(audit := Audit(repo, signers))
    if not summary:
        return audit_outcome(audit)
    from bencium_gates.actions.trail.summary import summary_of  # which loads the templates

    return audit_outcome(audit, summary_of(audit, _line(audit)))


def _line(audit: Audit) -> str:
    labels = Counter(finding.label for finding in audit.findings)
    numbers = f"{count(labels['error'], 'error')}, {count(labels['warning'], 'warning')}, {labels['waived']} waived"
    span = f"{count(audit.commits, 'commit')} ({', '.join(audit.ranges)})"
    return f"audit {'passed' if audit.passed else 'refused'}: {span}; {numbers}"


def audit_outcome(audit: Audit, page: str | None = None) -> Outcome:
    return verdict(_line(audit), audit.findings, audit.notes, page, commits=audit.commits, ranges=audit.ranges)
