"""How the verbs that judge put their results."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from typing import Any

from bencium_gates.commands.common import Outcome
from bencium_gates.model import Finding
from bencium_gates.output import github
from bencium_gates.output.findings import as_data, as_text
from bencium_gates.output.terminal import count


def verdict(line: str, findings: list[Finding], notes: Iterable[str] = (), **data: Any) -> Outcome:
    github.publish(line, findings)
    passed = not any(finding.blocks for finding in findings)
    document = {
        "result": "passed" if passed else "refused",
        "findings": as_data(findings),
        "notes": list(notes),
        **data,
    }
    return Outcome("\n\n".join(filter(None, (as_text(findings, notes), line))), document, passed)


def tally(facts: dict[str, Any]) -> dict[str, int]:
    methods = Counter(row["method"] for row in facts["rows"])
    return {"checks": len(facts["checks"]), "run": methods["run"], "attested": methods["attested"] + methods["carried"]}


def tally_text(facts: dict[str, Any]) -> str:
    numbers = tally(facts)
    return f"{count(numbers['checks'], 'check')}, {count(numbers['run'], 'row')} run, {numbers['attested']} attested"
