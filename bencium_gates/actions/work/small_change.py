"""`approve --staged`: one receipt for a change that is too small for a plan."""

from bencium_gates.actions.work.consent import consent, is_watched
from bencium_gates.actions.work.project import Project
from bencium_gates.actions.work.recording import Recorder
from bencium_gates.cli.outcome import Outcome
from bencium_gates.cli.terminal import tell
from bencium_gates.core.errors import Refusal
from bencium_gates.core.fix import Fix, ours
from bencium_gates.core.text import count
from bencium_gates.engine.index import Index
from bencium_gates.formats.json_file import canonical
from bencium_gates.formats.text import sha256
from bencium_gates.git import diffs
from bencium_gates.receipts.approval import Approval, ApprovalFacts
from bencium_gates.receipts.permission import edits_shown

_LONGEST_LINE = 500


def approve_staged(project: Project, title: str, by: str | None, key: str | None) -> Outcome:
    index = Index(project.repo, project.head, project.repo.staged(project.head))
    found = [finding for finding in index.judge_content() if finding.needs_a_yes and finding.rule.approval_lifts]
    if not found:
        raise Refusal("nothing that is staged needs an approval", Fix("stage it first", ("git", "add", "<files>")))
    paths, most = sorted({finding.path for finding in found}), index.trust.policy.small
    patch = diffs.staged_patch(paths) if len(paths) <= most else ""
    size = max(_changed_lines(patch), len(paths))
    if size > most:
        problem = (
            f"this changes more than the {count(most, 'line')} that the policy's `plan.small` allows without a plan"
        )
        raise Refusal(problem, Fix("plan it", ours("next", title)))
    edits = edits_shown(found)
    if is_watched():
        tell(patch)
    facts: ApprovalFacts = {"plan": "", "title": title, "files": [], "alreadyChanged": paths}
    facts |= {"edits": edits, "lines": size}
    word = consent(index.trust.policy, Approval.kind, "Approve this change?", by, facts)
    receipt = Recorder(project, key, word).permit(Approval, "staged change", sha256(canonical(edits)), facts)
    project.stage()
    step = Fix("", ("git", "commit", "-m", title))
    return Outcome(receipt.summary, {"receipt": receipt.path, **facts, **word, "by": receipt.by}, next=step)


def _changed_lines(patch: str) -> int:
    """A very long line counts as several, or a minified program would be a small change."""
    hunks = (file.partition("\n@@")[2] for file in patch.split("\ndiff --git "))
    lines = (line for hunk in hunks for line in hunk.split("\n") if line.startswith(("+", "-")))
    return sum(1 + len(line) // _LONGEST_LINE for line in lines)
