"""Every source change is listed by an approved, open plan."""

from collections.abc import Iterator

from bencium_gates.core.change import Change
from bencium_gates.core.finding import Finding, Occasion, Rule
from bencium_gates.core.fix import Fix, Help, ours
from bencium_gates.core.tree import LINK
from bencium_gates.formats.config import Config, read_config
from bencium_gates.formats.environments import commands_changed
from bencium_gates.formats.paths import CONFIG, is_source
from bencium_gates.formats.plans import open_plans, plan_slug
from bencium_gates.readers.paths.manifests import compiled_from, is_lock_file, may_pin_versions
from bencium_gates.receipts.approval import Approval
from bencium_gates.receipts.done import Done
from bencium_gates.rules import plan_phase
from bencium_gates.rules.approvals import approval_of, covering, digest_of_plan
from bencium_gates.rules.hearing import Hearing
from bencium_gates.rules.triggers import adds_a_dependency

_HEADLINE = "source changed that no approved, open plan lists"
_DEPLOYS = "an environment is added, or a deploy or rollback command changes"
_PLANS_OFFERED = 3


def _check(hearing: Hearing) -> Iterator[Finding]:
    # One approval clears both rules, so a path is named once.
    is_named = hearing.is_planning and plan_phase.RULE.id not in hearing.policy.disable
    for path in unlisted(hearing):
        if is_named and is_source(path, hearing.policy):
            continue
        yield Finding(
            RULE, _HEADLINE, path, _DEPLOYS * (path == CONFIG), help=hearing.once(_help), edited_in=hearing.change
        )


def unlisted(hearing: Hearing) -> list[str]:
    paths = needing_a_plan(hearing)
    approvals = covering(hearing)
    while paths and (approval := next(approvals, None)):
        paths = [path for path in paths if not approval.lists(path)]
    return [path for path in paths if not _is_mechanical(hearing.change, path) or adds_a_dependency(hearing, path)]


def needing_a_plan(hearing: Hearing) -> list[str]:
    paths = hearing.change.deltas
    return [
        path for path in paths if is_source(path, hearing.policy) or (path == CONFIG and _changes_a_deploy(hearing))
    ]


def approvals_of(hearing: Hearing) -> list[Approval]:
    """Those that the change brings, and those of the open plans that it works under."""
    paths = needing_a_plan(hearing)
    relied_on = (one for one in covering(hearing) if any(map(one.lists, paths))) if paths else ()
    return list(
        {one.path: one for one in (*filter(hearing.trust.counts, Approval.added(hearing.change)), *relied_on)}.values()
    )


def _changes_a_deploy(hearing: Hearing) -> bool:
    """Those commands run with the deploy secrets."""
    change = hearing.change
    now = change.tolerate(lambda: read_config(change.new)) or Config()
    return commands_changed(hearing.config.environments, now.environments)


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
