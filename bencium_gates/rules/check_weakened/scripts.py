"""The scripts that a check executes, and the checking scripts that a row does."""

import re
from collections.abc import Iterable, Iterator
from functools import partial

from bencium_gates.core.errors import BadFile
from bencium_gates.core.finding import Finding
from bencium_gates.core.tree import Tree
from bencium_gates.formats.text import sha256
from bencium_gates.readers.languages import is_test_file
from bencium_gates.readers.paths.names import is_foreign
from bencium_gates.readers.paths.scripts import TOX_ENV, is_a_check, may_be_executed, may_hold_a_check
from bencium_gates.readers.scripts.follow import executed, follow
from bencium_gates.readers.text import decode
from bencium_gates.rules.check_weakened import CHANGED, KEEP_IT, check_weakened
from bencium_gates.rules.check_weakened.rows import row_commands
from bencium_gates.rules.hearing import Hearing


def _check(hearing: Hearing) -> Iterable[Finding]:
    checks = [check.cmd for check in hearing.config.checks]
    found = {}
    for command in dict.fromkeys([*hearing.once(row_commands), *checks]):
        for path, label, finding in _changes(hearing, command, is_row=command not in checks):
            # A test file that is run directly has rules of its own, which let tests be added.
            if not is_test_file(path):
                found[path, label] = finding
    return found.values()


def _changed_packages(hearing: Hearing) -> list[str]:
    """The folders with a package.json in which something changes. A package that comes or goes whole is not one."""
    change = hearing.change
    folders = {path[: slash.start()] for path in change.deltas for slash in re.finditer("/", path)}
    kept = (folder for folder in folders if all(t.has(f"{folder}/package.json") for t in (change.old, change.new)))
    return sorted(folder for folder in kept if not is_foreign(f"{folder}/package.json"))


def _changes(hearing: Hearing, command: str, is_row: bool) -> Iterator[tuple[str, str, Finding]]:
    change = hearing.change
    if not any(may_be_executed(path, command) for path in change.deltas):
        return
    members = hearing.once(_changed_packages)
    old, is_complete = follow(command, partial(_read, hearing, change.old), members)
    new = executed(command, partial(_read, hearing, change.new), members)
    if not is_complete:
        yield from _unfollowed(hearing, command, is_row)
    for (path, label), content in old.items():
        now = new.get((path, label))
        # A row may run the product, which is there to be changed.
        is_guarded = not is_row or (path in change.deltas and is_a_check(path, label))
        if is_guarded and not _is_kept(label, content, now):
            yield path, label, _changed(f"`{command}` runs", path, label, now)


def _unfollowed(hearing: Hearing, command: str, is_row: bool) -> Iterator[tuple[str, str, Finding]]:
    """Past a limit of the walk, whatever the command could reach is compared whole."""
    change = hearing.change
    for path in change.altered:
        if may_be_executed(path, command) and (not is_row or may_hold_a_check(path)):
            old, new = (_read(hearing, tree, path) for tree in (change.old, change.new))
            if old != new:
                now = None if new is None else decode(new)
                yield path, "", _changed(f"`{command}` may run (it calls too much to follow)", path, "", now)


def _read(hearing: Hearing, tree: Tree, path: str) -> bytes | None:
    try:
        return tree.content(tree.entry(path), path)
    except BadFile as fault:
        if path in hearing.change.altered:
            hearing.unreadable[path] = fault.message
        return None


def _is_kept(label: str, old: str, new: str | None) -> bool:
    """Each of tox's commands is a check of its own, so one may be added."""
    if new and label.startswith(TOX_ENV):
        return set(old.split("\n")) <= set(new.split("\n"))
    return new == old


def _changed(how_it_runs: str, path: str, label: str, now: str | None) -> Finding:
    fact = f"{label or 'the script'}, which {how_it_runs}, is {'gone' if now is None else 'changed'}"
    subject = f"{label} {'gone' if now is None else sha256(now.encode(errors='replace'))}".strip()
    return Finding(RULE, CHANGED, path, fact, subject, KEEP_IT)


RULE = check_weakened(_check)
