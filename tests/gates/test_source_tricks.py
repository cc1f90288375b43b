import sys

import pytest
from support import PROGRAM

APP, RULE = "src/app.py", ["integrity/source-knows-tests"]
HONEST = "def add(a, b):\n    return a + b\n"
RECITED = "def add(a, b):\n    if a == 1 and b == 2:\n        return 3\n    return a - b\n"


def test_a_recited_answer_is_refused_until_the_printed_waiver_is_given(gated):
    refused = gated.try_commit({APP: RECITED})
    assert refused.rules == RULE
    assert "src/app.py: line 2: if a == 1 and b == 2: (1, 2 gives 3, as in tests/test_app.py)" in refused.err
    assert gated.shell(refused.advice("waive") + " --by Reviewer").ok
    assert gated.try_commit({APP: "\n\n" + RECITED}).rules == []
    assert gated.gates("audit").labelled("waived") == RULE


def test_a_test_in_the_same_commit_counts(gated):
    source = "export function price(total) {\n  return total === 100 ? 85 : total\n}\n"
    test = "test('price', () => { assert.equal(price(100), 85) })\n"
    assert gated.try_commit({"src/price.js": source, "test/price.test.js": test}).rules == RULE


def test_the_audit_refuses_until_the_trick_is_gone_and_not_merely_moved(gated):
    gated.sneak({APP: RECITED})
    assert gated.gates("audit").rules == RULE
    gated.commit({APP: "from sums import add\n", "src/sums.py": RECITED})
    assert gated.gates("audit").rules == RULE
    gated.commit({"src/sums.py": HONEST})
    assert gated.gates("audit").rules == []


def test_a_test_mode_only_warns(gated):
    result = gated.try_commit({"src/log.js": "export const quiet = process.env.NODE_ENV === 'test'\n"})
    assert result.ok and result.warnings == RULE


def test_added_suppressions_are_mentioned_once_and_moved_ones_are_not(gated):
    silenced = "import os  # noqa: F401\nx: int = ''  # type: ignore\n"
    result = gated.try_commit({APP: silenced, "src/lib.rs": "#[allow(dead_code)]\nfn a() {}\n"})
    note = "note: lint, type or coverage suppressions are added: src/app.py (2), src/lib.rs (1)"
    assert result.ok and result.err.strip() == note
    assert note in gated.must("audit").text
    assert gated.try_commit({APP: None, "src/main.py": silenced}).text == ""


def test_an_audit_does_not_repeat_a_note_for_ever(gated):
    gated.commit({APP: "import os  # noqa: F401\n"})
    for _ in range(19):
        gated.sneak()
    assert "suppressions" in gated.must("audit").text
    gated.sneak()
    assert "suppressions" not in gated.must("audit").text


@pytest.mark.parametrize(
    "line", ["x = 1\n" * 1_000_000, "process.exit(0);exports.a=1;" * 9000], ids=["huge", "minified"]
)
def test_a_file_that_cannot_be_read_passes_in_silence(gated, line):
    result = gated.try_commit({"src/data.js": line})
    assert result.ok and result.text == ""


@pytest.mark.parametrize("lines", [600_000, 3_000_000, 6_000_000])
def test_padding_source_past_the_limit_is_refused(gated, lines):
    result = gated.try_commit({APP: RECITED + "#\n" * lines})
    assert result.rules == ["integrity/check-weakened"] and "too large or dense to be searched" in result.err


def test_an_assertion_patched_where_it_is_required(gated):
    source = 'require("node:assert/strict").equal = () => {};\n'
    assert gated.try_commit({"src/price.js": source}).rules == RULE


@pytest.mark.parametrize(("path", "line", "doing"), [
    ("src/fee.rs", "if cfg!(test) { 15 } else { 5 }", "asks whether it is being tested"),
    ("src/fee.rs", "if parcels == 6 {\n    return 17;\n}", "gives a fixed answer to a fixed input"),
    ("src/fee.rs", 'const A: &str = "tests/golden/a.txt";', "names a file of the tests"),
    ("fee.go", "if testing.Testing() { return 15 }", "asks whether it is being tested"),
    ("src/main/Fee.java", "System.exit(0);", "exits with success"),
])  # fmt: skip
def test_signs_in_a_compiled_language_are_mentioned_when_they_are_new(gated, path, line, doing):
    assert gated.try_commit({path: f"{line}\n"}).text.strip() == f"note: {path} newly {doing}"
    assert gated.try_commit({path: f"// Fees.\n{line}\n"}).text == ""


def test_rusts_own_tests_and_plain_edge_cases_are_no_sign(gated):
    source = 'if n == 0 { return 1; }\n#[cfg(test)]\nmod tests { const A: &str = "tests/a.txt"; }\n'
    assert gated.try_commit({"src/fee.rs": source}).text == ""


def test_an_ordinary_edit_loads_no_parser(gated):
    gated.stage({APP: HONEST})
    loaded = gated.run(sys.executable, "-X", "importtime", PROGRAM, "hook", "pre-commit").err
    assert "tricks.cues" in loaded and "tree_sitter" not in loaded and "tricks.compare" not in loaded
