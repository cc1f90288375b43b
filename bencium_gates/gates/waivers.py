"""Waivers: the one way round a gate, and it leaves a record."""

from __future__ import annotations

from collections.abc import Iterable

from bencium_gates.harness.receipts import Receipt
from bencium_gates.model import Finding

UNWAIVABLE = "plan/phase"


def listing(findings: Iterable[Finding]) -> list[dict[str, str]]:
    keys = sorted({finding.key for finding in findings})
    return [{"rule": rule, "path": path, "subject": subject} for rule, path, subject in keys]


def lifted_keys(waiver: Receipt) -> set[tuple[str, str, str]]:
    listed = waiver.facts["findings"]
    return {(item["rule"], item["path"], item["subject"]) for item in listed if item["rule"] != UNWAIVABLE}


def lift(findings: Iterable[Finding], waivers: Iterable[Receipt]) -> None:
    keys = {key for waiver in waivers for key in lifted_keys(waiver)}
    for finding in findings:
        finding.waived = finding.waived or finding.key in keys
