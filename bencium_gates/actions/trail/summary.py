"""What a reviewer needs to know of a change, as Markdown."""

from typing import Any

from bencium_gates.actions.work import planning
from bencium_gates.cli.terminal import tell
from bencium_gates.core.change import Change
from bencium_gates.core.finding import Finding
from bencium_gates.engine.audit import Audit
from bencium_gates.engine.forges import current_forge
from bencium_gates.formats.templates import render
from bencium_gates.hosts import current_run
from bencium_gates.hosts.forge import NoAnswer
from bencium_gates.readers.test_side import is_test_side
from bencium_gates.receipts.approval import Approval
from bencium_gates.receipts.request import Request
from bencium_gates.receipts.waiver import Waiver
from bencium_gates.rules.hearing import Hearing
from bencium_gates.rules.plan_unapproved import approvals_of
from bencium_gates.rules.records import written

_MOST_LISTED = 50


def summary_of(audit: Audit, line: str) -> str:
    """In a pull request it is also our comment, where the token allows that."""
    parts = _parts(audit)
    page = render("templates/summary.md", line=line, notes=list(audit.notes)[:_MOST_LISTED], **parts)
    forge, run = current_forge(), current_run()
    if forge and run.number and not run.is_queued:
        try:
            forge.comment(
                run.number, page, is_news=any(parts[name] for name in ("waiting", "plans", "decisions", "tests"))
            )
        except NoAnswer as error:
            tell(f"note: the summary is not posted as a comment: {error}")
    return page


def _parts(audit: Audit) -> dict[str, Any]:
    """Of a branch. A line of history has only its findings and its open plans."""
    heard, head, pull = audit.heard, audit.repo.head(), audit.pull_request
    tip, trust = (heard[-1].change.result, heard[-1].trust) if heard else (audit.repo.tree(head), audit.trust_at(head))
    return {
        "waiting": sorted(_labelled(audit, "error"), key=lambda finding: not finding.request),
        "warnings": _labelled(audit, "warning"),
        "waived": _labelled(audit, "waived"),
        "reviews": pull["reviews"] if pull else [],
        "heeds_reviews": trust.policy.heeds_reviews and pull is not None,
        "open_plans": planning.still_open(tip, trust),
        **(_records(heard[-1]) if heard else {name: [] for name in ("plans", "waivers", "decisions", "tests")}),
        "range": audit.ranges[-1] if heard else "<commit>",
        "most": _MOST_LISTED,
    }


def _labelled(audit: Audit, label: str) -> list[Finding]:
    return [finding for finding in audit.findings if finding.label == label]


def _records(hearing: Hearing) -> dict[str, Any]:
    approvals = approvals_of(hearing)
    return {
        "plans": approvals,
        "waivers": list(filter(hearing.trust.counts, Waiver.added(hearing.change))),
        "decisions": [one.now for one in hearing.once(written).values()],
        "tests": _changing_tests(hearing.change, approvals),
    }


def _changing_tests(change: Change, approvals: list[Approval]) -> list[dict[str, str]]:
    """What the plans announce, and then the old test files that are edited with no reason given."""
    plans: list[Request | Approval] = [*Request.added(change), *approvals]
    listed = {entry["test"]: entry for one in plans for entry in one.facts.get("testsThatChange", ())}
    explained = {test.partition("::")[0] for test in listed}
    edited = (path for path in change.altered if is_test_side(path) and path not in explained)
    return [*listed.values(), *({"test": path, "why": ""} for path in edited)]
