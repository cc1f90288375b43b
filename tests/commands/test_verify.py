import json
import sys

import pytest
from support import CONFIG, Project, evidence, is_running

PASSING = "- [ ] It works\n  - Verify: `true`\n"
ATTESTED = PASSING + "\n- [ ] It reads well\n"
COVERED = ATTESTED + "  - Covers: `src/**`\n"
SEEN = evidence(("It reads well", "pass", "Read it on a phone"))


def verify(project, *options, said=None):
    return project.gates("verify", "--json", *options, *(["--evidence", "-"] if said else []), stdin=said or "")


def statuses(result):
    return [(row["status"], row["method"]) for row in result.json["rows"]]


def test_a_pass_writes_a_receipt_and_ticks_and_commits_nothing_else(gated):
    gated.configure(rows=PASSING + "\n- [deployed] Live\n  - Verify: `false`\n")
    gated.stage({"tasks.md": "staged\n"})
    assert gated.must("verify", "--commit").out.endswith("verify passed (recorded): 1 check, 1 row run, 0 attested\n")
    assert gated.git("show", "--name-only", "--format=").split() == [*gated.receipts("verify"), "ACCEPTANCE.md"]
    assert gated.read("ACCEPTANCE.md").startswith("- [x] It works") and gated.staged == ["tasks.md"]


def test_a_ticked_row_is_judged_again_and_a_failure_shows_its_tail(gated):
    gated.configure(rows="- [x] It works\n  - Verify: `seq 1000; printf '\\033[2Jsecret-%s\\n' 42; exit 3`\n")
    result = gated.gates("verify")
    assert result.code == 1 and "| 1000\n" in result.err and "| 5\n" not in result.err and "\x1b" not in result.text
    assert gated.read("ACCEPTANCE.md").startswith("- [ ] It works")
    assert gated.facts("verify")["rows"][0]["runs"][0]["exit"] == 3
    assert "secret-42" not in gated.read(gated.receipts("verify")[0])


def test_every_check_runs_in_order_from_the_root_and_equal_commands_once(gated):
    log = "echo {} >> .git/log".format
    gated.configure(checks=[log(1), "false | true", "false; true", log(2)], rows=f"- [ ] A\n  - Verify: `{log(2)}`\n")
    result = gated.gates("verify", "--json", cwd="src")
    assert [check["status"] for check in result.json["checks"]] == ["pass", "fail", "fail", "pass"]
    assert gated.read(".git/log") == "1\n2\n"


def test_jobs_run_side_by_side(gated):
    meet = "touch .git/{}; until [ -e .git/{} ]; do sleep 0.01; done".format
    gated.configure(checks=[meet("a", "b"), meet("b", "a")], verify={"timeout": 20})
    assert verify(gated, "--jobs", "2").ok


def test_a_time_limit_ends_the_children_too(gated):
    command = "(timeout 100 sleep 100 & echo $! > .git/a); setsid sleep 100 & echo $! > .git/b; sleep 100"
    gated.configure(checks=[{"name": "slow", "cmd": command, "timeout": 0.5}])
    assert verify(gated).json["checks"][0]["reason"] == "timed out after 0.5s"
    assert not is_running(int(gated.read(".git/a"))) and not is_running(int(gated.read(".git/b")))


def test_gits_repository_variables_do_not_reach_a_check(gated):
    gated.configure(checks=['test -z "${GIT_DIR-}${GIT_INDEX_FILE-}${GIT_GRAFT_FILE-}"'])
    assert gated.gates("verify", env={"GIT_DIR": str(gated.path / ".git"), "GIT_INDEX_FILE": ".git/index"}).ok


def test_a_verify_that_ran_no_command_has_failed(gated):
    gated.configure(checks=[], rows="- [ ] It reads well\n")
    result = verify(gated, said=SEEN)
    assert result.code == 1 and "no command ran" in result.json["problems"][0]


@pytest.mark.parametrize(
    "rows", ["1. It works\n", "- ✅ It works\n", "```\n- [ ] Example\n```\n", "- [deployed] Live\n"]
)
def test_zero_rows_is_an_error_that_shows_the_form(gated, rows):
    gated.configure(rows=rows)
    result = gated.gates("verify")
    assert result.code == 2 and "ACCEPTANCE.md: has no" in result.err and "- [ ] Prices" in result.err


@pytest.mark.parametrize(
    "hide",
    [
        "echo 'x = 2' > src/app.py",
        "echo 'x = 2' > src/app.py; git update-index --assume-unchanged src/app.py",
        "rm src/app.py; git update-index --skip-worktree src/app.py",
        "touch conftest.py; git config status.showUntrackedFiles no",
        "chmod +x src/app.py; git config core.fileMode false",
        "touch conftest.py; echo conftest.py >> .git/info/exclude",
        "echo '- [ ] More' >> ACCEPTANCE.md",
    ],
)
def test_the_work_tree_must_equal_head_whatever_git_status_says(gated, hide):
    gated.configure()
    assert gated.shell(hide).ok
    result = gated.gates("verify")
    assert result.code == 2 and "differs from commit" in result.err and gated.receipts("verify") == []


def test_bookkeeping_ticks_and_litter_may_differ(gated):
    gated.configure()
    gated.write({"ACCEPTANCE.md": PASSING.replace("[ ]", "[x]"), "tasks.md": "x", ".DS_Store": "", ".idea/a.xml": ""})
    gated.must("verify", "--commit")
    assert "[x]" in gated.git("show", "HEAD:ACCEPTANCE.md")


def test_a_check_that_changes_a_tracked_file_fails_the_run(gated):
    gated.configure(checks=["echo 'x = 2' > src/app.py"])
    assert verify(gated).json["problems"] == ["tracked files changed during the run: src/app.py"]
    assert gated.facts("verify")["result"] == "FAILED"


def test_a_dry_run_takes_any_tree_and_writes_nothing(gated):
    gated.configure()
    gated.write({CONFIG: "verify:\n  cmd: grep -q edited src/app.py\n", "src/app.py": "edited\n"})
    before = gated.git("status", "--porcelain", "--ignored")
    assert verify(gated, "--dry-run").json["receipt"] is None
    assert gated.git("status", "--porcelain", "--ignored") == before


class TestAttestation:
    def test_a_row_with_no_evidence_fails_and_the_form_to_fill_in_is_printed(self, gated):
        gated.configure(rows=ATTESTED)
        result = gated.gates("verify")
        form = result.out[result.out.index('{"items"') : result.out.index("]}") + 2]
        assert result.code == 1 and gated.gates("verify", "--evidence", "-", stdin=form).code == 2
        filled = form.replace("pass|fail|skip", "Pass").replace('""', '"Read it"')
        assert gated.shell(result.advice("verify"), stdin=filled).ok
        assert "1 row run, 1 attested" in gated.must("deploy-gate").out

    def test_a_pass_needs_words_and_is_not_remembered(self, gated):
        gated.configure(rows=ATTESTED)
        assert verify(gated, said=evidence(("It reads well", "pass", " "))).code == 1
        assert verify(gated, said=SEEN).ok
        assert statuses(verify(gated)) == [("pass", "run"), ("fail", "none")]

    def test_it_never_overrules_a_command(self, gated):
        gated.configure(rows="- [ ] It reads well\n  - Verify: `false`\n")
        assert statuses(verify(gated, said=SEEN)) == [("fail", "run")]

    def test_a_skip_is_partial_and_does_not_deploy(self, gated):
        gated.configure(rows=ATTESTED)
        result = verify(gated, "--commit", said=evidence(("It reads well", "skip", "No phone")))
        assert (result.code, result.json["result"]) == (1, "partial")
        assert gated.gates("deploy-gate").rules == ["deploy/failed"]

    def test_a_result_block_at_the_end_of_an_agents_answer(self, gated):
        gated.configure(rows=ATTESTED)
        block = {"_marker": "bencium-verify-result", "soft_checks_local": json.loads(SEEN)}
        answer = f"\ufeffAll good.\r\n\r\n```json\r\n{json.dumps(block)}\r\n```\r\n"
        assert verify(gated, said=answer).ok
        assert verify(gated, said=answer.replace("verify-result", "smoke-result")).code == 2

    def test_covered_rows_are_carried_while_their_files_are_unchanged(self, gated):
        gated.configure(rows=COVERED)
        assert verify(gated, "--commit", said=SEEN).ok
        gated.commit({"README.md": "# Other\n"})
        assert statuses(verify(gated, "--commit"))[1] == ("pass", "carried")
        gated.commit({"src/new.py": "x\n"})
        assert statuses(verify(gated, "--commit"))[1] == ("fail", "none")

    def test_a_later_failure_is_not_carried_over(self, gated):
        gated.configure(rows=COVERED)
        verify(gated, said=SEEN)
        verify(gated, said=evidence(("It reads well", "fail", "Cut off")))
        assert verify(gated).code == 1

    def test_covers_that_match_no_file_fail_the_row(self, gated):
        gated.configure(rows=COVERED.replace("src", "web"))
        assert "matches no file" in verify(gated, said=SEEN).json["rows"][1]["reason"]

    @pytest.mark.parametrize("covers", ["`!src/**`", "`src/**`\n  - Covers: `!*.py`"])
    def test_so_do_covers_that_exclude_every_file(self, gated, covers):
        gated.configure(rows=COVERED.replace("`src/**`", covers))
        result = verify(gated, said=SEEN)
        assert result.code == 1 and "leaves no file" in result.json["rows"][1]["reason"]

    def test_an_unattended_run_keeps_what_was_attested_for_this_very_content(self, gated):
        gated.configure(rows=ATTESTED)
        verify(gated, "--commit", said=SEEN)
        assert verify(gated, "--commit", "--unattended").ok
        gated.commit({"README.md": "# Other\n"})
        assert verify(gated, "--unattended").code == 1

    def test_a_person_is_asked_at_a_terminal(self, gated):
        gated.configure(rows=ATTESTED)
        assert gated.converse(["verify"], ("Does it hold?", "pass"), ("What did you see?", "All of it")) == 0
        assert gated.facts("verify")["rows"][1]["evidence"] == "All of it"


@pytest.mark.parametrize(
    ("answer", "row", "result"),
    [
        (evidence(("It works", "pass", "Read the diff")), "true", "passed"),
        (evidence(("It works", "pass", "Read the diff")), "false", "failed"),
        (evidence(("It works", "fail", "It is a stub")), "true", "failed"),
        (evidence(("It works", "skip", "Cannot tell")), "true", "partial"),
        (evidence(), "true", "failed"),
        ("", "true", "failed"),
    ],
)
def test_the_stricter_of_reviewer_and_command_wins_and_silence_fails(gated, answer, row, result):
    gated.write({".git/answer": answer})
    gated.configure(rows=PASSING.replace("true", row), verify={"reviewer": "cat > .git/asked; cat .git/answer"})
    assert verify(gated).json["result"] == result
    asked = json.loads(gated.read(".git/asked"))
    assert asked["rows"][0]["text"] == "It works" and "+x = 1" in asked["diff"]


class TestReports:
    SUITE = """import pytest
class TestCard:
    @pytest.mark.parametrize("year", [1999, 2001])
    def test_expired(self, year): assert year
@pytest.mark.skip
def test_later(): pass
"""

    def setup_rows(self, project: Project, command, *tests):
        rows = "".join(f"- [ ] Row {n}\n  - Test: `{test}`\n" for n, test in enumerate(tests))
        project.configure(checks=[{"name": "tests", "cmd": command, "junit": "report.xml"}], rows=rows)

    def test_rows_pass_on_tests_that_ran_and_passed(self, gated):
        gated.sneak({"test_cards.py": self.SUITE})
        found = ["test_expired", "test_expired[1999]", "TestCard.test_expired", "test_cards.py::TestCard::test_expired"]
        missing = ["test_later", "test_exp", "TestCash::test_expired"]
        self.setup_rows(gated, f"{sys.executable} -m pytest -q test_cards.py --junitxml=report.xml", *found, *missing)
        assert [status for status, _ in statuses(verify(gated))] == ["pass"] * 4 + ["fail"] * 3

    @pytest.mark.parametrize("command", ["true", "cp -p .git/old.xml report.xml"])
    def test_the_last_runs_report_is_refused(self, gated, command):
        self.setup_rows(gated, command, "test_a")
        report = '<testsuite><testcase name="test_a"/></testsuite>'
        gated.write({"report.xml": report, ".git/old.xml": report})
        gated.shell("touch -t 202001010000 .git/old.xml")
        assert "did not write the report" in verify(gated).json["checks"][0]["reason"]

    @pytest.mark.parametrize(
        ("report", "reason"),
        [
            ("<testsuites/>", "no test that ran"),
            ('<testsuite><testcase name="a"><skipped/></testcase></testsuite>', "no test that ran"),
            ('<testsuite><testcase name="a"><error/></testcase></testsuite>', "a failed test"),
            ("<testsuite", "not valid XML"),
        ],
    )
    def test_exit_0_is_not_enough(self, gated, report, reason):
        self.setup_rows(gated, f"echo '{report}' > report.xml", "a")
        assert reason in verify(gated).json["checks"][0]["reason"]


def test_the_evidence_file_may_lie_in_the_work_tree(gated):
    gated.configure(rows=ATTESTED)
    gated.write({"src/seen.json": SEEN})
    assert gated.gates("verify", "--evidence", "seen.json", cwd="src").ok
