"""From `next` to `done`."""

import sys

import pytest
from support import Project, evidence, plan_text

CHECK = f"{sys.executable} -B tests/test_double.py"
TEST = {"tests/test_double.py": "exec(open('src/double.py').read())\nassert double(2) == 4\n"}
CODE = {"src/double.py": "def double(number):\n    return 2 * number\n"}
LOOP_PROJECT = {
    ".gitignore": ".harness/state\n.harness/last-verify\n",
    ".harness/config.yaml": 'deploy:\n  target: local # where\n  cmd: "touch .git/live"  # ships it\n'
    '  health: "{{health_url}}"\n  url: {{deploy_url}}\nrollback:\n  cmd: rm .git/live\nverify:\n  cmd: []\n',
    ".harness/memory.md": "# Memory\n\n## Project\n\nA shop.\n\n## Session handoff\n\nOld.\n\n## Deploys\n\n- One\n",
    ".harness/archive/0001-decision-stack.md": "# 0001 — Stack\n\n**Status:** accepted\n\n## Why\n\nKnown.\n",
    "ACCEPTANCE.md": "Legend:\n- `- [ ] X` is local\n- `- [deployed] X` is live\n\n## Core\n"
    "- [ ] It doubles\n- [deployed] {{deploy_url}} answers\n",
    "tasks.md": "## Now\n- [ ] Double\n\n## Roadmap\n- Triple\n",
    "CLAUDE.md": "Use the loop.\n",
}


def next_command(project):
    return project.must("status", "--json").json["next"]["command"]


def follow_status(project, *expected):
    """Run what `status` says, as printed, doing only the thinking that it cannot."""
    for verb in expected:
        command = next_command(project)
        assert verb in command
        if verb == "approve":
            project.write({".harness/plans/double.md": plan_text("Double", [*TEST, *CODE], CHECK)})
        project.write(TEST if verb == "red" else {})
        result = project.shell(command + " --by Owner" * (verb == "approve"), env=project.editor('echo Work > "$1"'))
        assert result.ok, result
        project.write(CODE if verb == "red" else {})


def test_an_empty_folder_goes_through_the_whole_loop_by_following_status(tmp_path):
    project = Project(tmp_path)
    project.must("init", "--yes", "--test", CHECK, "--deploy", "touch .git/live", "--commit")
    project.must("feature", "Double")
    project.must("promote")
    project.must("next")
    follow_status(project, "approve", "red", "git commit", "done", "git commit", "verify", "deploy")
    status = project.must("status", "--json").json
    assert status["can_deploy"] and status["phase"] == "reflect" and "- [x] Double" in project.read("tasks.md")
    assert project.must("status", "--short").out == "reflect rows:1/1 deploy:open\n"
    assert project.gates("audit").rules == [] and (project.path / ".git/live").exists()


def test_a_bencium_loop_project_works_unchanged_and_then_adopts_us(empty):
    project = empty
    project.commit(LOOP_PROJECT)
    project.write({".harness/state": "phase=build\ntask=Double it\nupdated=2026-01-01T00:00:00Z\n"})
    project.commit({"src/other.py": "x\n"})
    assert "Set them to true" in project.must("init", "--commit", "--test", CHECK).out
    assert "required: false" in project.read(".harness/gates.yaml")
    assert project.read(".harness/config.yaml") == LOOP_PROJECT[".harness/config.yaml"]
    project.must("next")
    follow_status(project, "approve", "red", "git commit", "done", "git commit")
    project.must("verify", "--commit", "--evidence", "-", stdin=evidence(("It doubles", "pass", "Tried 2")))
    project.must("deploy", "--commit", "--evidence", "-", stdin=evidence(("{{deploy_url}} answers", "pass", "200")))
    assert "- [x] [deployed] {{deploy_url}} answers" in project.read("ACCEPTANCE.md")
    project.must("rollback", "Too fast", "--yes", "--commit")
    retro = project.must("retro", "Too fast", "--json").json["path"]
    assert retro == ".harness/archive/0004-retro-too-fast.md" and "the rollback of" in project.read(retro)
    assert project.try_commit().rules == [] and project.gates("audit").rules == []


def test_next_refuses_while_this_work_trees_plan_is_open_but_not_for_anothers(strict):
    strict.commit({"tasks.md": "## Now\n\n- [x] Old\n\n- [ ] First/../one\n\n- [ ] Zweite Ü\n"})
    assert strict.must("next", "--json").json["plan"] == ".harness/plans/first-one.md"
    assert strict.gates("next").code == 1 and strict.must("phase").out == "plan\n"
    strict.commit()
    assert strict.worktree("other").must("next", "--json").json["plan"] == ".harness/plans/zweite-ü.md"


@pytest.fixture
def approved(strict):
    strict.approve("double", ["src/", "tests/"], CHECK)
    return strict


def test_red_needs_a_test_that_runs_and_fails(approved):
    assert "not written yet:\n  tests/test_double.py" in approved.gates("red").err
    approved.write({"tests/test_double.py": "assert 1\n"})
    assert "passes already" in approved.gates("red").err
    approved.approve("double", ["tests/"], "no-such-runner")
    assert "did not get to run" in approved.gates("red").err and approved.receipts("red") == []


@pytest.mark.parametrize("committed", [False, True])
def test_red_refuses_once_code_has_changed_and_its_help_loses_nothing(approved, committed):
    (approved.commit if committed else approved.write)(TEST | CODE)
    refused = approved.gates("red")
    assert refused.code == 1 and "more than tests has changed:\n  src/double.py" in refused.err
    assert approved.shell(refused.err.partition("help: ")[2]).ok
    assert approved.read("src/double.py") == CODE["src/double.py"]
    approved.commit(TEST | CODE)
    assert approved.gates("done").ok


def test_done_needs_committed_work_and_the_same_test_red_then_green(approved):
    def refusal():
        result = approved.gates("done")
        assert result.code == 1 and approved.receipts("done") == []
        return result.err

    approved.commit(TEST)
    assert "never seen failing" in refusal()
    approved.must("red")
    approved.write(CODE)
    assert "src/double.py (untracked)" in refusal()
    approved.commit({"src/double.py": "def double(number):\n    return 3\n"})
    assert "does not pass" in refusal()
    approved.commit({"tests/test_double.py": TEST["tests/test_double.py"].replace("4", "3")})
    assert "has changed since it was seen failing" in refusal()
    approved.commit(TEST | CODE | {"src/half.py": "def half(number):\n    raise NotImplementedError\n"})
    assert "added a stub:\n  src/half.py:2" in refusal()
    approved.must("done", "--keep-stub", "src/half.py")
    assert approved.facts("done")["keptStubs"] == ["src/half.py:2: raise NotImplementedError"]
    assert approved.facts("done")["red"] == approved.receipts("red")[0]


def test_red_shows_only_the_end_of_the_failure_that_it_wanted(approved):
    def shown(result):
        return [line.removeprefix("    | ") for line in result.err.splitlines() if line.startswith("    | ")]

    noisy = "for n in range(20): print(n)\nraise SystemExit(%d)\n"
    approved.write({"tests/test_double.py": noisy % 127})
    assert shown(approved.gates("red")) == [str(n) for n in range(20)]
    approved.write({"tests/test_double.py": noisy % 1})
    assert shown(approved.must("red")) == [str(n) for n in range(14, 20)]


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        ({"src/double.py": "def double(number):\n    return 3\n"}, "does not pass"),
        ({"src/double.py": "def double(number):\n    raise NotImplementedError\n"}, "added a stub: src/double.py:2"),
    ],
)
def test_status_does_not_advise_a_refused_done_until_something_changes(approved, files, reason):
    approved.configure()
    approved.write(TEST)
    approved.must("red")
    approved.commit(TEST | files)
    assert next_command(approved) == "bencium-gates done double" and approved.gates("done").code == 1
    approved.must("handoff", "Stuck")
    approved.commit()
    step = approved.must("status", "--json").json["next"]
    assert reason in step["why"] and step["command"] == "git add --all && git commit"
    approved.commit(CODE)
    follow_status(approved, "done")


def test_status_passes_on_the_way_out_of_a_refusal(approved):
    approved.configure()
    approved.write(TEST | CODE)
    assert approved.gates("red").code == 1 and "git stash push" in next_command(approved)
    assert approved.shell(next_command(approved)).ok and approved.receipts("red")
    approved.commit(TEST | CODE)
    approved.write({"NOTES.md": "Mine\n"})
    assert approved.gates("done").code == 1
    follow_status(approved, "git stash", "done")


def test_status_does_not_advise_a_refused_red_until_the_test_changes(approved):
    approved.configure()
    approved.write({"tests/test_double.py": "assert 1\n"})
    assert approved.gates("red").code == 1
    step = approved.must("status", "--json").json["next"]
    assert "passes already" in step["why"] and CHECK in step["command"]
    approved.write(TEST)
    assert next_command(approved) == "bencium-gates red double"


def test_done_needs_an_approval_of_the_present_text(strict):
    strict.commit({".harness/plans/a.md": plan_text("a", ["src/"])})
    assert "not approved" in strict.gates("done").err


def test_a_test_that_cannot_import_its_code_yet_is_red(strict):
    strict.approve("half", ["src/", "tests/"], f"{sys.executable} -m pytest -q tests/test_half.py::test_half")
    strict.write({"tests/test_half.py": "from halves import half\ndef test_half(): assert half(2) == 1\n"})
    assert strict.gates("red").ok


def test_the_help_of_red_works_after_a_staged_rename(approved):
    approved.write(TEST)
    approved.git("mv", "src/app.py", "src/core.py")
    assert approved.shell(approved.gates("red").err.partition("help: ")[2]).ok and approved.receipts("red")
    assert (approved.path / "src/core.py").exists() and not (approved.path / "src/app.py").exists()


def test_done_spends_its_red(approved):
    approved.write(TEST)
    approved.must("red")
    approved.commit(TEST | CODE)
    approved.must("done", "--commit")
    approved.approve("double", ["src/"], CHECK)
    assert "never seen failing" in approved.gates("done").err


def test_titles_that_share_a_slug_get_plans_of_their_own(strict):
    strict.must("next", "C++ port")
    strict.commit()
    assert strict.worktree("other").must("next", "C# port", "--json").json["slug"] == "c-port-2"


def test_status_leads_out_of_unplanned_work_and_finds_a_branchs_plan(strict):
    strict.configure()
    strict.write({"src/app.py": "x = 2\n"})
    assert next_command(strict) == 'bencium-gates next "<title>"'
    strict.git("switch", "--quiet", "--create", "side")
    strict.approve("edit", ["src/"])
    strict.commit({"src/app.py": "x = 2\n"})
    strict.write({".harness/state": None})
    assert next_command(strict) == "bencium-gates done edit"
