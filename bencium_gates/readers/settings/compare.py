"""Tells when a change to test settings makes fewer tests run."""

from __future__ import annotations

from bencium_gates.readers.languages import runner_configured_by
from bencium_gates.readers.settings.selection import Selection
from bencium_gates.readers.tests.source import decode

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

_MAX_ENTRIES = 200


def newly_deselected(
    path: str, old: bytes | None, new: bytes | None, others: Iterable[tuple[str, bytes]] = ()
) -> list[str]:
    """Each way in which `new` deselects more. `others` are the old sides of the change's other settings files."""
    after = _read(path, new, Selection())
    if not after.exclusions and not after.inclusions:
        return []
    own = _read(path, old, Selection())
    before = _read(path, old, Selection())
    for other_path, data in others:
        _read(other_path, data, before)
    found = [
        description
        for description, is_aimed in after.exclusions.items()
        if description not in before.exclusions and (is_aimed or old is not None)
    ]
    for option, entries in after.inclusions.items():
        former = own.inclusions.get(option) or before.inclusions.get(option)
        if _narrows(former, entries) if former else _starts_narrow(entries, is_first=old is None):
            found.append(f"{option} narrowed to {' '.join(sorted(entries)) or 'nothing'}")
    return sorted(found)


def _read(path: str, data: bytes | None, selection: Selection) -> Selection:
    match runner_configured_by(path) if data else None:
        case "pytest":
            from bencium_gates.readers.settings.settings_pytest import read
        case "node":
            from bencium_gates.readers.settings.settings_node import read
        case "maven" | "gradle" | "cargo":
            from bencium_gates.readers.settings.settings_builds import read
        case _:
            return selection
    read(path.rpartition("/")[2], decode(data), selection)
    return selection


def _narrows(old: list[str], new: list[str]) -> bool:
    """An entry that gives way to an unrelated one is taken for a folder or extension that was renamed."""
    lost = [entry for entry in old[:_MAX_ENTRIES] if not any(_covers(other, entry) for other in new[:_MAX_ENTRIES])]
    gained = [entry for entry in new[:_MAX_ENTRIES] if entry not in old]
    if not lost or not gained:
        return bool(lost)
    return any(_covers(entry, other) for entry in lost for other in gained) or (_names_tests(old) > _names_tests(new))


def _covers(wide: str, narrow: str) -> bool:
    from fnmatch import fnmatchcase

    if wide in (narrow, ".", "") or narrow.startswith(wide + "/"):
        return True
    return len(wide) < _MAX_ENTRIES and fnmatchcase(narrow, wide.replace("**/", "*"))


def _names_tests(entries: list[str]) -> bool:
    return any("test" in entry.lower() or "spec" in entry for entry in entries)


def _starts_narrow(entries: list[str], is_first: bool) -> bool:
    """Whether a list that replaces the runner's default names only single files, or parts of a test folder."""
    are_files = all("." in entry[1:].rpartition("/")[2] and not set(entry) & set("*$") for entry in entries)
    are_parts = all(entry.startswith(("test/", "tests/")) and entry.partition("/")[2][:1] != "*" for entry in entries)
    return are_files or (are_parts and not is_first)
