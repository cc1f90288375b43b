"""Findings for people and for programs: the fault, the facts, then a command that clears it."""

from __future__ import annotations

from collections.abc import Iterable

from bencium_gates.model import Finding
from bencium_gates.output.terminal import labelled, printable, runnable

_FACTS_SHOWN = 20


def as_text(findings: Iterable[Finding], notes: Iterable[str] = ()) -> str:
    groups: dict[tuple[str, str, str, str | None], list[Finding]] = {}
    for finding in findings:
        label = "waived" if finding.waived else finding.severity
        groups.setdefault((label, finding.rule, finding.headline, finding.commit), []).append(finding)
    blocks = []
    for (label, rule, headline, commit), group in groups.items():
        lines = [f"{label}[{rule}]: {headline}", *([f"  commit {commit[:12]}"] if commit else [])]
        lines += [f"  {printable(finding.fact)}" for finding in group[:_FACTS_SHOWN] if finding.fact]
        if len(group) > _FACTS_SHOWN:
            lines.append(f"  and {len(group) - _FACTS_SHOWN} more")
        if label != "waived":
            lines += [labelled("help", advice) for advice in list(dict.fromkeys(f.help for f in group))[:3] if advice]
        blocks.append("\n".join(lines))
    return "\n\n".join(filter(None, [*blocks, "\n".join(f"note: {printable(note)}" for note in dict.fromkeys(notes))]))


def as_data(findings: Iterable[Finding]) -> list[dict[str, object]]:
    return [
        {
            "rule": finding.rule,
            "severity": finding.severity,
            "commit": finding.commit,
            "path": finding.path or None,
            "subject": finding.subject or None,
            "message": finding.message,
            "help": runnable(finding.help),
            "waived": finding.waived,
        }
        for finding in findings
    ]
