"""decision/missing and decision/invalid: each real decision is named by an accepted record."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from bencium_gates.gates.triggers import DEPENDENCY, Trigger
from bencium_gates.harness.decisions import Record, is_record, matching, read_record, record_id, record_paths
from bencium_gates.harness.text import shell_word
from bencium_gates.model import BadFile, Change, Finding, Later, Policy, Tree

_VERBS = {"added": "adds", "removed": "removes", "changed": "changes"}


def findings(change: Change, policy: Policy, triggers: list[Trigger], cited: list[str]) -> list[Finding]:
    written = {path: record for path in change.deltas if is_record(path, policy) and (record := _read(change, path))}
    found = [
        _unreasoned(path)
        for path, record in written.items()
        if record.accepted and not record.has_reasons and not _was_accepted(change.old, path)
    ]
    earlier = {path: _quietly(change.old, path) for path in written}
    offered = [record for path, record in written.items() if _says_more(record, earlier[path])]
    touched = [record for path, record in written.items() if record != earlier[path]]
    for citation in dict.fromkeys(cited):
        paths = matching(citation, record_paths(change.result, policy))
        # Two branches can take the same number. The one that this change brings is the one that its author saw.
        paths = [path for path in paths if path in written] or paths
        record = _read(change, paths[0]) if len(paths) == 1 else None
        if record and (record.accepted or (paths[0] in written and record.is_settled)):
            offered.append(record)
        else:
            found.append(_miscited(citation, paths, record, policy))

    def is_named(trigger: Trigger) -> bool:
        records = offered if trigger.needs_fresh_record else offered + touched
        return any(record.accepted and _names(record, trigger) for record in records)

    unnamed = [trigger for trigger in triggers if not is_named(trigger)]
    if unnamed:
        way_out = _way_out(change.result, policy, unnamed)
        found += [_missing(trigger, way_out, partial(_is_recorded, change, policy, trigger)) for trigger in unnamed]
    return found


def _read(change: Change, path: str) -> Record | None:
    return change.tolerate(lambda: read_record(change.result, path))


def _quietly(tree: Tree, path: str) -> Record | None:
    try:
        return read_record(tree, path)
    except BadFile:
        return None


def _was_accepted(tree: Tree, path: str) -> bool:
    record = _quietly(tree, path)
    return record is not None and record.accepted


def _says_more(record: Record, before: Record | None) -> bool:
    return before is None or before.scope != record.scope or (record.accepted and not before.accepted)


def _names(record: Record, trigger: Trigger) -> bool:
    return any(map(record.names, trigger.names))


def _naming(tree: Tree, policy: Policy, trigger: Trigger) -> dict[str, Record]:
    records = tree.derived("records", lambda: {path: _quietly(tree, path) for path in record_paths(tree, policy)})
    return {path: record for path, record in records.items() if record and _names(record, trigger)}


def _missing(trigger: Trigger, way_out: str, cured: Callable[[Later], bool]) -> Finding:
    article = "an" if trigger.kind[0] in "aeiou" else "a"
    headline = f"this change {_VERBS[trigger.action]} {article} {trigger.kind}, and no decision is recorded"
    detail = f"{trigger.subject} {trigger.action}".strip()
    return Finding("decision/missing", headline, trigger.path, detail, way_out, trigger.subject, cured)


def _way_out(tree: Tree, policy: Policy, unnamed: list[Trigger]) -> str:
    first = unnamed[0]
    verb = {"added": "Use" if first.kind == DEPENDENCY else "Add", "removed": "Drop", "changed": "Change"}[first.action]
    decide = f'bencium-gates decide {shell_word(f"{verb} {first.names[0]}")} --why "<why>"'
    fitting = [record_id(path) for path, record in _naming(tree, policy, first).items() if record.accepted]
    if not fitting:
        return f'{decide}\nor cite a record that names it, with a line "Decision: <id>" in the message'
    return (
        f"{decide}\nor add this line to the message:\nDecision: {fitting[-1]}\n"
        f"or add it to that record: bencium-gates decide --extend {shell_word(fitting[-1])}"
    )


def _is_recorded(change: Change, policy: Policy, trigger: Trigger, later: Later) -> bool:
    for path, record in _naming(later.tree, policy, trigger).items():
        before = _quietly(change.old, path)
        if record.is_settled and record.status != "rejected" and _says_more(record, before):
            return True
        # Superseding a record later must not undo what it explained while it stood.
        if not trigger.needs_fresh_record and (record.accepted or _was_accepted(change.new, path)):
            return True
    return False


def _unreasoned(path: str) -> Finding:
    def cured(later: Later) -> bool:
        record = _quietly(later.tree, path)
        return record is not None and record.has_reasons

    way_out = f"say why in the record (under ## Why, for example), then: git add {shell_word(path)}"
    return Finding("decision/invalid", "a new decision record gives no reasons", path, help=way_out, cured=cured)


def _miscited(citation: str, paths: list[str], record: Record | None, policy: Policy) -> Finding:
    def cured(later: Later) -> bool:
        records = (_quietly(later.tree, path) for path in matching(citation, record_paths(later.tree, policy)))
        return any(record and record.accepted for record in records)

    if len(paths) > 1:
        cause = f"several records have that number; cite one of {', '.join(map(record_id, paths))}"
    else:
        cause = f"{paths[0]} is {record.status if record else 'unreadable'}" if paths else "there is no such record"
    way_out = 'correct or remove that line, or write the record: bencium-gates decide "<title>" --why "<why>"'
    headline = "the message cites no accepted decision record"
    return Finding("decision/invalid", headline, "", f"Decision: {citation} ({cause})", way_out, citation, cured)
