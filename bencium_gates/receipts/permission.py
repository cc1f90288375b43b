"""A person's yes to findings. It covers what they were shown, and no more."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any, cast

from bencium_gates.core.finding import Finding
from bencium_gates.receipts.edits import EditFacts, describe, were_seen
from bencium_gates.receipts.receipt import Facts, Receipt


class Permission(Receipt[Facts]):
    def names(self, finding: Finding) -> bool:
        raise NotImplementedError

    @property
    def edits(self) -> list[EditFacts] | None:
        """One that records none is bound to its paths alone."""
        return cast("list[EditFacts] | None", self.facts.get("edits"))

    def edits_of(self, path: str) -> list[EditFacts]:
        return self._by_path.get(path, [])

    @cached_property
    def _by_path(self) -> dict[str, list[EditFacts]]:
        by_path: dict[str, list[EditFacts]] = {}
        for edit in self.edits or ():
            by_path.setdefault(edit["path"], []).append(edit)
        return by_path


def edits_shown(findings: Iterable[Finding]) -> list[EditFacts]:
    return describe((finding.edited_in, finding.path) for finding in findings if finding.edited_in)


def permit(permissions: Iterable[Permission[Any]], *run: Finding) -> bool:
    """Whether, together, they cover a finding; or the net effect of several with one key, oldest first."""
    naming = [permission for permission in permissions if permission.names(run[0])]
    path, changes = run[0].path, [finding.edited_in for finding in run if finding.edited_in]
    if not changes or any(permission.edits is None for permission in naming):
        return bool(naming)
    return were_seen(changes, path, [edit for one in naming for edit in one.edits_of(path)])
