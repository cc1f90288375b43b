"""Receipts: in-toto Statements under .harness/receipts/<kind>/, named by subject and time."""

from __future__ import annotations

import time
from collections.abc import Callable

from bencium_gates.harness.paths import RECEIPTS
from bencium_gates.harness.patterns import compile_patterns
from bencium_gates.model import BadFile, Change, Tree

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

Counts = Callable[["Receipt"], bool]

KINDS = ("verify", "approval", "red", "done", "waiver", "deploy", "smoke", "rollback")
FORMAT_VERSION = 1
CLOCK_SKEW_SECONDS = 300
PASSED, PARTIAL, FAILED = "PASSED", "WARNED", "FAILED"
_TEST_RESULT = "https://in-toto.io/attestation/test-result/v0.1"
_REPAIR = 'restore it from git, or remove it: git rm it, then bencium-gates waive "<why>"'


class Receipt:
    def __init__(self, tree: Tree, path: str, parsed: dict[str, Any]) -> None:
        self.tree, self.path = tree, path
        self.statement: dict[str, Any] = parsed["statement"]
        self.file_rules: list[tuple[str, bool]] = parsed["file_rules"]
        self.facts: dict[str, Any] = self.statement["predicate"]
        self.digest: str = self.statement["subject"][0]["digest"]["sha256"]
        self.kind: str = self.facts["kind"]
        self.time: str = self.facts["time"]

    @property
    def passed(self) -> bool:
        return bool(self.facts.get("result") == PASSED)

    def row_verdict(self, text: str) -> bool | None:
        """Whether it passes the row, or None if it does not speak of it."""
        statuses = {row["status"] for row in self.facts.get("rows", ()) if row["text"] == text}
        return statuses == {"pass"} if statuses else None


def timestamp(seconds: float) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(seconds)) + f".{int(seconds % 1 * 1e6):06d}Z"


def receipt_path(kind: str, digest: str, when: str) -> str:
    return f"{RECEIPTS}/{kind}/{digest[:16]}-{when.replace('-', '').replace(':', '')}.json"


def statement(kind: str, subject: str, digest: str, facts: dict[str, Any]) -> dict[str, Any]:
    return {
        "_type": "https://in-toto.io/Statement/v1",
        "subject": [{"name": subject, "digest": {"sha256": digest}}],
        "predicateType": _TEST_RESULT if kind in ("verify", "smoke") else f"urn:bencium-gates:{kind}",
        "predicate": {"formatVersion": FORMAT_VERSION, "kind": kind, **facts},
    }


def canonical(document: object) -> bytes:
    """The form in which a receipt is written, compared and signed."""
    import json

    return (json.dumps(document, indent=2, sort_keys=True) + "\n").encode()


def parse_receipt(data: bytes) -> dict[str, Any]:
    from datetime import datetime

    from bencium_gates.harness.json_file import load_json
    from bencium_gates.harness.schema import validate

    try:
        document = load_json(data)
        validate(document, "receipt")
        facts = document["predicate"]
        validate(facts, f"receipt-{'verify' if facts['kind'] == 'smoke' else facts['kind']}")
        datetime.fromisoformat(facts["time"])
        patterns = facts["files"] if facts["kind"] == "approval" else []
        return {"statement": document, "file_rules": compile_patterns(patterns) if patterns else []}
    except (BadFile, ValueError) as error:
        raise BadFile(f"damaged receipt: {error}", _REPAIR) from None


def read_receipt(tree: Tree, path: str) -> Receipt:
    parsed = tree.parsed(path, parse_receipt, lasting=True)
    if parsed is None:
        raise BadFile("there is no such receipt", path=path)
    receipt = Receipt(tree, path, parsed)
    if path != receipt_path(receipt.kind, receipt.digest, receipt.time):
        raise BadFile("damaged receipt: its name does not match its kind, subject and time", _REPAIR, path)
    if receipt.time > timestamp(time.time() + CLOCK_SKEW_SECONDS):
        raise BadFile(f"is dated in the future ({receipt.time})", f"check this machine's clock; or {_REPAIR}", path)
    return receipt


def is_receipt(path: str) -> bool:
    folder, _, kind = path.rpartition("/")[0].rpartition("/")
    return folder == RECEIPTS and kind in KINDS and path.endswith(".json")


def time_in_name(path: str) -> str:
    return path.rpartition("/")[2][17:]


def receipt_paths(tree: Tree, kind: str, digest: str = "") -> list[str]:
    """Newest first, found by name alone."""
    folder = f"{RECEIPTS}/{kind}"
    names = [name for name in tree.children(folder, digest[:16]) if name.endswith(".json")]
    return [f"{folder}/{name}" for name in sorted(names, key=time_in_name, reverse=True)]


def receipts(tree: Tree, kind: str, digest: str = "") -> Iterator[Receipt]:
    """Newest first, and read only as far as the caller goes."""
    found = (read_receipt(tree, path) for path in receipt_paths(tree, kind, digest))
    return (receipt for receipt in found if not digest or receipt.digest == digest)


def intact(tree: Tree, paths: list[str], change: Change | None = None) -> Iterator[Receipt]:
    """The receipts that can be read, for uses where a damaged one simply proves nothing."""
    for path in paths:
        try:
            yield read_receipt(tree, path)
        except BadFile as fault:
            if change:
                change.faults.append(fault)


def added_receipts(change: Change, kind: str) -> list[Receipt]:
    paths = sorted(filter(is_receipt, change.added(f"{RECEIPTS}/{kind}/")), key=time_in_name, reverse=True)
    return list(intact(change.new, paths, change))
