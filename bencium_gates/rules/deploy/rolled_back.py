"""After a rollback the environment is on hold, since the next merge would carry the bad code out again."""

from collections.abc import Iterator

from bencium_gates.core.finding import Finding
from bencium_gates.receipts.deploy import Deploy
from bencium_gates.receipts.resume import Resume
from bencium_gates.receipts.rollback import Rollback
from bencium_gates.receipts.verify import Verify
from bencium_gates.rules.deploy import deploy_rule
from bencium_gates.rules.deploy.destination import Destination


def _check(to: Destination) -> Iterator[Finding]:
    for rollback in holds(to):
        headline = f"{to.environment.name} was rolled back, and no person has said that this content is fit to go out"
        fix = to.resume("fix the fault and verify; then, or if the content was not to blame")
        yield Finding(RULE, headline, rollback.path, rollback.facts["reason"], help=(fix,))


def holds(to: Destination) -> list[Rollback]:
    last = to.standing.rollback
    if last is None or not last.is_before_ledger:
        return [last] if last and not resume_for(to, last) else []
    same = next(to.standing.acts(Rollback, digest=to.candidate.digest), last)
    found = {rollback.path: rollback for rollback in (last, same)}.values()
    return [rollback for rollback in found if not _is_reopened(to, rollback) and not resume_for(to, rollback)]


def resume_for(to: Destination, rollback: Rollback) -> Resume | None:
    """Once something has gone out under it, only what its content lacked is still kept out."""
    standing = to.standing
    for resume in standing.resumes_of(rollback):
        unspoken = (standing.undone_by(standing.ledger.read(Rollback, path)) for path in resume.facts["without"])
        is_covered = standing.has_gone_out(resume) or to.contains(resume)
        if is_covered and not any(to.brings_back(release, resume) for release in unspoken):
            return resume
    return None


def _is_reopened(to: Destination, rollback: Rollback) -> bool:
    """Before the ledger, a person's verify did what `resume` does, and other content that went out ended the matter."""
    tree, digest = to.candidate.tree, to.candidate.digest
    if digest != rollback.digest and any(one.took_effect for one in to.standing.after(rollback.path, Deploy)):
        return True
    attended = (one for one in Verify.intact(tree, digest) if one.passed and not one.facts.get("unattended"))
    return any(one.time > rollback.time and to.candidate.trust.counts(one) for one in attended)


RULE = deploy_rule("deploy/rolled-back", _check)
