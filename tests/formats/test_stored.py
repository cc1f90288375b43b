"""What users stored in format 1. Never change these expectations: every release must read it whole."""

import json
import shutil

import jsonschema
import pytest
from support import ROOT, code_blocks

from bencium_gates.formats.json_file import canonical
from bencium_gates.receipts import KINDS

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


class TestDeploysFromBeforeTheLedger:
    def test_they_are_productions_earliest_entries(self, stored):
        assert stored.must("status", "--json").json["environments"]["production"]["live"]["presumed"]
        stored.must("deploy")
        kinds = [event["kind"] for event in stored.must("report", "--json").json["timeline"]]
        assert kinds == ["deploy", "rollback", "deploy", "deploy"] and len(stored.entries()) == 3

    def test_a_rollback_that_no_person_has_answered_holds_wherever_it_lies(self, stored):
        stored.git("branch", "elsewhere")
        stored.sneak({stored.receipts("verify")[-1]: None, **dict.fromkeys(stored.receipts("rollback"))})
        assert stored.gates("deploy-gate").rules == ["deploy/rolled-back"]
        stored.sneak({"README.md": "Notes\n"})
        assert "deploy/rolled-back" in stored.gates("deploy-gate").rules


class TestTheLedger:
    @pytest.fixture
    def stored(self, empty):
        for branch, folder in (("bencium-receipts", "ledger"), ("main", "project")):
            empty.git("switch", "--quiet", "--orphan", branch)
            shutil.copytree(ROOT / "tests/fixtures/format-1-ledger" / folder, empty.path, dirs_exist_ok=True)
            empty.git("add", "--all")
            empty.sneak()
        return empty

    def test_its_signed_resume_still_lifts_the_hold(self, stored):
        timeline = stored.must("report", "--json").json["timeline"]
        assert [event["kind"] for event in timeline] == ["resume", "rollback", "deploy", "deploy"]
        assert {event["level"] for event in timeline} == {"recorded", "signed by lead@example.com"}
        assert stored.must("status", "--json").json["environments"]["production"]["hold"] is None
        assert stored.gates("deploy-gate", "--env", "staging").rules == []

    def test_every_file_is_read_by_its_kind(self):
        paths = list((ROOT / "tests/fixtures/format-1-ledger").glob("*/.harness/receipts/*/*.json"))
        assert {"request", "resume", "pull-request"} <= {path.parent.name for path in paths}
        for path in paths:
            assert canonical(KINDS[path.parent.name].parse(path.read_bytes())["statement"]) == path.read_bytes()
