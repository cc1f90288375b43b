"""What is waiting for a record: in the work tree, and in commits that the audit still refuses."""

from __future__ import annotations

from bencium_gates.gates import decision
from bencium_gates.gates.plan import is_done
from bencium_gates.gates.triggers import Trigger, triggers
from bencium_gates.harness.paths import is_source
from bencium_gates.harness.patterns import Rules, verdict
from bencium_gates.harness.receipts import intact, receipt_paths
from bencium_gates.judge import scope
from bencium_gates.judge.audit import Audit
from bencium_gates.model import Change, Finding, GateError, Policy
from bencium_gates.output.terminal import tell
from bencium_gates.repo import worktree
from bencium_gates.workflow.project import Project

_APPROVALS_SEARCHED = 50


def _refused(project: Project, rule: str, with_history: bool) -> list[Finding]:
    if project.head is None or not project.policy.exists:
        return []
    audit = Audit(project.repo)
    try:
        scope.automatic(audit, with_history)
    except GateError as error:
        tell(f"note: earlier commits were not looked at: {error}")
    return [finding for finding in audit.findings if finding.rule == rule and not finding.waived]


def _unnamed(change: Change, policy: Policy) -> list[str]:
    found = triggers(change, policy)
    missing = {finding.key[1:] for finding in decision.findings(change, policy, found, [])}
    return [trigger.bullet for trigger in found if (trigger.path, trigger.subject) in missing]


def undecided(project: Project) -> list[str]:
    """Bullets for ## Affects. Staged triggers if there are any, else all that `git commit -a` could meet."""
    repo, head, policy = project.repo, project.head, project.policy
    bullets = _unnamed(repo.staged(head), policy) or _unnamed(worktree.working_change(repo, head), policy)
    # With nothing else to explain, this branch may be the one that mends a protected default branch.
    own = _refused(project, "decision/missing", with_history=False)
    for finding in own if own or bullets else _refused(project, "decision/missing", with_history=True):
        bullets.append(Trigger("", finding.detail.rpartition(" ")[2], finding.path, finding.subject).bullet)
    return list(dict.fromkeys(bullets))


def already_changed(project: Project, rules: Rules, plan_path: str) -> list[str]:
    """The files of a plan that changed before it was approved, and that no earlier approval of it allowed."""
    recent = intact(project.disk, receipt_paths(project.disk, "approval")[:_APPROVALS_SEARCHED])
    earlier = [r for r in recent if r.facts["plan"] == plan_path and not is_done(project.disk, r.digest)]
    allowed = [approval.file_rules for approval in earlier if project.trust.counts(approval)]
    edited = (path for path in worktree.uncommitted() if not any(verdict(some, path) for some in allowed))
    paths = {*edited, *(finding.path for finding in _refused(project, "plan/unapproved", with_history=True))}
    return sorted(path for path in paths if verdict(rules, path) and is_source(path, project.policy))
