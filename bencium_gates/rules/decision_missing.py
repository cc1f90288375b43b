"""Each real decision is named by an accepted record."""

from collections.abc import Iterator
from functools import partial

from bencium_gates.core.change import Change
from bencium_gates.core.finding import Finding, Later, Rule
from bencium_gates.core.fix import Fix, Help, ours, run
from bencium_gates.core.policy import Policy
from bencium_gates.core.tree import Tree
from bencium_gates.formats.decisions import Record, readable_record, record_id, record_paths
from bencium_gates.rules.hearing import Hearing
from bencium_gates.rules.records import Written, cited, written
from bencium_gates.rules.triggers import DEPENDENCY, WATCHED, Trigger, triggers

_VERBS = {"added": "adds", "removed": "removes", "changed": "changes"}
_TITLES = {"added": "Add", "removed": "Drop", "changed": "Change"}


def _check(hearing: Hearing) -> Iterator[Finding]:
    unnamed = [trigger for trigger in hearing.once(triggers) if not _is_named(hearing, trigger)]
    help = _help(hearing, unnamed[0]) if unnamed else ()
    for trigger in unnamed:
        article = "an" if trigger.kind[0] in "aeiou" else "a"
        headline = f"this change {_VERBS[trigger.action]} {article} {trigger.kind}, and no decision is recorded"
        detail = f"{trigger.subject} {trigger.action}".strip()
        cure = partial(_is_recorded, hearing.change, hearing.policy, trigger)
        edited_in = hearing.change if trigger.kind == WATCHED else None
        yield Finding(RULE, headline, trigger.path, detail, trigger.subject, help, cure, trigger, edited_in)


def _is_named(hearing: Hearing, trigger: Trigger) -> bool:
    offered = [citation.record for citation in hearing.once(cited)]
    for record in hearing.once(written).values():
        if record.says_more or (record.now != record.before and not trigger.needs_fresh_record):
            offered.append(record.now)
    return any(record.accepted and _names(record, trigger) for record in filter(None, offered))


def _names(record: Record, trigger: Trigger) -> bool:
    return any(map(record.names, trigger.names))


def _naming(tree: Tree, policy: Policy, trigger: Trigger) -> dict[str, Record]:
    records = tree.derived(_naming, lambda: {path: readable_record(tree, path) for path in record_paths(tree, policy)})
    return {path: record for path, record in records.items() if record and _names(record, trigger)}


def _help(hearing: Hearing, trigger: Trigger) -> Help:
    verb = "Use" if (trigger.kind, trigger.action) == (DEPENDENCY, "added") else _TITLES[trigger.action]
    decide = run("decide", f"{verb} {trigger.names[0]}", "--why", "<why>")
    naming = _naming(hearing.change.result, hearing.policy, trigger)
    fitting = [record_id(path) for path, record in naming.items() if record.accepted]
    if not fitting:
        return decide, 'or cite a record that names it, with a line "Decision: <id>" in the message'
    extend = Fix("or add it to that record", ours("decide", "--extend", fitting[-1]))
    return decide, "or add this line to the message:", f"Decision: {fitting[-1]}", extend


def _is_recorded(change: Change, policy: Policy, trigger: Trigger, later: Later) -> bool:
    for path, record in _naming(later.tree, policy, trigger).items():
        is_fresh = Written(record, readable_record(change.old, path)).says_more
        if is_fresh and record.is_settled and record.status != "rejected":
            return True
        # Superseding a record later must not undo what it explained while it stood.
        versions = filter(None, (record, readable_record(change.new, path)))
        if not trigger.needs_fresh_record and any(version.accepted for version in versions):
            return True
    return False


RULE = Rule("decision/missing", _check)
