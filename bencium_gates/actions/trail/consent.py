"""Who said yes to a change, and whether that was someone other than its author."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice, takewhile
from typing import NamedTuple

from bencium_gates.actions.trail.history import Kept, Moment, Trail
from bencium_gates.actions.trail.stretches import Data, Stretches
from bencium_gates.core.finding import Finding
from bencium_gates.core.text import joined
from bencium_gates.engine.containment import content_changes
from bencium_gates.engine.excuses import CURE, LATER_WAIVER
from bencium_gates.git.history import Commit
from bencium_gates.git.process import git
from bencium_gates.receipts.approval import Approval
from bencium_gates.receipts.pull_request import PullFacts
from bencium_gates.receipts.waiver import Waiver


class Yes(NamedTuple):
    by: str
    how: str
    paths: frozenset[str]  # of the change, that it was given to
    weight: str  # yes if it is someone else's, claimed if only a typed name says so, no if it is the author's
    is_whole: bool  # to all that happens in those paths, and not to one edit or finding


class Consent:
    def __init__(self, trail: Trail, stretches: Stretches) -> None:
        self._trail, self._stretches = trail, stretches
        self._late: dict[str, list[Kept[Approval]]] = {}  # by the paths that had already changed
        for kept in trail.of_kind(Approval):
            for path in kept.receipt.facts["alreadyChanged"]:
                self._late.setdefault(path, []).append(kept)
        self._excused: dict[str | None, list[Finding]] = {}
        for finding in (finding for finding in trail.findings if finding.excuse):
            self._excused.setdefault(finding.commit, []).append(finding)

    def to(self, span: range, deployed_at: str) -> Data:
        moments = self._trail.moments[span.start : span.stop]
        authors, waivers = self._authors(moments), self._waivers(span)
        paths = frozenset(path for moment in moments for path in moment.sources).union(*map(_paths_of, waivers))
        approvals = [one for at in span for one in (*self._trail.moments[at].approvals, *self._given_later(at))]
        given: list[Approval | Waiver] = [*approvals, *waivers]
        yeses = [*(self._of_receipt(one, paths, authors) for one in given), *self._reviews(moments, paths, deployed_at)]
        return {
            "author": ", ".join(dict.fromkeys(commit.author for commit in authors)),
            "said_yes": list(dict.fromkeys(f"{yes.by} ({yes.how})" for yes in yeses)),
            "independent": _independence(yeses, paths),
            "waivers": _reasons(waivers, moments),
        }

    def _authors(self, moments: Sequence[Moment]) -> list[Commit]:
        """Whoever merges a branch, or adds only a receipt to it, has not written it."""
        commits = [commit for moment in moments for commit in moment.step.brought_in]
        checklist, change = moments[-1].trust.policy.acceptance_file, self._trail.repo.change
        plain = (commit for commit in (commits if commits[1:] else ()) if len(commit.parents) == 1)
        return [commit for commit in plain if content_changes(change(commit.parent, commit.id), checklist)] or commits

    @cached_property
    def _addresses(self) -> dict[str, str]:
        lines = git("rev-list", "--no-commit-header", "--format=%H %ae", "HEAD", "--").split("\n")
        return dict(line.partition(" ")[::2] for line in lines)

    def _of_receipt(self, receipt: Approval | Waiver, paths: frozenset[str], authors: Sequence[Commit]) -> Yes:
        level = self._trail.kept(receipt).level
        signer = level.removeprefix("signed by ") if level.startswith("signed by ") else ""
        weight = self._weight(receipt, signer, authors)
        how = joined(receipt.how, signer and level, by=", ")
        return Yes(receipt.by, how, _covered(receipt, paths), weight, bool(receipt.facts.get("plan")))

    def _weight(self, receipt: Approval | Waiver, signer: str, authors: Sequence[Commit]) -> str:
        name, _, address = receipt.by.removesuffix(">").partition("<")
        known_as = {word.strip().casefold() for word in (name, address, signer) if word}
        theirs = {word.casefold() for one in authors for word in (one.author, self._addresses.get(one.id, ""))}
        # A name that was given with --by has no address, and is the word of whoever typed it.
        is_shown = signer or (address and not receipt.is_relayed)
        return "no" if known_as & theirs else "yes" if is_shown else "claimed"

    def _reviews(self, moments: Sequence[Moment], paths: frozenset[str], deployed_at: str) -> Iterator[Yes]:
        repo = self._trail.repo
        for moment in moments:
            for pull in _pulls_of(moment):
                own = (
                    paths
                    if moment.pull
                    else repo.change(repo.find(f"{pull['commits'][0]}^"), pull["commits"][-1]).deltas
                )
                for review in pull["reviews"]:
                    is_late = review["time"] > deployed_at
                    how, weight = ("reviewed after the deploy", "no") if is_late else ("reviewed", "yes")
                    yield Yes(review["by"], how, frozenset(own), weight, is_whole=True)

    def _findings(self, at: int) -> list[Finding]:
        return self._excused.get(self._trail.moments[at].step.commit.id, [])

    def _given_later(self, at: int) -> Iterator[Approval]:
        """The approvals that cured a step."""
        for finding in self._findings(at):
            later = (kept for kept in self._late.get(finding.path, ()) if (kept.position or 0) > at)
            yield from islice((kept.receipt for kept in later if kept.receipt.names(finding)), finding.excuse == CURE)

    def _waivers(self, span: range) -> list[Waiver]:
        """Those that its steps bring, those that follow it for its files, and those that lift its findings later."""
        found = [*self._stretches.added(Waiver, span), *self._just_after(span)]
        found += (kept for at in span for kept in self._waived_later(at))
        counted = (kept.receipt for kept in found if not kept.level.startswith("does not count"))
        return list({waiver.path: waiver for waiver in counted}.values())

    def _just_after(self, span: range) -> Iterator[Kept[Waiver]]:
        moments = self._trail.moments
        idle = list(takewhile(lambda at: not moments[at].changes_content, range(span.stop, len(moments))))
        sources = {path for at in span for path in moments[at].sources}
        following = self._stretches.added(Waiver, range(span.stop, span.stop + len(idle)))
        return (kept for kept in following if sources & _paths_of(kept.receipt))

    def _waived_later(self, at: int) -> Iterator[Kept[Waiver]]:
        lifted = [finding for finding in self._findings(at) if finding.excuse == LATER_WAIVER]
        later = (kept for kept in (self._trail.of_kind(Waiver) if lifted else ()) if (kept.position or 0) > at)
        return (kept for kept in later if any(map(kept.receipt.names, lifted)))


def _pulls_of(moment: Moment) -> list[PullFacts]:
    return [moment.pull] if moment.pull else moment.merged_pulls


def _paths_of(waiver: Waiver) -> set[str]:
    return {finding["path"] for finding in waiver.facts["findings"]}


def _covered(receipt: Approval | Waiver, paths: frozenset[str]) -> frozenset[str]:
    if isinstance(receipt, Waiver):
        return paths & _paths_of(receipt)
    return frozenset(path for path in paths if receipt.lists(path) or path in receipt.facts["alreadyChanged"])


def _reasons(waivers: Sequence[Waiver], moments: Sequence[Moment]) -> list[str]:
    reviews = (review for moment in moments for pull in _pulls_of(moment) for review in pull["reviews"])
    reasons = [f"{review['by']}: {review['waive']}" for review in reviews if "waive" in review]
    return list(dict.fromkeys([*(f"{one.by}: {one.facts['reason']}" for one in waivers), *reasons]))


def _independence(yeses: Sequence[Yes], paths: frozenset[str]) -> str:
    """That of the path which has the least. A yes to one edit does not make up for the author's own to another."""
    order = ["no", "claimed", "yes"]

    def of_path(path: str) -> str:
        given = [yes for yes in yeses if path in yes.paths]
        weakest = min((yes.weight for yes in given), key=order.index, default="no")
        return max([weakest, *(yes.weight for yes in given if yes.is_whole)], key=order.index)

    return min(map(of_path, paths), key=order.index, default="not needed")
