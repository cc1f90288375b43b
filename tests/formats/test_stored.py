"""What users stored in format 1. Never change these expectations: every release must read it whole."""

import json
import shutil

import jsonschema
import pytest
from support import ROOT, code_blocks

from bencium_gates.formats.json_file import canonical

DIGEST = "50ab770cf85b22037b6d83adf91fa1848f7326f50ce650b235af0b9c77efab52"


@pytest.fixture
def stored(empty):
    shutil.copytree(ROOT / "tests/fixtures/format-1", empty.path, dirs_exist_ok=True)
    empty.git("add", "--all")
    empty.sneak()
    return empty


def test_the_digest_is_reproduced_and_the_signed_receipt_opens_the_gate(stored):
    verdict = stored.must("deploy-gate", "--json").json
    assert (verdict["digest"], verdict["level"]) == (DIGEST, "signed by lead@example.com")


def test_the_open_plan_is_still_approved_and_the_attestation_still_carried(stored):
    assert stored.try_commit({"tax/rates.txt": "20\n"}).rules == []
    assert stored.try_commit({"prices.txt": "free\n"}).rules == ["plan/unapproved"]
    stored.discard()
    assert stored.must("verify", "--dry-run", "--json").json["rows"][1]["method"] == "carried"


def test_the_report_reads_every_receipt(stored):
    report = stored.must("report", "--json").json
    assert report["notes"] == [] and [event["kind"] for event in report["timeline"]] == ["rollback", "deploy", "deploy"]


@pytest.mark.parametrize("kind", [path.name for path in (ROOT / "tests/fixtures/format-1/.harness/receipts").iterdir()])
def test_each_kind_is_canonical_and_valid_under_the_shipped_schemas(stored, kind):
    def schema(name):
        return json.loads((ROOT / f"bencium_gates/schemas/{name}.schema.json").read_text())

    assert stored.receipts(kind)
    for text in map(stored.read, stored.receipts(kind)):
        statement = json.loads(text)
        assert canonical(statement).decode() == text
        jsonschema.validate(statement, schema("receipt"))
        jsonschema.validate(statement["predicate"], schema(f"receipt-{kind.replace('smoke', 'verify')}"))


def test_the_docs_check_a_receipt_with_git_sha256sum_and_ssh_keygen_alone(stored):
    recipe = "set -eo pipefail\n" + "".join(code_blocks("docs/receipts.md", "sh"))
    result = stored.shell(recipe)
    assert result.ok and result.out.startswith(DIGEST) and 'Good "bencium-gates-verify" signature' in result.out
    stored.sneak(
        {"é\tb\nc.txt": "x", "docs/tasks.md": "x", ".harness/plans/a/b.md": "x", ".harness/receipts/a.txt": "x"}
    )
    assert stored.shell(recipe).out.strip() == stored.gates("deploy-gate", "--json").json["digest"]
