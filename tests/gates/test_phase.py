import pytest


def test_the_one_minute_check_in_an_empty_repository(empty):
    empty.set_phase("plan")
    assert empty.try_commit({"hello.txt": "hello\n"}).rules == ["plan/phase"]
    empty.set_phase("build")
    passed = empty.try_commit()
    assert passed.ok and passed.text == ""


def test_deleting_source_is_refused_while_planning(project):
    project.commit({"src/extra.py": "x = 1\n"})
    project.set_phase("plan")
    assert project.try_commit({"src/extra.py": None}).rules == ["plan/phase"]


def test_documents_and_prototypes_pass_while_planning(project):
    project.set_phase("prototype")
    free = ["docs/a.md", "NOTES.MD", "b.rst", "LICENSE", "LICENSE-MIT", "web/.gitignore", "web/_prototype/a.js"]
    assert project.try_commit(dict.fromkeys([*free, ".harness/prototype/x.py", "tasks.md"], "x\n")).rules == []


@pytest.mark.parametrize(
    "path",
    [
        "license.py",
        "bin/license-server",
        "bin/notice",
        ".harness/plans/run.py",
        ".harness/receipts/x.sh",
        "a.md.py",
        "é ü.py",
    ],
)
def test_source_cannot_pose_as_free(project, path):
    project.set_phase("plan")
    refused = project.try_commit({path: "x\n"})
    assert refused.rules == ["plan/phase"] and path in refused.err


def test_free_patterns_add_and_take_away(project):
    project.sneak({".harness/gates.yaml": 'plan:\n  free: ["assets/", "!docs/**"]\n'})
    project.set_phase("plan")
    assert project.try_commit({"assets/logo.svg": "x"}).rules == []
    assert project.try_commit({"docs/guide.md": "x"}).rules == ["plan/phase"]


def test_a_rename_into_a_free_folder_is_a_deletion(project):
    project.set_phase("plan")
    (project.path / "_prototype").mkdir()
    project.git("mv", "src/app.py", "_prototype/app.py")
    assert project.try_commit().rules == ["plan/phase"]


def test_a_submodule_bump_is_source_even_when_git_is_told_to_ignore_it(project):
    project.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},vendor/lib")
    project.sneak({".gitmodules": '[submodule "lib"]\npath = vendor/lib\nurl = ./lib\nignore = all\n'})
    project.git("config", "diff.ignoreSubmodules", "all")
    project.git("update-index", "--cacheinfo", f"160000,{'2' * 40},vendor/lib")
    project.set_phase("plan")
    assert project.gates("hook", "pre-commit").rules == ["plan/phase"]


@pytest.mark.parametrize("how", [["-a"], ["src/app.py"]])
def test_commits_through_a_temporary_index_are_judged(project, how):
    project.set_phase("plan")
    project.write({"src/app.py": "x = 2\n"})
    assert project.try_commit({}, "Edit", *how).rules == ["plan/phase"]


def test_only_what_is_being_committed_is_judged(project):
    project.set_phase("plan")
    project.stage({"src/app.py": "x = 2\n"})
    project.write({"README.md": "# New\n", "later.py": "x\n"})
    project.git("add", "--intent-to-add", "later.py")
    assert project.try_commit({}, "Docs", "README.md").rules == []
    project.git("restore", "--staged", "src/app.py")
    assert project.try_commit({"README.md": "# Newer\n"}).rules == []


@pytest.mark.parametrize(
    "state", ["\ufeffphase=plan\r\n", " Phase = PLAN \n", 'task=é\n\nphase="plan"', "# x\nphase=plan"]
)
def test_a_state_file_as_people_save_it(project, state):
    project.write({".harness/state": state})
    assert project.try_commit({"src/app.py": "x = 2\n"}).rules == ["plan/phase"]


@pytest.mark.parametrize(
    ("state", "cause"),
    [
        ("phase=planning\n", "unknown phase 'planning'"),
        ("phase: plan\n", "not key=value"),
        ("phase=plan\nphase=build\n", "set twice"),
        ("task=x\n", "no phase= line"),
        ("phase=plan\n".encode("utf-16"), "not UTF-8"),
    ],
)
def test_an_unreadable_phase_is_an_error_that_the_phase_command_mends(project, state, cause):
    project.write({".harness/state": state})
    result = project.gates("hook", "pre-commit")
    assert result.code == 2 and ".harness/state" in result.err and cause in result.err
    project.must("phase", "BUILD")
    assert project.must("phase").out == "build\n"


def test_the_index_has_the_phase_when_the_disk_does_not(project):
    project.sneak({".harness/state": "phase=plan\n"})
    project.write({".harness/state": None})
    assert project.try_commit({"src/app.py": "x = 2\n"}).rules == ["plan/phase"]


def test_each_worktree_has_its_own_phase(project):
    project.set_phase("plan")
    other = project.worktree("other")
    assert other.try_commit({"src/app.py": "x = 2\n"}).rules == []
    other.set_phase("plan")
    assert other.try_commit({"src/app.py": "x = 3\n"}).rules == ["plan/phase"]


def test_no_waiver_lifts_the_phase(gated):
    gated.set_phase("plan")
    gated.stage({"src/app.py": "x = 2\n"})
    refused = gated.gates("waive", "Hurry", "--by", "Reviewer")
    assert refused.code == 1 and "no waiver lifts plan/phase" in refused.err


def test_a_refusal_keeps_the_staged_work_and_its_help_clears_it(project):
    project.set_phase("plan")
    refused = project.try_commit({"src/app.py": "x = 2\n"})
    assert project.staged == ["src/app.py"] and "no-verify" not in refused.text
    assert project.shell(refused.advice("phase")).ok
    assert project.try_commit().rules == []
