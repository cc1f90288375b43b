"""What is live in each environment, for `status`."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from bencium_gates.core.fix import Fix
from bencium_gates.core.text import count
from bencium_gates.engine.release import Release
from bencium_gates.formats.environments import Environment
from bencium_gates.formats.paths import RECEIPTS
from bencium_gates.git import history
from bencium_gates.git.history import TooShallow
from bencium_gates.git.process import git
from bencium_gates.receipts.deploy import Deploy, verdict_on
from bencium_gates.receipts.ledger import Ledger
from bencium_gates.receipts.rollback import Rollback
from bencium_gates.rules import CLEARED_BY_RESUME, RULES
from bencium_gates.rules.deploy.rolled_back import holds


class Live:
    """Of one environment, as this clone last fetched the ledger."""

    def __init__(self, release: Release, environment: Environment, ledger: Ledger) -> None:
        self._repo, self._head, self.name = release.repo, release, environment.name
        self._to = release.destination(environment, ledger)
        self.standing = self._to.standing

    def data(self) -> dict[str, Any]:
        standing, live, hold = self.standing, self.standing.live, self.hold()
        return {
            "live": live and self._entry(live) | {"presumed": standing.is_presumed, "ahead": self._ahead(live)},
            "may_be_live": [self._entry(deploy) for deploy in standing.releases if deploy is not live],
            "hold": hold and self._entry(hold) | {"reason": hold.facts["reason"]},
        }

    def last(self, kind: type[Deploy] | type[Rollback]) -> dict[str, Any] | None:
        acts: Iterator[Deploy | Rollback] = self.standing.acts(kind)
        act = next(acts, None)
        return self._entry(act) if act else None

    def text(self) -> str:
        data = self.data()
        live, hold, parts = data["live"], data["hold"], [self.name + ":"]
        if live:
            parts.append(f"{'presumably ' * live['presumed']}{_line(live)}; {_distance(live['ahead'])}")
        else:
            parts.append("nothing is on record as live")
        extras = [f"may be live: {_line(deploy)}" for deploy in data["may_be_live"]]
        extras += [f"ON HOLD since a rollback: {hold['reason']}"] if hold else []
        return "; ".join([" ".join(parts), *extras])

    def _entry(self, act: Deploy | Rollback) -> dict[str, Any]:
        result = verdict_on(act, self.standing.went_well(act))
        facts = {"commit": act.commit, "time": act.time, "by": act.by, "receipt": act.path}
        return facts | {"result": result, "passed": result == "passed"}

    def hold(self) -> Rollback | None:
        """As it is for HEAD."""
        try:
            return next(iter(holds(self._to)), None)
        except TooShallow:
            return self.standing.rollback

    def way_past(self) -> Fix | None:
        """What the ledger holds against HEAD, if anything."""
        with suppress(TooShallow):
            for finding in (found for name in CLEARED_BY_RESUME for found in RULES[name].check(self._to)):
                fix = next(line for line in finding.help if isinstance(line, Fix))
                return fix._replace(why=f"{finding.headline}; {fix.why.removeprefix('or, ')}")
        return None

    def _ahead(self, live: Deploy) -> int | None:
        """How many commits HEAD has that the release has not; None if it is not built on it."""
        commit, head = self._repo.find(live.commit), self._head
        if live.digest == head.digest:
            return 0
        if commit is None or history.merge_base(commit, head.commit) != commit:
            return None
        return max(1, int(git("rev-list", "--count", f"{commit}..{head.commit}", "--", f":(exclude){RECEIPTS}")))


def _line(entry: dict[str, Any]) -> str:
    return f"{(entry['commit'] or 'a release')[:12]} ({entry['result']}, {entry['time'][:16].replace('T', ' ')} UTC)"


def _distance(ahead: int | None) -> str:
    if ahead is None:
        return "HEAD is on another line"
    return f"HEAD is {count(ahead, 'commit')} ahead" if ahead else "HEAD is the same"
