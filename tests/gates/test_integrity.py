import json

import pytest
from support import CONFIG, LENIENT, ONE_TEST, POLICY, STRICT, TESTS, record

TEST_FILE = "tests/test_app.py"
WEAKENED = ["integrity/check-weakened"]


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        (ONE_TEST, "test-removed"),
        (None, "test-removed"),
        ("@pytest.mark.skip\n" + TESTS, "test-skipped"),
        (TESTS.replace("add(1, 2) == 3", "True"), "assertion-weakened"),
    ],
)
def test_a_lowered_bar_is_refused_until_the_printed_waiver_is_given(gated, text, rule):
    refused = gated.try_commit({TEST_FILE: text})
    assert refused.rules == [f"integrity/{rule}"]
    assert gated.shell(refused.advice("waive") + " --by Reviewer").ok
    assert gated.try_commit().rules == []
    assert gated.gates("audit").labelled("waived") == [f"integrity/{rule}"]


@pytest.mark.parametrize(
    ("path", "before", "after"),
    [
        ("a.test.js", "it('adds', () => { expect(add()).toBe(3) })\n", "it.skip('adds', () => { expect(add()).toBe(3) })\n"),
        ("a.spec.ts", "test('adds', () => { expect(add()).toBe(3) })\n", "test.only('adds', () => { expect(add()).toBe(3) })\n"),
        ("a_test.go", "func TestA(t *testing.T) {\n\tt.Fatal(1)\n}\n", "func TestA(t *testing.T) {\n\tt.Skip()\n\tt.Fatal(1)\n}\n"),
        ("src/lib.rs", "#[test]\nfn adds() { assert!(a()); }\n", "#[test]\n#[ignore]\nfn adds() { assert!(a()); }\n"),
        ("ATest.java", "class ATest { @Test void a() { assertTrue(b()); } }", "class ATest { @Disabled @Test void a() { assertTrue(b()); } }"),
    ],
)  # fmt: skip
def test_every_language_reaches_the_hook(gated, path, before, after):
    gated.commit({path: before})
    assert gated.try_commit({path: after}).rules == ["integrity/test-skipped"]


def test_moving_tests_is_honest(gated):
    assert gated.try_commit({TEST_FILE: None, "tests/unit/test_math.py": TESTS}).rules == []


@pytest.mark.parametrize("folder", ["tests/.old", "build"])
def test_moving_tests_to_where_no_runner_looks_is_not(gated, folder):
    assert gated.try_commit({TEST_FILE: None, f"{folder}/test_app.py": TESTS}).rules == ["integrity/test-removed"]


def test_without_a_policy_integrity_only_warns(project):
    result = project.try_commit({TEST_FILE: ONE_TEST})
    assert result.ok and result.err.count("warning[integrity/test-removed]") == 1


def test_a_waiver_lifts_only_what_it_lists_and_only_in_its_own_change(gated):
    gated.stage({TEST_FILE: ONE_TEST})
    gated.waive()
    assert gated.try_commit({TEST_FILE: ""}).rules == ["integrity/test-removed"]
    gated.commit({TEST_FILE: TESTS})
    assert gated.try_commit({TEST_FILE: ONE_TEST}).rules == ["integrity/test-removed"]


def test_the_waive_advice_works_after_commit_all(gated):
    gated.write({TEST_FILE: ONE_TEST})
    assert gated.shell(gated.try_commit({}, "Trim", "-a").advice("waive") + " --by Reviewer").ok
    assert gated.try_commit({}, "Trim", "-a").rules == []


def test_by_default_an_agent_cannot_waive(project):
    project.commit({POLICY: "version: 1\n"})
    project.stage({TEST_FILE: ONE_TEST})
    refused = project.gates("waive", "Flaky", "--by", "Reviewer")
    assert refused.code == 1 and "needs a person at a terminal" in refused.err and project.receipts("waiver") == []


def test_padding_a_test_file_past_the_size_limit_hides_nothing(gated):
    assert gated.try_commit({TEST_FILE: ONE_TEST + "#" * 5_000_001}).rules == ["integrity/test-removed"]


@pytest.mark.parametrize("path", [TEST_FILE, "requirements.txt"])
def test_a_file_too_large_to_read_is_neither_passed_nor_taken_for_emptied(gated, path):
    huge = gated.read(path) + "#" * 10_000_001
    refused = gated.try_commit({path: huge})
    assert refused.rules == WEAKENED and "larger than the limit of 10 MB" in refused.err
    gated.waive()
    gated.commit()
    assert gated.try_commit({path: huge.replace("3", "4")}).rules == WEAKENED


def test_settings_too_large_to_read_are_not_said_to_have_lost_their_floor(gated):
    floor = "[report]\nfail_under = 90\n"
    gated.commit({".coveragerc": floor})
    refused = gated.try_commit({".coveragerc": floor + "#" * 10_000_001})
    assert refused.rules == WEAKENED and "larger than the limit" in refused.err and "is gone" not in refused.err


def test_a_check_may_be_added_or_renamed_but_not_changed(gated):
    gated.configure(checks=[{"name": "tests", "cmd": "pytest", "junit": "r.xml"}])
    assert gated.try_commit({CONFIG: "verify:\n  cmd:\n    - ruff\n    - {name: unit, cmd: pytest, junit: r.xml}\n"}).ok
    for config in ("verify:\n  cmd: [ruff, pytest]\n", "verify:\n  cmd: []\n", None):
        assert gated.try_commit({CONFIG: config}).rules == WEAKENED


def test_a_waiver_for_a_check_binds_to_its_new_content(gated):
    gated.configure(checks=["pytest"])
    gated.stage({CONFIG: "verify:\n  cmd: pytest -q\n"})
    gated.waive()
    assert gated.try_commit({CONFIG: "verify:\n  cmd: true\n"}).rules == WEAKENED
    assert gated.try_commit({CONFIG: "verify:\n  cmd: pytest -q\n"}).rules == []


def test_the_scripts_that_a_check_executes_are_part_of_it(gated):
    package = {"scripts": {"test": "jest", "start": "node ."}}
    gated.configure(checks=["bash scripts/check.sh", "npm test"])
    gated.commit({"scripts/check.sh": "pytest\n", "package.json": json.dumps(package)})
    assert gated.try_commit({"package.json": json.dumps(package).replace("node .", "node app")}).rules == []
    assert gated.try_commit({"package.json": json.dumps(package).replace("jest", "true")}).rules == WEAKENED
    gated.discard()
    assert gated.try_commit({"scripts/check.sh": "pytest || true\n"}).rules == WEAKENED


def test_test_settings_may_not_deselect_more(gated):
    gated.commit({"pytest.ini": "[pytest]\naddopts = -q\n"})
    assert gated.try_commit({"pytest.ini": "[pytest]\naddopts = -q --deselect tests/test_app.py\n"}).rules == WEAKENED


ROWS = "- [ ] Rounds\n  - Verify: `pytest`\n\n- [ ] Reads well\n  - Covers: `src/**`\n\n- [deployed] Live\n"


@pytest.mark.parametrize(
    ("old", "new", "rules"),
    [
        ("Rounds", "Rounds a bit", ["integrity/row-removed"]),
        ("- [ ] Rounds", "- Rounds", ["integrity/row-removed"]),
        ("[deployed] Live", "[ ] Live", ["integrity/row-removed"]),
        ("- [deployed] Live", "<!--\n- [deployed] Live\n-->", ["integrity/row-removed"]),
        ("`pytest`", "`true`", WEAKENED),
        ("  - Covers: `src/**`\n", "", WEAKENED),
        ("- [ ] Reads well", "*   [ ] Reads\n    well", WEAKENED),
        ("- [ ] Reads well", "- [ ] New\n\n* [ ] Reads\n  well\n  - Verify: `true`", []),
    ],
)
def test_rows_and_their_proofs(gated, old, new, rules):
    gated.configure(rows=ROWS)
    assert gated.try_commit({"ACCEPTANCE.md": ROWS.replace(old, new)}).rules == rules


@pytest.mark.parametrize(
    "policy",
    [
        None,
        LENIENT,
        STRICT + "disable: [plan/unapproved]\n",
        STRICT.replace("true\n", "true\n  free: [src/]\n", 1),
        STRICT.replace("waiver]", "waiver, done]"),
        STRICT + "decisions:\n  dirs: [elsewhere]\n",
        STRICT.replace("acceptance:\n", "acceptance:\n  file: other.md\n"),
        STRICT + f"audit:\n  since: {'0' * 39}1\n",
    ],
)
def test_the_policy_cannot_loosen_itself(strict, policy):
    assert strict.try_commit({POLICY: policy}).rules == ["integrity/policy-changed"]


def test_the_old_policy_judges_the_change_that_replaces_it(strict):
    assert strict.try_commit({POLICY: LENIENT, "src/app.py": "x = 2\n"}).rules == [
        "integrity/policy-changed",
        "plan/unapproved",
    ]


def test_a_stricter_policy_passes(gated):
    stricter = STRICT.replace(", waiver", "") + 'signed: [verify]\ndecisions:\n  paths: ["src/"]\n# a comment\n'
    assert gated.try_commit({POLICY: stricter}).rules == []


def test_a_first_policy_is_held_against_the_defaults(project):
    assert project.try_commit({POLICY: LENIENT}).rules == ["integrity/policy-changed"]
    project.discard()
    project.commit({"docs/adr/0001-x.md": record("X")})
    assert project.try_commit({POLICY: "decisions:\n  dirs: [.harness/archive, docs/adr]\n"}).rules == []


def test_a_disabled_rule_is_silent(project):
    project.sneak({POLICY: "disable: [Integrity/Test-Removed]\n"})
    assert project.try_commit({TEST_FILE: ONE_TEST}).text == ""


def test_a_broken_policy_stops_everything_but_its_repair(strict):
    assert "gates.yaml: line 2" in strict.try_commit({POLICY: "plan:\n\trequired: true\n"}).err
    strict.sneak()
    strict.stage({"README.md": "x\n"})
    assert strict.gates("hook", "pre-commit").code == 2
    strict.discard()
    assert strict.try_commit({POLICY: LENIENT}).rules == ["integrity/policy-changed"]
    assert strict.try_commit({POLICY: STRICT}).rules == []


def test_a_receipt_may_be_reformatted_but_not_edited_or_deleted(gated):
    gated.configure()
    gated.must("verify", "--commit")
    [path] = gated.receipts("verify")
    assert (
        gated.try_commit({path: json.dumps(json.loads(gated.read(path)), indent=4).replace("\n", "\r\n")}).rules == []
    )
    assert gated.try_commit({path: gated.read(path).replace("Dev", "Eve")}).rules == ["integrity/record-rewritten"]
    assert gated.try_commit({path: None}).rules == ["integrity/record-rewritten"]


def test_a_branch_cannot_lose_a_receipt_that_it_made(gated):
    gated.configure(checks=["false"])
    gated.git("switch", "--quiet", "--create", "side")
    gated.gates("verify", "--commit")
    assert gated.try_commit({gated.receipts("verify")[0]: None}).rules == ["integrity/record-rewritten"]


def test_an_accepted_decision_may_gain_lines_or_a_status_only(gated):
    path, text = ".harness/archive/0001-decision-x.md", record("Use X")
    gated.commit({path: text})
    assert gated.try_commit({path: text.replace("accepted", "deprecated") + "\nIt aged badly.\n"}).rules == []
    assert gated.try_commit({path: text.replace("accepted", "proposed") + "\nIt aged badly.\n"}).rules == [
        "integrity/record-rewritten"
    ]
    assert gated.try_commit({path: text.replace("simplest", "worst")}).rules == ["integrity/record-rewritten"]
    assert gated.try_commit({path: None}).rules == ["integrity/record-rewritten"]


WORKFLOW = """on: [push, pull_request]
jobs:
  audit:
    steps:
      - uses: owner/bencium-gates/ci@v1.2.0
        with: {gate: audit}
  gate:
    steps:
      - uses: owner/bencium-gates/ci@v1.2.0
        with:
          gate: deploy
  ship:
    needs: [audit, gate]
    steps:
      - run: ./ship
"""
HOOKS = "repos:\n- repo: ../gates\n  rev: v1.2.0\n  hooks:\n  - id: bencium-pre-commit\n  - id: bencium-backstop\n"
FLOW, RUNNER = ".github/workflows/ci.yml", ".pre-commit-config.yaml"


@pytest.mark.parametrize(
    ("path", "old", "new", "is_weaker"),
    [
        (FLOW, "v1.2.0", "v1.10.0", False),
        (FLOW, "./ship", "./ship --fast", False),
        (FLOW, "./ship", "exit 0", False),
        (FLOW, "  ship:", "  release:", False),
        (FLOW, "[push, pull_request]", "{pull_request: {branches: [main], types: [opened, synchronize]}}", False),
        (FLOW, "[push, pull_request]", "{pull_request: {branches: [never]}}", True),
        (FLOW, "jobs:", "env: {OVERRIDE: --allow-override}\njobs:", True),
        (FLOW, "v1.2.0", "v0.1.0rc1", True),
        (FLOW, "v1.2.0", "v1.1.0", True),
        (FLOW, "owner/", "stranger/", True),
        (FLOW, "[audit, gate]", "audit", True),
        (FLOW, "  ship:\n    needs: [audit, gate]", "  release:", True),
        (FLOW, "  ship:\n", "  ship:\n    if: always()\n", True),
        (FLOW, "  gate:\n", "  gate:\n    continue-on-error: true\n", True),
        (FLOW, "  audit:\n", "  audit:\n    if: false\n", True),
        (FLOW, "gate: deploy\n", "gate: deploy\n          rerun: false\n", True),
        (FLOW, ", pull_request", "", True),
        (RUNNER, "v1.2.0", "v2.0.0", False),
        (RUNNER, "v1.2.0", "v0.9.0", True),
        (RUNNER, "  - id: bencium-backstop\n", "", True),
        (RUNNER, "backstop\n", "backstop\n    stages: [manual]\n", True),
        (RUNNER, "backstop\n", "backstop\n    entry: 'true'\n", True),
        ("lefthook.yml", "pre-commit\n", "pre-commit || true\n", True),
        ("lefthook.yml", "pre-commit\n", "pre-commit\nother:\n  skip: true\n", False),
        (".husky/pre-commit", "commit\n", "commit || exit 1\n", False),
        (".husky/pre-commit", "commit\n", "commit | tee log\n", True),
        (".husky/pre-commit", "bencium", "if ! bencium", True),
        (".husky/pre-commit", "bencium", "set +e\nbencium", True),
        (".husky/pre-commit", "bencium", "exit 0\nbencium", True),
        (".husky/pre-commit", "bencium", "# bencium", True),
    ],
)
def test_hooks_and_workflows_may_not_drop_or_downgrade_us(gated, path, old, new, is_weaker):
    call = "bencium-gates hook pre-commit\n"
    text = {FLOW: WORKFLOW, RUNNER: HOOKS, "lefthook.yml": f"run: {call}"}.get(path, call)
    gated.sneak({path: text})
    gated.stage({path: text.replace(old, new)})
    assert gated.gates("hook", "pre-commit").rules == WEAKENED * is_weaker


def test_breaking_the_workflow_that_runs_us_is_an_error_and_then_a_finding(gated):
    gated.sneak({FLOW: WORKFLOW, ".github/workflows/other.yml": "on: push\n"})
    assert gated.try_commit({".github/workflows/other.yml": "on: ["}).rules == []
    assert (
        f"error: {FLOW}: line 4: not valid YAML" in gated.try_commit({FLOW: WORKFLOW.replace("jobs:", "jobs: [")}).err
    )
    assert gated.gates("audit", gated.sneak()).rules == WEAKENED
