"""What counts as a real decision."""

from __future__ import annotations

from bencium_gates.harness.patterns import verdict
from bencium_gates.model import Change, Policy
from bencium_gates.readers import paths as manifests

DEPENDENCY = "dependency"
WATCHED = "path that needs a decision"


class Trigger:
    def __init__(self, kind: str, action: str, path: str, subject: str = "", aliases: tuple[str, ...] = ()) -> None:
        self.kind, self.action, self.path, self.subject = kind, action, path, subject
        folder, _, filename = path.rpartition("/")
        self.names = (subject, *aliases) if subject else tuple(filter(None, (path, filename, folder)))

    @property
    def needs_fresh_record(self) -> bool:
        """The record that chose a thing cannot also explain dropping it, or every later change to it."""
        return self.action == "removed" or self.kind == WATCHED

    @property
    def bullet(self) -> str:
        where = f" in `{self.path}`" if self.subject else ""
        return f"`{self.names[0]}` {self.action}{where}"


def triggers(change: Change, policy: Policy) -> list[Trigger]:
    found = _dependencies(change) + _definitions(change)
    for path in change.deltas if policy.decision_rules else ():
        if verdict(policy.decision_rules, path):
            found.append(Trigger(WATCHED, "changed", path))
    return found


def _dependencies(change: Change) -> list[Trigger]:
    def is_compiled(path: str) -> bool:
        return any(change.old.entry(source) or change.new.entry(source) for source in manifests.compiled_from(path))

    files = {
        path: change.sides(path) for path in change.deltas if manifests.is_manifest(path) and not is_compiled(path)
    }
    if not files:
        return []
    from bencium_gates.readers.manifests.dependencies import dependency_changes

    changes, notes = dependency_changes(files)
    change.notes += notes
    return [Trigger(DEPENDENCY, "added" if c.added else "removed", c.path, c.name, c.aliases) for c in changes]


def _definitions(change: Change) -> list[Trigger]:
    files = [
        (kind, "added" if new else "removed", path, entry[1])
        for path, (old, new) in change.deltas.items()
        if not (old and new) and (entry := old or new) and (kind := manifests.infrastructure_kind(path))
    ]
    sides = {(kind, action, content) for kind, action, _, content in files}
    renamed = {
        (kind, content) for kind, action, content in sides if action == "added" and (kind, "removed", content) in sides
    }
    return [Trigger(kind, action, path) for kind, action, path, content in files if (kind, content) not in renamed]
