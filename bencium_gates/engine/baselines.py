"""Which earlier commits have the tests "as they were"."""

from collections.abc import Iterator
from itertools import islice

from bencium_gates.engine import scope
from bencium_gates.engine.pulls import Pulls
from bencium_gates.formats.digest import content_digest
from bencium_gates.formats.paths import POLICY, RECEIPTS
from bencium_gates.git import history
from bencium_gates.git.repository import Repository
from bencium_gates.hosts import current_run
from bencium_gates.readers.languages.files import may_hold_tests
from bencium_gates.readers.test_side import is_test_side
from bencium_gates.receipts.approval import Approval
from bencium_gates.receipts.done import Done
from bencium_gates.receipts.trust import Trust
from bencium_gates.receipts.verify import Verify

_FINISHED_TASKS = 3
_VERIFIES_TRIED = 10  # each costs a digest of the whole tree


def of_pull_request(repo: Repository, target: str, head: str) -> str:
    """GitHub checks out a merge whose first parent is the target as it is now, which its event may lag behind."""
    [commit], request = history.recent(head, 1), current_run().pull_request
    if request and commit.parents[1:] == [repo.find(request[1])]:
        target = commit.parents[0]
    return history.fork_point(target, head)


def baselines(repo: Repository, head: str, trust: Trust) -> list[str]:
    """Oldest first. Mostly there is one, or the test side differs from only one.

    On a branch the last verified commit is one too, or switching to a new branch would launder what the default one
    has not proved. So is the end of a task that was seen red, as its new tests are in no earlier commit; and of one
    that let tests change, as its leave ends there.
    """
    if (run := current_run()).pull_request:
        return [of_pull_request(repo, scope.target_of_run(repo, run), head)]
    target = scope.target_of(repo, scope.checked_out_branch(), head)
    fork = history.merge_base(target, head) if target else None
    proved = _last_proved(repo, fork or head, trust)
    found = [commit for commit in (proved and _past_reviewed(repo, proved, fork or head, trust), fork) if commit]
    return list(dict.fromkeys([*found, *_ends_of_tasks(repo, found[0], head)])) if found else []


def _last_proved(repo: Repository, tip: str, trust: Trust) -> str | None:
    """The newest commit up to `tip` whose content passed a verify, else the adoption."""
    for commit, receipt in islice(_passing_verifies(repo, tip, trust), _VERIFIES_TRIED):
        if found := _verified_by(receipt, commit, repo, trust):
            return found
    if history.is_shallow():
        history.complete(repo, "--first-parent", tip)
    return next(reversed(history.touching(tip, POLICY, "--first-parent")), None)


def _past_reviewed(repo: Repository, proved: str, tip: str, trust: Trust) -> str:
    """What a reviewed pull request did to the tests is not asked about again, up to a step that nobody reviewed."""
    pulls = Pulls(repo, {})
    if not pulls.has_any or not trust.policy.heeds_reviews:
        return proved
    for step in history.steps(history.commits(f"{proved}..{tip}"), tip):
        pull = pulls.of(step.commit.id, trust)
        if pull and pull["reviews"]:
            proved = step.commit.id
        elif any(
            is_test_side(path) or may_hold_tests(path)
            for path in repo.change(step.commit.parent, step.commit.id).deltas
        ):
            break
    return proved


def _passing_verifies(repo: Repository, tip: str, trust: Trust) -> Iterator[tuple[str, Verify]]:
    """Newest first, each with the commit that added it."""
    for commit in history.touching(tip, f"{RECEIPTS}/{Verify.kind}", "--first-parent"):
        added = Verify.added(repo.change(repo.find(f"{commit}^"), commit))
        yield from ((commit, one) for one in added if one.passed and not one.requested and trust.counts(one))


def _verified_by(receipt: Verify, adding: str, repo: Repository, trust: Trust) -> str | None:
    named = repo.find(receipt.commit)
    for commit in (adding, *([named] if named and history.merge_base(named, adding) == named else [])):
        if content_digest(repo.tree(commit), trust.policy.acceptance_file) == receipt.digest:
            return commit
    return None


def _ends_of_tasks(repo: Repository, since: str, head: str) -> Iterator[str]:
    ends = history.touching(f"{since}..{head}", f"{RECEIPTS}/{Done.kind}", "--first-parent", f"-{_FINISHED_TASKS}")
    for commit in reversed(ends):
        if any(map(_settles_tests, Done.added(repo.change(repo.find(f"{commit}^"), commit)))):
            yield commit


def _settles_tests(done: Done) -> bool:
    return "red" in done.facts or any(approval.changing_tests for approval in Approval.intact(done.tree, done.digest))
