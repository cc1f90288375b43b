"""What counts as a real decision."""

from collections.abc import Iterator
from typing import NamedTuple

from bencium_gates.core.change import Change
from bencium_gates.formats.patterns import matches
from bencium_gates.readers.imports import go_imports
from bencium_gates.readers.paths.infrastructure import infrastructure_kind
from bencium_gates.readers.paths.manifests import is_compiled, is_manifest
from bencium_gates.readers.paths.names import is_foreign
from bencium_gates.rules.hearing import Hearing

DEPENDENCY = "dependency"
WATCHED = "path that needs a decision"


class Trigger(NamedTuple):
    kind: str
    action: str
    path: str
    subject: str = ""
    aliases: tuple[str, ...] = ()

    @property
    def names(self) -> tuple[str, ...]:
        """A record may call it by any of these."""
        folder, _, filename = self.path.rpartition("/")
        return (self.subject, *self.aliases) if self.subject else tuple(filter(None, (self.path, filename, folder)))

    @property
    def needs_fresh_record(self) -> bool:
        """The record that chose a thing cannot also explain dropping it, or every later change to it."""
        return self.action == "removed" or self.kind == WATCHED

    @property
    def bullet(self) -> str:
        where = f" in `{self.path}`" if self.subject else ""
        return f"`{self.names[0]}` {self.action}{where}"


def triggers(hearing: Hearing) -> list[Trigger]:
    watched = (path for path in hearing.change.deltas if matches(hearing.policy.decision_patterns, path))
    return [*_dependencies(hearing), *_definitions(hearing.change), *(Trigger(WATCHED, "changed", p) for p in watched)]


def adds_a_dependency(hearing: Hearing, path: str) -> bool:
    return any((one.kind, one.action, one.path) == (DEPENDENCY, "added", path) for one in hearing.once(triggers))


def _dependencies(hearing: Hearing) -> list[Trigger]:
    change, files, importing = hearing.change, hearing.files(is_manifest), _new_go_imports(hearing.change)
    if not files and not importing:
        return []
    from bencium_gates.readers.manifests.dependencies import dependency_changes  # which most commits never need
    from bencium_gates.readers.manifests.generated import typed_in

    def is_written(path: str) -> bool:
        return not is_compiled(path, change.old.has) and not is_compiled(path, change.new.has)

    changes, notes = dependency_changes({path: sides for path, sides in files.items() if is_written(path)})
    change.notes += notes
    found = dict.fromkeys([*changes, *typed_in(files, change.new, importing)])
    return [Trigger(DEPENDENCY, "added" if c.added else "removed", c.path, c.name, c.aliases) for c in found]


def _new_go_imports(change: Change) -> dict[str, set[str]]:
    """For each Go file, the packages from outside the standard library that no changed file imported before."""
    imports = {path: list(map(go_imports, change.sides(path))) for path in filter(_is_own_go, change.deltas)}
    known = {package for old, _ in imports.values() for package in old}
    return {path: new - known for path, (_, new) in imports.items() if new - known}


def _is_own_go(path: str) -> bool:
    return path.endswith(".go") and not is_foreign(path)


def _definitions(change: Change) -> Iterator[Trigger]:
    """Files that come or go, unless their content only moves."""
    found = {
        path: (kind, new is None, entry[1])
        for path, (old, new) in change.deltas.items()
        if None in (old, new) and (entry := old or new) and (kind := infrastructure_kind(path))
    }
    moves = set(found.values())
    for path, (kind, is_removed, content) in found.items():
        if (kind, not is_removed, content) not in moves:
            yield Trigger(kind, "removed" if is_removed else "added", path)
