"""plan/unapproved: every source change is listed by an approved, open plan."""

from __future__ import annotations

from bencium_gates.harness.paths import is_source
from bencium_gates.harness.patterns import verdict
from bencium_gates.harness.plans import open_plans, plan_slug, read_plan_digest
from bencium_gates.harness.receipts import Receipt, added_receipts, intact, receipt_paths
from bencium_gates.harness.text import shell_word
from bencium_gates.model import Change, Finding, Later, Policy, Tree
from bencium_gates.readers import paths as manifests

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from bencium_gates.harness.receipts import Counts


def findings(change: Change, policy: Policy, counts: Counts) -> list[Finding]:
    paths = unlisted(change, policy, counts) if policy.plan_required else []
    way_out = _way_out(change, counts) if paths else ""
    headline = "source changed that no approved, open plan lists"
    return [Finding("plan/unapproved", headline, path, help=way_out, cured=_cure(change.new, path)) for path in paths]


def unlisted(change: Change, policy: Policy, counts: Counts) -> list[str]:
    paths = [path for path in change.deltas if is_source(path, policy)]
    for approval in _covering(change, counts) if paths else ():
        paths = [path for path in paths if not verdict(approval.file_rules, path)]
        if not paths:
            break
    return [path for path in paths if not _is_mechanical(change, path)]


def approval_of(tree: Tree, digest: str | None, counts: Counts, change: Change | None = None) -> Receipt | None:
    paths = receipt_paths(tree, "approval", digest) if digest else []
    return next((found for found in intact(tree, paths, change) if found.digest == digest and counts(found)), None)


def is_done(tree: Tree, digest: str) -> bool:
    """By name alone: even a damaged or unsigned `done` closes its plan."""
    return bool(receipt_paths(tree, "done", digest))


def _digest(change: Change, path: str) -> str | None:
    return change.tolerate(lambda: read_plan_digest(change.result, path))


def _live_digests(change: Change, counts: Counts) -> Iterator[str | None]:
    """The plans that are open, and those that this very change finishes."""
    for path in open_plans(change.result):
        yield _digest(change, path)
    for done in added_receipts(change, "done"):
        if counts(done) and _digest(change, done.facts["archived"]) == done.digest:
            yield done.digest


def _covering(change: Change, counts: Counts) -> Iterator[Receipt]:
    plans = set()
    for digest in _live_digests(change, counts):
        approval = approval_of(change.result, digest, counts, change)
        if approval and not is_done(change.onto, approval.digest):
            plans.add(approval.facts["plan"])
            yield approval
    # A branch can hold work done under an earlier approved wording of a plan that is still approved.
    for earlier in added_receipts(change, "approval"):
        if earlier.facts["plan"] in plans and counts(earlier) and not is_done(change.onto, earlier.digest):
            yield earlier


def _is_mechanical(change: Change, path: str) -> bool:
    """What update bots do. They pass on content, so nobody is trusted by name."""
    if manifests.is_lock_file(path) or any(map(change.old.entry, manifests.compiled_from(path))):
        return True
    old, new = change.deltas[path]
    if not (old and new and old[0] == new[0] and manifests.may_pin_versions(path)):
        return False
    from bencium_gates.readers.manifests.versions import is_version_only

    before, after = change.sides(path)
    return before is not None and after is not None and is_version_only(path, before, after)


def _way_out(change: Change, counts: Counts) -> str:
    lines = []
    for path in open_plans(change.result)[:3]:
        digest, approve = _digest(change, path), f"bencium-gates approve {shell_word(plan_slug(path))}"
        if digest and is_done(change.onto, digest):
            continue
        if approval_of(change.result, digest, counts):
            lines.append(f"list them under ## Files in {path}, and ask for approval again: {approve}")
        else:
            lines.append(f"{path} has no approval that counts for its present text; ask for one: {approve}")
    otherwise = "or, if that is someone else's work, plan yours" if lines else "plan this work"
    return "\n".join([*lines, f'{otherwise}: bencium-gates next "<title>"'])


def _cure(then: Tree, path: str) -> Callable[[Later], bool]:
    def approved_afterwards(later: Later) -> bool:
        return any(
            not then.entry(found.path) and later.counts(found) for found in _confessions(later.tree).get(path, ())
        )

    return approved_afterwards


def _confessions(tree: Tree) -> dict[str, list[Receipt]]:
    """Approvals, by the paths that they record as already changed."""

    def index() -> dict[str, list[Receipt]]:
        by_path: dict[str, list[Receipt]] = {}
        for approval in intact(tree, receipt_paths(tree, "approval")):
            for path in approval.facts["alreadyChanged"]:
                by_path.setdefault(path, []).append(approval)
        return by_path

    return tree.derived("confessions", index)
