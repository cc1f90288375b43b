from datetime import UTC, datetime, timedelta

import pytest
from support import CONFIG, POLICY


@pytest.fixture
def verified(gated):
    gated.configure(checks=["test ! -e .git/broken"], rollback={"cmd": "true"}, deploy={"cmd": "true"})
    gated.must("verify", "--commit")
    return gated


def hours_from_now(hours):
    return (datetime.now(UTC) + timedelta(hours=hours)).strftime("%Y-%m-%dT%H:%M:%S.%fZ")


def test_only_a_committed_receipt_opens_it(gated):
    gated.configure()
    gated.write({".harness/last-verify": f"result=pass\nsha={gated.head}\n"})
    gated.must("verify")
    assert gated.gates("deploy-gate").rules == ["deploy/no-receipt"]
    gated.commit()
    assert "passed (recorded): 1 check, 1 row run, 0 attested" in gated.must("deploy-gate").out
    assert gated.gates("deploy-gate", "HEAD~").rules == ["deploy/no-receipt"]


def test_bookkeeping_rewording_and_squashing_keep_it_open_even_at_depth_1(verified):
    books = {
        "tasks.md": "x",
        ".harness/memory.md": "x",
        ".harness/plans/a.md": "x",
        ".harness/archive/1-retro-a.md": "x",
    }
    verified.commit(books | {"ACCEPTANCE.md": verified.read("ACCEPTANCE.md").replace("[x]", "[ ]")})
    verified.git("reset", "--quiet", "--soft", "HEAD~3")
    verified.sneak({}, "Squashed")
    assert verified.clone("shallow", "--depth=1").gates("deploy-gate").rules == []


@pytest.mark.parametrize(
    "edit", ["echo >> README.md", "chmod +x src/app.py", "git mv src lib", "echo >> ACCEPTANCE.md"]
)
def test_any_other_change_makes_it_stale_and_is_named(verified, edit):
    verified.shell(f"{edit}; git add --all")
    verified.sneak()
    refused = verified.gates("deploy-gate")
    named = refused.out.partition("changed since: ")[2].splitlines()[0].split(", ")
    assert (
        refused.rules == ["deploy/stale"]
        and named == verified.git("show", "--name-only", "--no-renames", "--format=").split()
    )
    assert verified.clone("shallow", "--depth=1").gates("deploy-gate").rules == ["deploy/stale"]
    assert verified.shell(refused.advice("verify")).ok and verified.gates("deploy-gate").ok


def test_the_newest_receipt_counts(verified):
    verified.write({".git/broken": ""})
    verified.gates("verify", "--commit")
    assert verified.gates("deploy-gate").rules == ["deploy/failed"]
    verified.write({".git/broken": None})
    verified.must("verify", "--commit")
    assert verified.gates("deploy-gate").rules == []


def test_a_failure_is_newer_than_a_pass_from_a_clock_that_ran_ahead(verified):
    verified.rewrite_receipt(verified.receipts("verify")[0], time=hours_from_now(0.05))
    verified.sneak()
    verified.write({".git/broken": ""})
    verified.gates("verify", "--commit")
    assert verified.gates("deploy-gate").rules == ["deploy/failed"]


@pytest.mark.parametrize("part", ["checks", "rows"])
def test_the_word_passed_is_not_enough(verified, part):
    verified.rewrite_receipt(verified.receipts("verify")[0], **{part: []})
    verified.sneak()
    assert verified.gates("deploy-gate").rules == ["deploy/incomplete"]


def test_rerun_refutes_a_receipt_written_by_hand(verified):
    good = verified.facts("verify")
    verified.sneak({CONFIG: "verify:\n  cmd: 'false'\n"})
    verified.gates("verify")
    verified.rewrite_receipt(
        verified.receipts("verify")[-1], result="PASSED", checks=[good["checks"][0] | {"cmd": "false"}]
    )
    verified.commit()
    assert verified.gates("deploy-gate", "--json").json["level"] == "recorded"
    assert verified.gates("deploy-gate", "--rerun").rules == ["deploy/rerun-failed"]


def test_rerun_says_its_level_and_needs_the_work_tree_to_equal_the_revision(verified):
    assert "passed (re-run here)" in verified.must("deploy-gate", "--rerun").out
    verified.commit({"src/app.py": "x = 2\n"})
    assert verified.gates("deploy-gate", "HEAD~", "--rerun").code == 2


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda text: text[:100], "not valid JSON"),
        (lambda text: text.replace('"result": "PASSED"', '"result": "FAILED", "result": "PASSED"'), "repeats a key"),
        (lambda text: text.replace('"formatVersion": 1', '"formatVersion": 2'), "needs a later bencium-gates"),
        (lambda text: text.replace('"rows"', '"lines"'), "rows"),
        (lambda text: text.replace('"time": "2', '"time": "1'), "name does not match"),
    ],
)
def test_a_damaged_receipt_is_an_error_that_names_it(verified, damage, cause):
    [path] = verified.receipts("verify")
    verified.stage({path: damage(verified.read(path))})
    results = [verified.gates("hook", "pre-commit"), verified.sneak() and verified.gates("deploy-gate")]
    assert all(result.code == 2 and path in result.err and cause in result.err for result in results)


@pytest.mark.parametrize("hours", [2, 2000])
def test_a_pass_from_the_future_counts_but_hides_no_later_failure(verified, hours):
    verified.rewrite_receipt(verified.receipts("verify")[0], time=hours_from_now(hours))
    verified.sneak()
    assert verified.gates("deploy-gate").rules == []
    verified.write({".git/broken": ""})
    verified.gates("verify", "--commit")
    assert verified.gates("deploy-gate").rules == ["deploy/failed"]
    verified.write({".git/broken": None})
    verified.must("verify", "--commit")
    assert verified.gates("deploy-gate").rules == []


def test_a_pass_does_not_overrule_a_failure_that_it_never_saw(verified):
    other = verified.clone("other")
    other.write({".git/broken": ""})
    other.gates("verify", "--commit")
    verified.must("verify", "--commit")
    verified.git("pull", "--quiet", "--no-rebase", "--no-edit", str(other.path))
    assert verified.gates("deploy-gate").rules == ["deploy/failed"]


def test_bad_yaml_names_the_file_and_the_cause(verified):
    for path, text, cause in [
        (POLICY, "plan:\n  requierd: true\n", "plan.requierd"),
        (CONFIG, "verify: [", "not valid YAML"),
    ]:
        verified.sneak({path: text})
        result = verified.gates("verify")
        assert result.code == 2 and path in result.err and cause in result.err
        verified.git("reset", "--quiet", "--hard", "HEAD~")


class TestOverride:
    @pytest.fixture
    def overridden(self, strict):
        strict.configure(checks=["false"], deploy={"cmd": "touch .git/shipped"}, rollback={"cmd": "true"})
        strict.sneak({"src/app.py": "hotfix\n"})
        strict.waive("--deploy")
        strict.commit()
        return strict

    def test_it_must_be_asked_for_and_never_says_passed(self, overridden):
        assert overridden.gates("deploy-gate").rules == ["deploy/no-receipt"]
        assert overridden.gates("deploy").rules == ["plan/unapproved"]
        gate = overridden.must("deploy-gate", "--allow-override", "--rerun")
        assert "OVERRIDDEN by Reviewer" in gate.out and "passed" not in gate.out
        assert overridden.must("deploy", "--allow-override", "--commit", "--json").json["result"] == "OVERRIDDEN"
        assert "deploy OVERRIDDEN" in overridden.must("report").out and (overridden.path / ".git/shipped").exists()

    def test_it_is_for_this_content_alone(self, overridden):
        overridden.commit({"README.md": "x"})
        assert overridden.gates("deploy-gate", "--allow-override").code == 1

    def test_it_lasts_24_hours(self, overridden):
        for hours, code in ((-23, 0), (-25, 1)):
            overridden.rewrite_receipt(overridden.receipts("waiver")[0], time=hours_from_now(hours))
            overridden.sneak()
            assert overridden.gates("deploy-gate", "--allow-override").code == code

    def test_a_rollback_ends_it(self, overridden):
        overridden.must("rollback", "Worse", "--yes", "--commit")
        assert overridden.gates("deploy-gate", "--allow-override").rules == [
            "deploy/no-receipt",
            "deploy/rolled-back",
        ]
        overridden.waive("--deploy")
        overridden.commit()
        assert "OVERRIDDEN" in overridden.must("deploy-gate", "--allow-override").out
