"""integrity/check-weakened, for verify.cmd and the scripts that it executes."""

from __future__ import annotations

from functools import partial

from bencium_gates.gates.integrity import lowered
from bencium_gates.harness.config import Config, read_config
from bencium_gates.harness.paths import CONFIG
from bencium_gates.harness.text import sha256
from bencium_gates.model import Change, Finding, Tree
from bencium_gates.readers import languages

_HEADLINE = "a check is changed or removed"
_REPAIR = "keep the check as it was; a new one can be added beside it"


def findings(change: Change, before: Config) -> list[Finding]:
    after = change.tolerate(lambda: read_config(change.new)) or Config()
    return _entries(before, after) + _scripts(change, before)


def _entries(before: Config, after: Config) -> list[Finding]:
    """A waiver's subject is the new content alone, so it still fits when a branch changes a check twice."""
    facts = []
    for check in before.checks:
        if not any(kept.cmd == check.cmd and check.junit in (None, kept.junit) for kept in after.checks):
            heir = next((other for other in after.checks if other.name == check.name), None)
            if heir:
                now = f"is now `{heir.cmd}`" + (f" with report {heir.junit}" if heir.junit else "")
                facts.append((f"`{check.cmd}` {now}", f"{heir.name} {now}"))
            else:
                facts.append((f"`{check.cmd}` is gone", f"the checks are now {[kept.cmd for kept in after.checks]}"))
    if before.reviewer and before.reviewer != after.reviewer:
        fact = f"the reviewer is now `{after.reviewer}`" if after.reviewer else "the reviewer is gone"
        facts.append((fact, fact))
    return [lowered("check-weakened", _HEADLINE, CONFIG, fact, subject, _REPAIR) for fact, subject in facts]


def _scripts(change: Change, config: Config) -> list[Finding]:
    from bencium_gates.readers.scripts.follow import executed

    def read(tree: Tree, path: str) -> bytes | None:
        return change.tolerate(lambda: tree.read(path))

    found = {}
    for check in config.checks:
        old, new = (executed(check.cmd, partial(read, tree)) for tree in (change.old, change.new))
        for (path, label), content in old.items():
            now = new.get((path, label))
            # A test file that is run directly has rules of its own, which let tests be added.
            if now != content and not languages.is_test_file(path):
                fact = f"{label or 'the script'}, which `{check.cmd}` runs, is {'gone' if now is None else 'changed'}"
                subject = f"{label} {'gone' if now is None else sha256(now.encode(errors='replace'))}".strip()
                found[path, label] = lowered("check-weakened", _HEADLINE, path, fact, subject, _REPAIR)
    return list(found.values())
