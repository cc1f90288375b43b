import json
import shutil

import pytest
from support import LENIENT, ONE_TEST, POLICY, STRICT, TESTS, evidence, record, requirements

EDIT = {"src/app.py": "x = 2\n"}
TEST_FILE = "tests/test_app.py"
REDIS = requirements("flask==3.0", "redis")
USE_REDIS = {".harness/archive/0001-decision-use-redis.md": record("Use redis")}
UNAPPROVED = ["plan/unapproved"]


def test_json_is_one_document_with_the_promised_fields(strict):
    commit = strict.sneak(EDIT)
    result = strict.gates("audit", "--json")
    [finding] = result.json["findings"]
    assert (result.code, result.json["result"]) == (1, "refused")
    assert finding.keys() >= {"message", "help"}
    expected = {"rule": "plan/unapproved", "severity": "error", "commit": commit, "path": "src/app.py", "waived": False}
    assert finding.items() >= expected.items()


def test_an_error_is_json_too(strict):
    result = strict.gates("audit", f"{'1' * 40}..HEAD", "--json")
    assert (result.code, result.json["result"]) == (2, "error") and "is not a commit" in result.err


def test_it_runs_on_any_repository_even_a_bare_one(project):
    start = project.head
    project.sneak(REDIS)
    assert project.clone("bare.git", "--bare").gates("audit", f"{start}..HEAD").rules == ["decision/missing"]


def test_a_branch_is_one_change_and_a_line_is_steps(strict):
    start = strict.head
    strict.sneak(EDIT)
    strict.sneak({"src/app.py": "x = 1\n"})
    assert strict.gates("audit", f"{start}...HEAD").rules == []
    assert strict.gates("audit", f"{start}..HEAD").rules == UNAPPROVED


def test_a_branch_is_judged_under_the_policy_of_its_target(gated):
    side = gated.worktree("side")
    side.commit(EDIT)
    gated.commit({POLICY: STRICT})
    assert side.gates("audit").rules == UNAPPROVED


def test_a_merge_is_one_step_with_all_its_messages_and_its_own_edits(gated):
    gated.commit(USE_REDIS)
    gated.sneak(REDIS)
    gated.git("switch", "--quiet", "--create", "side")
    gated.commit(requirements("flask==3.0"), "Drop it\n\nDecision: 1")
    gated.git("switch", "--quiet", "main")
    gated.git("merge", "--no-ff", "--no-commit", "side")
    gated.commit({TEST_FILE: ONE_TEST}, "Merge")
    assert gated.gates("audit").rules == ["integrity/test-removed"]


def test_a_start_that_is_off_the_line_is_judged_as_a_branch(strict):
    theirs = strict.worktree("theirs")
    pushed = theirs.commit({"a.md": "x"})
    strict.sneak(EDIT)
    strict.git("merge", "--no-edit", "theirs")
    result = strict.gates("audit", f"{pushed}..HEAD")
    assert result.rules == UNAPPROVED and "..." in result.out


def test_history_before_adoption_is_not_judged(project):
    project.sneak(REDIS)
    project.commit({POLICY: "version: 1\n"})
    assert project.gates("audit").rules == []


def test_with_no_policy_only_what_is_being_pushed_is_judged(project):
    project.sneak(REDIS)
    project.must("uninstall")
    project.add_remote()
    assert project.gates("audit").rules == []
    project.sneak({"Dockerfile": "FROM scratch\n"})
    assert project.gates("audit").rules == ["decision/missing"]


def test_a_tag_on_a_red_default_branch_is_red(strict):
    strict.sneak(EDIT)
    strict.git("switch", "--quiet", "--detach")
    assert strict.gates("audit").rules == UNAPPROVED


def test_origin_head_names_the_default_branch(strict):
    strict.git("switch", "--quiet", "--create", "trunk")
    strict.sneak(EDIT)
    strict.sneak({"src/app.py": "x = 1\n"})
    assert strict.gates("audit").rules == []
    assert strict.clone("clone").gates("audit").rules == UNAPPROVED


@pytest.mark.parametrize("policy", [None, "plan: [", "plan:\n  requierd: false\n"])
def test_the_last_valid_policy_outlives_its_file(strict, policy):
    broken = strict.sneak({POLICY: policy})
    strict.sneak(EDIT)
    assert strict.gates("audit").rules == ["integrity/policy-changed", "plan/unapproved"]
    assert strict.gates("audit", f"{broken}..HEAD").rules == UNAPPROVED


def test_since_excuses_history_but_not_itself(strict):
    strict.sneak({POLICY: STRICT + f"audit:\n  since: {strict.sneak(EDIT)}\n"})
    assert strict.gates("audit").rules == ["integrity/policy-changed"]
    strict.sneak({POLICY: STRICT + f"audit:\n  since: {strict.head}\n"})
    assert strict.gates("audit").rules == ["integrity/policy-changed"]
    strict.waive("--for", "HEAD~2..HEAD")
    strict.commit()
    assert strict.gates("audit").rules == []


def test_a_loosened_policy_cannot_vouch_for_its_own_waiver(project):
    project.commit({POLICY: "version: 1\n"})
    project.sneak({POLICY: LENIENT})
    assert "run this at a terminal" in project.gates("waive", "Mine", "--by", "Me", "--for", "HEAD").err
    assert project.converse(["waive", "Mine", "--for", "HEAD"], ("Record this waiver?", "y")) == 0
    project.rewrite_receipt(project.receipts("waiver")[0], relayed=True)
    project.commit()
    assert project.gates("audit").rules == ["integrity/policy-changed"]


def test_the_printed_waiver_lifts_earlier_steps_and_no_later_ones(gated):
    gated.sneak({TEST_FILE: ONE_TEST})
    assert gated.shell(gated.gates("audit").advice("waive") + " --by Reviewer").ok
    gated.commit()
    assert gated.gates("audit").rules == []
    gated.commit({TEST_FILE: TESTS + "\n"})
    gated.sneak({TEST_FILE: ONE_TEST})
    assert gated.gates("audit").rules == ["integrity/test-removed"]


def test_a_staged_waiver_does_not_reach_back(gated):
    gated.sneak({"Dockerfile": "FROM a\n"})
    gated.sneak({"Dockerfile": None})
    gated.stage({"Dockerfile": "FROM b\n"})
    gated.waive()
    gated.commit()
    assert gated.gates("audit").rules == ["decision/missing"]


class TestCures:
    def test_a_later_record_names_the_trigger(self, gated):
        gated.sneak(REDIS | {"Dockerfile": "FROM scratch\n"})
        assert gated.shell(gated.gates("audit").advice("decide")).ok
        gated.commit()
        assert gated.gates("audit").rules == []

    def test_an_older_record_cures_an_addition_but_not_a_removal(self, gated):
        gated.commit(USE_REDIS)
        gated.sneak(REDIS | EDIT)
        assert gated.gates("audit").rules == []
        gated.sneak(requirements("flask==3.0"))
        assert gated.gates("audit").rules == ["decision/missing"]
        gated.must("decide", "Drop it", "--why", "Unused", "--supersedes", "1")
        gated.commit()
        assert gated.gates("audit").rules == []

    def test_a_later_approval_records_the_path(self, strict):
        strict.sneak(EDIT)
        strict.approve("late", ["src/"])
        strict.commit()
        strict.must("done", "--commit")
        assert strict.gates("audit").rules == []
        strict.sneak({"src/app.py": "x = 3\n"})
        assert strict.gates("audit").rules == UNAPPROVED

    @pytest.mark.parametrize("home", [TEST_FILE, "tests/test_moved.py"])
    def test_the_test_is_back_and_running(self, gated, home):
        gated.sneak({TEST_FILE: ""})
        gated.sneak({home: "import pytest\npytestmark = pytest.mark.skip\n" + TESTS})
        assert gated.gates("audit").rules == ["integrity/test-removed"]
        gated.commit({home: TESTS})
        assert gated.gates("audit").rules == []

    def test_a_cure_outlives_a_later_waived_removal(self, gated):
        gated.sneak({TEST_FILE: ONE_TEST})
        gated.commit({TEST_FILE: TESTS})
        gated.stage({TEST_FILE: None})
        gated.waive()
        gated.commit()
        assert gated.gates("audit").rules == []

    def test_the_row_is_back(self, gated):
        gated.configure(rows="- [ ] One\n\n- [ ] Two\n")
        gated.sneak({"ACCEPTANCE.md": "- [ ] One\n"})
        assert gated.gates("audit").rules == ["integrity/row-removed"]
        gated.commit({"ACCEPTANCE.md": "- [ ] Two\n\n- [ ] One\n"})
        assert gated.gates("audit").rules == []

    def test_a_tick_is_proved_later_but_that_proof_does_not_outlive_a_rollback(self, strict):
        strict.configure(rows="- [ ] Local\n\n- [x] [deployed] Live\n", rollback={"cmd": "true"})
        assert strict.gates("audit").rules == ["acceptance/unproved"]
        strict.must("smoke", "--commit", "--evidence", "-", stdin=evidence(("Live", "pass", "Seen")))
        assert strict.gates("audit").rules == []
        strict.must("rollback", "Broken", "--yes", "--commit")
        assert strict.gates("audit").rules == [], "the row is unticked again, so the fix can ship"
        strict.sneak({"ACCEPTANCE.md": "- [ ] Local\n\n- [x] [deployed] Live\n"})
        assert strict.gates("audit").rules == ["acceptance/unproved"]


def test_a_pull_request_warns_of_a_citation_that_a_bare_title_would_lose(gated):
    gated.commit(USE_REDIS | REDIS | EDIT)
    gated.git("switch", "--quiet", "--create", "side")
    gated.commit(requirements("flask==3.0"), "Drop it\n\nDecision: 1")
    result = gated.gates("audit")
    assert result.ok and result.warnings == ["decision/missing"] and "title alone" in result.out


def test_a_pull_request_warns_of_a_revert_that_only_its_message_declares(gated):
    alone = gated.commit({"tests/test_new.py": "def test_new():\n    assert lookup('k')\n"})
    gated.git("switch", "--quiet", "--create", "side")
    gated.git("revert", "--no-edit", alone)
    result = gated.gates("audit")
    assert result.ok and result.warnings == ["integrity/test-removed"]


def test_files_that_do_not_parse_hide_nothing(strict):
    junk = ["package.json", "tests/test_junk.py", "ACCEPTANCE.md", ".harness/config.yaml", ".harness/plans/a.md"]
    junk += [".harness/archive/0001-decision-a.md", ".harness/receipts/waiver/a.json", ".pre-commit-config.yaml"]
    strict.sneak(dict.fromkeys(junk, b"bencium \xff\0{[("))
    strict.sneak(dict.fromkeys(junk[:5], b"[" * 5000) | {TEST_FILE: ONE_TEST} | REDIS)
    assert strict.gates("audit").rules == ["decision/missing", "integrity/test-removed", "plan/unapproved"]


@pytest.mark.parametrize("revisions", [[], ["HEAD"], ["HEAD~1..HEAD"], ["origin/main...HEAD"]])
def test_a_shallow_clone_is_never_a_pass(strict, revisions):
    strict.git("branch", "--move", "side")
    strict.git("branch", "main")
    strict.sneak(EDIT)
    strict.sneak({"a.md": "x"})
    clone = strict.clone("shallow", "--depth=1", "--no-single-branch")
    result = clone.gates("audit", *revisions)
    assert result.code == 2 and "fetch" in result.err


def test_replacements_and_grafts_do_not_hide_a_commit(strict):
    strict.sneak(EDIT)
    strict.git("replace", "--graft", "HEAD")
    strict.write({".git/info/grafts": f"{strict.head}\n"})
    assert strict.gates("audit").rules == UNAPPROVED


def test_a_git_error_is_never_a_pass(strict):
    assert "git rev-parse failed" in strict.gates("audit", env={"GIT_TEST_ASSUME_DIFFERENT_OWNER": "1"}).err
    strict.sneak(EDIT)
    blob = strict.git("rev-parse", f"HEAD:{POLICY}")
    (strict.path / ".git/objects" / blob[:2] / blob[2:]).unlink()
    for command in (["audit"], ["deploy-gate"], ["hook", "pre-commit"]):
        result = strict.gates(*command)
        assert result.code == 2 and POLICY in result.err


def test_the_number_of_git_processes_does_not_grow_with_the_range(strict, tmp_path):
    spy = tmp_path / "bin/git"
    spy.parent.mkdir()
    spy.write_text(f'#!/bin/sh\necho >> {tmp_path}/calls\nexec {shutil.which("git")} "$@"\n')
    spy.chmod(0o755)
    counts = []
    for batch in range(2):
        for number in range(2 + 20 * batch):
            strict.sneak(
                requirements(f"dep{batch}x{number}") | {TEST_FILE: f"def test_{batch}_{number}(): assert f({number})\n"}
            )
            strict.git("revert", "--no-edit", "HEAD")
        (tmp_path / "calls").write_text("")
        assert strict.gates("audit", env={"PATH": str(spy.parent)}).code == 1
        counts.append(len((tmp_path / "calls").read_text()))
    assert counts[0] == counts[1]


class TestInCi:
    @pytest.fixture
    def ends(self, strict):
        """A branch with a violation. What is checked out is not its head, as on a pull request."""
        base = strict.head
        strict.git("switch", "--quiet", "--detach")
        head = strict.sneak({"a,b: 100%\n::stop-commands::x ##[error]\x1b[2J|<b>.py": "x"})
        strict.git("switch", "--quiet", "main")
        return base, head

    def github(self, project, event, *args, **env):
        project.write({"../event.json": json.dumps(event)})
        paths = {"GITHUB_EVENT_PATH": "../event.json", "GITHUB_STEP_SUMMARY": "../summary.md"}
        return project.gates("audit", *args, env={"GITHUB_ACTIONS": "true", **paths, **env})

    def test_a_pull_request_gets_annotations_that_no_name_can_forge(self, strict, ends):
        result = self.github(strict, {"pull_request": {"base": {"sha": ends[0]}, "head": {"sha": ends[1]}}})
        [command] = [line for line in result.text.splitlines() if line.lstrip().startswith("::")]
        assert command.startswith("::error file=a%2Cb%3A 100%25\\n%3A%3Astop") and result.rules == UNAPPROVED
        assert "\x1b" not in result.text and "##[" not in result.text
        summary = strict.read("../summary.md")
        assert "plan/unapproved" in summary and "<b>" not in summary and summary.splitlines()[4].count("|") == 6

    def test_a_merge_queue_and_json_alone_on_stdout(self, strict, ends):
        result = self.github(strict, {"merge_group": {"base_sha": ends[0], "head_sha": ends[1]}}, "--json")
        assert result.json["result"] == "refused" and "::error" in result.err and "##[" not in result.out

    @pytest.mark.parametrize("before", ["0" * 40, "1" * 40])
    def test_a_push_whose_before_is_zeros_or_gone(self, project, before):
        project.sneak(REDIS)
        project.sneak({"a.md": "x"})
        event = {"before": before, "repository": {"default_branch": "main"}}
        assert self.github(project, event, GITHUB_REF="refs/heads/main").rules == ["decision/missing"]

    def test_only_ten_annotations_are_written(self, strict):
        strict.sneak({f"src/{number}.py": "x" for number in range(15)})
        assert self.github(strict, {}).out.count("::error ") == 10
        assert strict.read("../summary.md").count("plan/unapproved") == 15

    @pytest.mark.parametrize("variable", ["CI_MERGE_REQUEST_TARGET_BRANCH_SHA", "CI_MERGE_REQUEST_DIFF_BASE_SHA"])
    def test_a_gitlab_merge_request(self, strict, ends, variable):
        strict.git("switch", "--quiet", "--detach", ends[1])
        result = strict.gates("audit", env={"CI_MERGE_REQUEST_TARGET_BRANCH_SHA": "", variable: ends[0]})
        assert result.rules == UNAPPROVED and "..." in result.out
