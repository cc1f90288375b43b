"""What is waiting for a record: in the work tree, and in commits that the audit still refuses."""

from bencium_gates.actions.work.planning import OpenPlan
from bencium_gates.actions.work.project import Project
from bencium_gates.cli.terminal import tell
from bencium_gates.core.change import Change
from bencium_gates.core.errors import GateError
from bencium_gates.core.finding import Finding, Rule
from bencium_gates.engine import scope
from bencium_gates.engine.audit import Audit
from bencium_gates.engine.index import Index
from bencium_gates.formats.paths import CONFIG, is_source
from bencium_gates.formats.patterns import compile_patterns, matches
from bencium_gates.git import worktree
from bencium_gates.receipts.approval import Approval
from bencium_gates.receipts.done import Done
from bencium_gates.rules import decision_missing, plan_unapproved
from bencium_gates.rules.hearing import Hearing
from bencium_gates.rules.triggers import Trigger

_APPROVALS_SEARCHED = 50


def staged_findings(project: Project) -> list[Finding]:
    index = Index(project.repo, project.head, project.repo.staged(project.head))
    project.policy = index.trust.policy  # the last valid one, if this change repairs a broken one
    return index.judge_content() + index.judge_message("")


def _audited(project: Project, with_history: bool) -> list[Finding]:
    if project.head is None or not project.policy.exists:
        return []
    audit = Audit(project.repo)
    try:
        scope.automatic(audit, with_history)
    except GateError as error:
        tell(f"note: earlier commits were not looked at: {error}")
    return audit.findings


def _refused(project: Project, rule: Rule, with_history: bool) -> list[Finding]:
    return [finding for finding in _audited(project, with_history) if finding.rule == rule and finding.stands]


def refused_on_branch(project: Project) -> list[Finding]:
    """What nobody has asked a yes for yet."""
    return [finding for finding in _audited(project, with_history=False) if finding.blocks and not finding.request]


def undecided(project: Project) -> list[str]:
    """Bullets for ## Affects. Staged triggers if there are any, else all that `git commit -a` could meet."""
    repo, rule = project.repo, decision_missing.RULE
    found = list(rule.check(Hearing(repo.staged(project.head), project.trust)))
    if not found:
        change = worktree.change_to_disk(repo, project.committed, worktree.changed_since(repo, project.head))
        found += rule.check(Hearing(change, project.trust))
    found += _refused(project, rule, with_history=False)
    # With nothing else to explain, this branch may be the one that mends a protected default branch.
    found = found or _refused(project, rule, with_history=True)
    return list(dict.fromkeys(finding.cause.bullet for finding in found if isinstance(finding.cause, Trigger)))


def already_changed(project: Project, plan: OpenPlan) -> list[tuple[Change, str]]:
    """The edits of a plan's files that came before its approval, and that no earlier approval of it allowed."""
    earlier, patterns = _earlier_approvals(project, plan.path), compile_patterns(plan.plan.files)

    def is_planned(path: str) -> bool:
        return bool(matches(patterns, path)) and (path == CONFIG or is_source(path, project.policy))

    paths = [path for path in worktree.uncommitted() if not any(approval.lists(path) for approval in earlier)]
    uncommitted = worktree.change_to_disk(project.repo, project.committed, filter(is_planned, paths))
    refused = _refused(project, plan_unapproved.RULE, with_history=True)
    committed = [(f.edited_in, f.path) for f in refused if f.edited_in and is_planned(f.path)]
    return [*committed, *((uncommitted, path) for path in uncommitted.deltas)]


def _earlier_approvals(project: Project, plan_path: str) -> list[Approval]:
    disk = project.disk
    recent = Approval.intact_at(disk, Approval.paths(disk)[:_APPROVALS_SEARCHED])
    unspent = (one for one in recent if one.facts["plan"] == plan_path and not Done.closes(disk, one.digest))
    return list(filter(project.trust.counts, unspent))
