"""Every source change is listed by an approved, open plan."""

from collections.abc import Iterator

from bencium_gates.core.change import Change
from bencium_gates.core.finding import Finding, Occasion, Rule
from bencium_gates.core.fix import Fix, Help, ours
from bencium_gates.core.tree import LINK
from bencium_gates.formats.paths import is_source
from bencium_gates.formats.plans import open_plans, plan_slug
from bencium_gates.readers.paths.manifests import compiled_from, is_lock_file, may_pin_versions
from bencium_gates.receipts.done import Done
from bencium_gates.rules import plan_phase
from bencium_gates.rules.approvals import approval_of, covering, digest_of_plan
from bencium_gates.rules.hearing import Hearing

_HEADLINE = "source changed that no approved, open plan lists"
_PLANS_OFFERED = 3


def _check(hearing: Hearing) -> Iterator[Finding]:
    if hearing.is_planning and plan_phase.RULE.id not in hearing.policy.disable:
        return  # one approval clears both rules, so a path is named once
    for path in unlisted(hearing):
        yield Finding(RULE, _HEADLINE, path, help=hearing.once(_help), edited_in=hearing.change)


def unlisted(hearing: Hearing) -> list[str]:
    paths = [path for path in hearing.change.deltas if is_source(path, hearing.policy)]
    approvals = covering(hearing)
    while paths and (approval := next(approvals, None)):
        paths = [path for path in paths if not approval.lists(path)]
    return [path for path in paths if not _is_mechanical(hearing.change, path)]


def _is_mechanical(change: Change, path: str) -> bool:
    """What update bots do. They pass on content, so nobody is trusted by name."""
    if is_lock_file(path) or any(map(change.old.has, compiled_from(path))):
        return True
    old, new = change.deltas[path]
    if not (old and new and old[0] == new[0] != LINK and may_pin_versions(path)):
        return False
    from bencium_gates.readers.manifests.versions import is_version_only  # which most commits never need

    before, after = change.sides(path)
    return before is not None and after is not None and is_version_only(path, before, after)


def _help(hearing: Hearing) -> Help:
    change, fixes = hearing.change, []
    for path in open_plans(change.result)[:_PLANS_OFFERED]:
        digest, approve = digest_of_plan(change, path), ours("approve", plan_slug(path))
        if digest and Done.closes(change.onto, digest):
            continue
        if digest and approval_of(hearing, digest):
            fixes.append(Fix(f"list them under ## Files in {path}, and ask for approval again", approve))
        else:
            fixes.append(Fix(f"{path} has no approval that counts for its present text; ask for one", approve))
    otherwise = "or, if that is someone else's work, plan yours" if fixes else "plan this work"
    return (*fixes, Fix(otherwise, ours("next", "<title>")))


def _advise(finding: Finding, occasion: Occasion) -> Help:
    if occasion.is_committed:
        return (
            *finding.help,
            "an approval that comes afterwards records these files as already changed, and clears this",
        )
    return *finding.help, occasion.small_change


RULE = Rule("plan/unapproved", _check, _advise, approval_lifts=True)
