"""The policy may only get plainly stricter, and the signers never change unnoticed."""

from collections.abc import Iterator, Sequence

from bencium_gates.core.change import Change
from bencium_gates.core.finding import Finding
from bencium_gates.core.policy import Policy
from bencium_gates.core.tree import Tree
from bencium_gates.formats.decisions import record_number
from bencium_gates.formats.paths import POLICY, SIGNERS
from bencium_gates.formats.text import sha256
from bencium_gates.rules.hearing import Hearing
from bencium_gates.rules.integrity import integrity_rule
from bencium_gates.rules.policy import read_policy


def _check(hearing: Hearing) -> Iterator[Finding]:
    change = hearing.change
    for fact in _loosenings(change, hearing.policy) if POLICY in change.deltas else ():
        headline = "the policy changes in a way that is not plainly stricter"
        yield Finding(RULE, headline, POLICY, fact, fact, ("keep the policy as it was",))
    if SIGNERS in change.deltas:
        old, new = (data and data.replace(b"\r\n", b"\n") for data in change.sides(SIGNERS))
        if old != new or new is None:
            subject = "deleted" if new is None else sha256(new)
            yield Finding(RULE, "the trusted keys change", SIGNERS, "", subject, ("keep them as they were",))


def _loosenings(change: Change, in_force: Policy) -> list[str]:
    before = change.tolerate(lambda: read_policy(change.old))
    new = change.tolerate(lambda: read_policy(change.new))
    if new is None or not new.exists:
        return ["it cannot be read" if new is None else "it is deleted"]
    old = before if before and before.exists else in_force
    return [*_looser_values(old, new), *_moved_files(old, new, change.old), *_looser_lists(old, new)]


def _looser_values(old: Policy, new: Policy) -> list[str]:
    facts = {
        "plan.required is now false": old.plan_required > new.plan_required,
        "acceptance.require_receipt is now false": old.require_receipt > new.require_receipt,
        "reviews now count": not old.heeds_reviews and new._replace(signed=old.signed).heeds_reviews,
        f"plan.small is now {new.small}": new.small > old.small,
        f"plan.free is now {list(new.free)}": not _matches_no_more(new.free, old.free),
        f"decisions.paths is now {list(new.decision_paths)}": not _matches_no_more(
            old.decision_paths, new.decision_paths
        ),
        f"audit.since is now {new.since}": new.since not in (None, old.since),
    }
    return [fact for fact, is_looser in facts.items() if is_looser]


def _looser_lists(old: Policy, new: Policy) -> Iterator[str]:
    yield from (f"relayed gains {kind}" for kind in new.relayed if kind not in old.relayed)
    yield from (f"signed loses {kind}" for kind in old.signed if kind not in new.signed)
    yield from (f"disable gains {rule}" for rule in new.disable if rule not in old.disable)


def _moved_files(old: Policy, new: Policy, tree: Tree) -> Iterator[str]:
    """A first policy may point at where the project already keeps its records and its checklist."""
    for folder in sorted(set(old.decision_dirs) - set(new.decision_dirs)):
        if old.exists or tree.names(folder):
            yield f"decisions.dirs loses {folder}"
    for folder in sorted(set(new.decision_dirs) - set(old.decision_dirs)):
        if old.exists or not any(map(record_number, tree.names(folder))):
            yield f"decisions.dirs gains {folder}"
    if old.acceptance_file != new.acceptance_file and (old.exists or tree.has(old.acceptance_file)):
        yield f"acceptance.file is now {new.acceptance_file}"


def _matches_no_more(narrow: Sequence[str], wide: Sequence[str]) -> bool:
    """True if `narrow` is `wide` less some patterns and plus some `!` ones. Order matters only beside a `!`."""
    kept = [pattern for pattern in narrow if pattern in wide or not pattern.startswith("!")]
    if not any(pattern.startswith("!") for pattern in wide):
        return set(kept) <= set(wide)
    return kept == [pattern for pattern in wide if pattern in narrow or pattern.startswith("!")]


RULE = integrity_rule("integrity/policy-changed", _check)._replace(guards_policy=True, can_be_disabled=False)
