"""A citation leads to an accepted record, and a new record gives reasons."""

from collections.abc import Iterator

from bencium_gates.core.finding import Finding, Later, Occasion, Rule
from bencium_gates.core.fix import Fix, Help, ours
from bencium_gates.core.policy import Policy
from bencium_gates.formats.decisions import matching, readable_record, record_id, record_paths
from bencium_gates.rules.hearing import Hearing
from bencium_gates.rules.records import Citation, cited, written


def _check(hearing: Hearing) -> Iterator[Finding]:
    for path, (now, before) in hearing.once(written).items():
        if now.accepted and not now.has_reasons and not (before and before.accepted):
            yield _unreasoned(path)
    yield from (_miscited(citation, hearing.policy) for citation in hearing.once(cited) if not citation.is_valid)


def _unreasoned(path: str) -> Finding:
    def has_reasons(later: Later) -> bool:
        record = readable_record(later.tree, path)
        return record is not None and record.has_reasons

    fix = Fix("say why in the record (under ## Why, for example), then", ("git", "add", path))
    return Finding(RULE, "a new decision record gives no reasons", path, help=(fix,), cure=has_reasons)


def _miscited(citation: Citation, policy: Policy) -> Finding:
    text, paths, record, _ = citation

    def is_accepted(later: Later) -> bool:
        records = (readable_record(later.tree, path) for path in matching(text, record_paths(later.tree, policy)))
        return any(record and record.accepted for record in records)

    if len(paths) > 1:
        cause = f"several records have that number; cite one of {', '.join(map(record_id, paths))}"
    else:
        cause = f"{paths[0]} is {record.status if record else 'unreadable'}" if paths else "there is no such record"
    fix = Fix("correct or remove that line, or write the record", ours("decide", "<title>", "--why", "<why>"))
    headline = "the message cites no accepted decision record"
    return Finding(RULE, headline, "", f"Decision: {text} ({cause})", text, (fix,), is_accepted)


def _advise(finding: Finding, occasion: Occasion) -> Help:
    if occasion.is_committed and not finding.path:
        return (Fix("reword the commit, or if it is already shared", occasion.waive),)
    return finding.help


RULE = Rule("decision/invalid", _check, _advise)
