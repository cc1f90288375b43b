"""A rule, what it objects to, and what may excuse that."""

from collections.abc import Callable, Iterable
from typing import Any, Literal, NamedTuple

from bencium_gates.core.change import Change
from bencium_gates.core.fix import Command, Fix, Help, ours
from bencium_gates.core.text import joined
from bencium_gates.core.tree import Deltas, Tree


class Occasion(NamedTuple):
    """Where a finding is reported, which decides what can be done about it."""

    waive: Command = ours("waive", "<why>")
    approve: Command = ours("approve", "--staged", "<title>")
    is_committed: bool = False
    is_step: bool = False  # of a line, where a later commit cannot simply undo it

    @property
    def small_change(self) -> Fix:
        return Fix("or, for a few lines, ask for approval of just this change", self.approve)


class Later(NamedTuple):
    """A later point in history, where a finding may have been put right."""

    tree: Tree
    counts: Callable[[Any], bool]  # whether a receipt counted when it was added
    changed_since: Callable[[Tree], Deltas]


class Rule(NamedTuple):
    id: str
    check: Callable[[Any], Iterable["Finding"]]
    advise: Callable[["Finding", Occasion], Help] = lambda finding, _: finding.help
    # What a revert must be to excuse it: an exact restoring of the path; one that is also declared, or undoes other
    # source too; one that also restores every source path of its commit; or a `git revert` under way.
    revert: Literal["exact", "credible", "whole", "under way"] = "exact"
    guards_bar: bool = False  # it only warns where there is no policy, and it ends the agent loop
    guards_policy: bool = False  # nothing in a policy, nor the lack of one, excuses it
    is_local: bool = False  # only hooks can see it, so no waiver and no branch as a whole lifts it
    plan_lifts: Literal["however approved", "unless relayed"] | None = None  # by its `## Tests that change`
    approval_lifts: bool = False  # an approval that was given to the very edit
    can_be_disabled: bool = True


class Excuse(NamedTuple):
    name: str
    shows_as: Literal["warning", "waived"] | None = None  # with none, the finding is not shown
    is_for_now: bool = False  # a person's yes is still wanted


class Finding(NamedTuple):
    rule: Rule
    headline: str
    path: str = ""
    detail: str = ""
    subject: str = ""  # with the rule and the path, what a waiver names
    help: Help = ()
    cure: Callable[[Later], bool] | None = None
    cause: object = None  # what the rule saw, for a command that mends it
    edited_in: Change | None = None  # if the subject does not say it all: a yes must have seen this edit of the path
    tests: tuple[str, ...] = ()  # in its file, that it is about
    excerpt: str = ""  # lines that show it
    severity: Literal["error", "warning"] = "error"
    commit: str | None = None
    excuse: Excuse | None = None
    request: str = ""  # who asked for a yes to it, and why

    @property
    def key(self) -> tuple[str, str, str]:
        return self.rule.id, self.path, self.subject

    @property
    def label(self) -> str | None:
        """error, warning or waived; None if it is not shown."""
        return self.excuse.shows_as if self.excuse else self.severity

    @property
    def blocks(self) -> bool:
        return self.label == "error"

    @property
    def needs_a_yes(self) -> bool:
        return self.blocks or bool(self.excuse and self.excuse.is_for_now)

    @property
    def stands(self) -> bool:
        return self.label in ("error", "warning")

    @property
    def fact(self) -> str:
        return joined(self.path, self.detail, by=": ")

    @property
    def message(self) -> str:
        return joined(self.headline, self.fact, by=": ")

    def advised(self, occasion: Occasion) -> "Finding":
        waits = [self.request] if self.request else []
        if self.needs_a_yes and not self.blocks:
            return self._replace(help=("a yes to this is requested; the audit refuses it until a person gives one",))
        return self._replace(help=(*waits, *self.rule.advise(self, occasion)))


def refuses(findings: Iterable[Finding]) -> bool:
    return any(finding.blocks for finding in findings)
