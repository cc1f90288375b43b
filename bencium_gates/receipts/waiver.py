"""The one way round a gate: a person accepts the findings that it lists."""

from collections.abc import Sequence
from functools import cached_property
from typing import Literal, NotRequired, TypedDict

from bencium_gates.core.finding import Finding
from bencium_gates.formats.json_file import canonical
from bencium_gates.formats.text import sha256
from bencium_gates.receipts.edits import EditFacts
from bencium_gates.receipts.permission import Permission, edits_shown

Scope = Literal["staged", "past", "deploy"]


class WaiverFacts(TypedDict):
    scope: Scope
    reason: str
    findings: list[dict[str, str]]
    edits: NotRequired[list[EditFacts]]


class Waiver(Permission[WaiverFacts]):
    kind = "waiver"

    @staticmethod
    def facts_for(findings: Sequence[Finding], scope: Scope, reason: str) -> WaiverFacts:
        keys = sorted({finding.key for finding in findings})
        listing = [{"rule": rule, "path": path, "subject": subject} for rule, path, subject in keys]
        return {"scope": scope, "reason": reason, "findings": listing, "edits": edits_shown(findings)}

    @staticmethod
    def subject(facts: WaiverFacts) -> str:
        return sha256(canonical(facts["findings"]))

    @property
    def tests(self) -> list[str]:
        """Its subjects as `file::name`, which they are if they are tests."""
        return [f"{path}::{subject}" for _, path, subject in self._keys if subject]

    @cached_property
    def _keys(self) -> set[tuple[str, str, str]]:
        return {(item["rule"], item["path"], item["subject"]) for item in self.facts["findings"]}

    def names(self, finding: Finding) -> bool:
        return finding.key in self._keys and not finding.rule.is_local


KIND = Waiver
