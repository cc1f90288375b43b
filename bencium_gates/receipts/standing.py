"""What the ledger says of one environment. It is read from the newest entry back, and only as far as need be."""

from collections.abc import Iterator
from functools import cached_property
from itertools import takewhile
from typing import Any, TypeVar

from bencium_gates.receipts.deploy import Deploy
from bencium_gates.receipts.ledger import Ledger, is_of
from bencium_gates.receipts.receipt import Receipt
from bencium_gates.receipts.resume import Resume
from bencium_gates.receipts.rollback import Rollback
from bencium_gates.receipts.smoke import Smoke
from bencium_gates.receipts.trust import Trust

R = TypeVar("R", bound=Receipt[Any])
A = TypeVar("A", bound=Deploy | Rollback)

_MOST_IN_DOUBT = 10


class Standing:
    def __init__(self, ledger: Ledger, environment: str, trust: Trust, paths: list[str] | None = None) -> None:
        """With `paths`, as it stood when those were all its entries."""
        self.ledger, self.environment, self._trust = ledger, environment, trust
        self.paths = ledger.entries(environment) if paths is None else paths

    def acts(self, *kinds: type[A], digest: str = "") -> Iterator[A]:
        """Newest first, by where each began. Each is its end, if it has one."""
        ends: dict[str, A] = {}
        for path in reversed(self.paths):
            for act in (self.ledger.read(kind, path) for kind in kinds if is_of(kind, path, digest)):
                if act.id == path:
                    yield ends.pop(path, act)
                else:
                    ends[act.id] = act

    def after(self, earlier: str, kind: type[R], digest: str = "") -> Iterator[R]:
        """Oldest first."""
        later = list(takewhile(earlier.__ne__, reversed(self.paths)))
        return (self.ledger.read(kind, path) for path in reversed(later) if is_of(kind, path, digest))

    def _not_undone(self) -> Iterator[Deploy]:
        undone: set[str] = set()
        acts: Iterator[Deploy | Rollback] = self.acts(Deploy, Rollback)
        for act in acts:
            if isinstance(act, Rollback):
                undone |= {act.digest} if act.took_effect else set()
            elif act.digest not in undone:
                yield act

    @property
    def to_roll_back(self) -> Deploy | None:
        """Even one whose command failed may have got half way."""
        return next(self._not_undone(), None)

    @cached_property
    def releases(self) -> list[Deploy]:
        """What is or may be live, newest first: back to a deploy that ended, was online, and counts."""
        found: list[Deploy] = []
        for deploy in (one for one in self._not_undone() if one.took_effect or not one.has_ended):
            if not any(newer.replaced(deploy) for newer in found):
                found.append(deploy)
            if len(found) == _MOST_IN_DOUBT or self._is_beyond_doubt(deploy):
                break
        return found

    def _is_beyond_doubt(self, deploy: Deploy) -> bool:
        return deploy.has_ended and not deploy.was_offline and self._trust.counts(deploy)

    @cached_property
    def last_online(self) -> Deploy | None:
        return next((one for one in self._not_undone() if one.took_effect and not one.was_offline), None)

    @property
    def live(self) -> Deploy | None:
        return next((deploy for deploy in self.releases if deploy.has_ended), None)

    @cached_property
    def last(self) -> Deploy | Rollback | None:
        acts: Iterator[Deploy | Rollback] = self.acts(Deploy, Rollback)
        return next(acts, None)

    @property
    def is_presumed(self) -> bool:
        """Only a deploy that ran says what is live. After anything else it is our best reading."""
        return bool(self.live and self.last and (self.last.path != self.live.path or self.releases[1:]))

    @property
    def unfinished(self) -> list[Deploy]:
        """Those that began after the last one that took effect."""
        recent = takewhile(lambda deploy: not deploy.took_effect, self.acts(Deploy))
        return [deploy for deploy in recent if not deploy.has_ended]

    @cached_property
    def rollback(self) -> Rollback | None:
        return next(self.acts(Rollback), None)

    def undone_by(self, rollback: Rollback) -> Deploy | Rollback:
        """With no deploy on record, a rollback speaks of the content that was checked out."""
        return self.ledger.read(Deploy, rollback.facts["deploy"]) if "deploy" in rollback.facts else rollback

    def resumes_of(self, act: Deploy | Rollback) -> list[Resume]:
        """Newest first."""
        naming = (one for one in self.after(act.id, Resume) if act.id in one.facts["clears"])
        return list(filter(self._trust.counts, naming))[::-1]

    def has_gone_out(self, resume: Resume) -> bool:
        later = self.after(resume.path, Deploy)
        return any(one.facts.get("resume") == resume.path and one.took_effect for one in later)

    def went_well(self, act: Deploy | Rollback) -> bool:
        """A later smoke test of the same content has the last word on a deploy that got as far as its own."""
        is_smoked = isinstance(act, Deploy) and act.facts["stage"] in ("smoke", "complete")
        later = [one for one in self.after(act.path, Smoke, act.digest) if self._heeds(one)] if is_smoked else []
        return later[-1].passed if later else act.passed

    def _heeds(self, smoke: Smoke) -> bool:
        return not smoke.passed or self._trust.counts(smoke)

    def has_passed(self, digest: str) -> bool:
        acts: Iterator[Deploy | Rollback] = self.acts(Deploy, Rollback, digest=digest)
        last = next(acts, None)
        return isinstance(last, Deploy) and last.digest == digest and self.went_well(last) and self._trust.counts(last)
