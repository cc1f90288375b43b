"""The one way round a gate: a person accepts the findings that it lists."""

from collections.abc import Iterable
from functools import cached_property
from typing import Literal, TypedDict

from bencium_gates.core.finding import Finding
from bencium_gates.formats.json_file import canonical
from bencium_gates.formats.text import sha256
from bencium_gates.receipts.receipt import Receipt


class WaiverFacts(TypedDict):
    scope: Literal["staged", "past", "deploy"]
    reason: str
    findings: list[dict[str, str]]


class Waiver(Receipt[WaiverFacts]):
    kind = "waiver"

    @staticmethod
    def listing(findings: Iterable[Finding]) -> list[dict[str, str]]:
        keys = sorted({finding.key for finding in findings})
        return [{"rule": rule, "path": path, "subject": subject} for rule, path, subject in keys]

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

    def lifts(self, finding: Finding) -> bool:
        return finding.key in self._keys and not finding.rule.is_local


KIND = Waiver
