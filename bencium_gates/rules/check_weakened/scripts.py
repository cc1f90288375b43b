"""The scripts that a check executes."""

from collections.abc import Iterable
from functools import partial

from bencium_gates.core.finding import Finding
from bencium_gates.core.tree import Tree
from bencium_gates.formats.text import sha256
from bencium_gates.readers.languages import is_test_file
from bencium_gates.readers.scripts.follow import executed
from bencium_gates.rules.check_weakened import CHANGED, KEEP_IT, check_weakened
from bencium_gates.rules.hearing import Hearing


def _check(hearing: Hearing) -> Iterable[Finding]:
    change, found = hearing.change, {}

    def read(tree: Tree, path: str) -> bytes | None:
        return change.tolerate(lambda: tree.read(path))

    for check in hearing.config.checks:
        old, new = (executed(check.cmd, partial(read, tree)) for tree in (change.old, change.new))
        for (path, label), content in old.items():
            # A test file that is run directly has rules of its own, which let tests be added.
            if new.get((path, label)) != content and not is_test_file(path):
                found[path, label] = _changed(check.cmd, path, label, new.get((path, label)))
    return found.values()


def _changed(command: str, path: str, label: str, now: str | None) -> Finding:
    fact = f"{label or 'the script'}, which `{command}` runs, is {'gone' if now is None else 'changed'}"
    subject = f"{label} {'gone' if now is None else sha256(now.encode(errors='replace'))}".strip()
    return Finding(RULE, CHANGED, path, fact, subject, KEEP_IT)


RULE = check_weakened(_check)
