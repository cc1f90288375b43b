"""Findings for people and for programs: the fault, the facts, then a command that clears it."""

from collections import defaultdict
from collections.abc import Iterable

from bencium_gates.cli.audience import for_reader
from bencium_gates.cli.terminal import labelled, runnable
from bencium_gates.core.finding import Finding
from bencium_gates.core.text import joined, printable

_FACTS_SHOWN, _HELPS_SHOWN = 20, 3


def as_text(findings: Iterable[Finding], notes: Iterable[str] = ()) -> str:
    groups = defaultdict(list)
    for finding in findings:
        if finding.label:
            groups[finding.label, finding.rule.id, finding.headline, finding.commit].append(finding)
    remarks = joined(*(f"note: {printable(note)}" for note in dict.fromkeys(notes)))
    return joined(*map(_block, groups.values()), remarks, by="\n\n")


def _block(group: list[Finding]) -> str:
    first = group[0]
    where = f"\n  commit {first.commit[:12]}" if first.commit else ""
    facts = "".join(map(_fact, group[:_FACTS_SHOWN]))
    facts += f"\n  and {len(group) - _FACTS_SHOWN} more" if group[_FACTS_SHOWN:] else ""
    helps = list(dict.fromkeys(finding.help for finding in group if finding.stands))[:_HELPS_SHOWN]
    return joined(
        f"{first.label}[{first.rule.id}]: {first.headline}{where}{facts}",
        *(labelled("help", for_reader(h)) for h in helps),
    )


def _fact(finding: Finding) -> str:
    excuse = f" (by the {finding.excuse.name})" if finding.excuse and finding.label == "waived" else ""
    lines = finding.excerpt.splitlines() if finding.stands else []
    return (f"\n  {printable(finding.fact)}{excuse}" if finding.fact else "") + "".join(
        f"\n    | {line}" for line in lines
    )


def as_data(findings: Iterable[Finding]) -> list[dict[str, object]]:
    return [
        {
            "rule": finding.rule.id,
            "severity": finding.severity,
            "commit": finding.commit,
            "path": finding.path or None,
            "subject": finding.subject or None,
            "message": finding.message,
            "excerpt": finding.excerpt or None,
            "help": runnable(for_reader(finding.help)),
            "waived": finding.label == "waived",
            "excused_by": finding.excuse and finding.excuse.name,
        }
        for finding in findings
    ]
