"""Reports that Vitest 3, Jest 30 and Node 20 wrote for the same four tests."""

import shutil

import pytest
from support import ROOT

from bencium_gates.formats import junit


@pytest.mark.parametrize("runner", ["vitest", "jest", "node"])
def test_tests_are_found_by_the_names_that_people_know(tmp_path, runner):
    report = junit.ExpectedReport(f"{tmp_path}/**/*.xml")
    shutil.copy(ROOT / f"tests/fixtures/junit/{runner}.xml", tmp_path)
    cases = report.cases()
    expected = {
        "refuses an expired card": ["passed"],
        "cards > refuses an expired card": ["passed"],
        "stands alone": ["passed"],
        "takes gift cards": ["skipped"],
        "rounds": ["failed"],
        "expired card": [],
        "cash > rounds": [],
    }
    assert {name: [case.status for case in junit.named(cases, name)] for name in expected} == expected
