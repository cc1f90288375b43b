import pytest
from support import POLICY, STRICT, plan_text, requirements

PLAN = ".harness/plans/prices.md"
EDIT = {"src/app.py": "x = 2\n"}


def test_source_needs_an_approved_plan_that_lists_it(strict):
    assert strict.try_commit(EDIT).rules == ["plan/unapproved"]
    assert strict.try_commit({PLAN: plan_text("prices", ["src/"])}).rules == ["plan/unapproved"]
    strict.approve("prices", ["src/", "app/[id]/page.tsx"])
    assert strict.try_commit({"app/[id]/page.tsx": "x"}).rules == []
    refused = strict.try_commit({"src/new.py": "x\n", "lib/other.py": "x\n"})
    assert refused.rules == ["plan/unapproved"] and "lib/other.py" in refused.err and "src/new.py" not in refused.err


def test_editing_a_plan_unapproves_it_but_ticks_and_line_ends_do_not(strict):
    strict.approve("prices", ["src/"])
    text = strict.read(PLAN)
    assert strict.try_commit(EDIT | {PLAN: "\ufeff" + text.replace("[ ]", "[x]").replace("\n", "\r\n")}).rules == []
    refused = strict.try_commit({"src/app.py": "x = 3\n", PLAN: text.replace("Write it", "Buy it")})
    assert refused.rules == ["plan/unapproved"]
    assert strict.shell(refused.advice("approve") + " --by Reviewer").ok
    assert strict.try_commit().rules == []


def test_a_plan_edited_before_its_first_commit_is_unapproved(strict):
    strict.approve("prices", ["src/"])
    assert strict.try_commit(EDIT | {PLAN: plan_text("prices", ["src/", "lib/"])}).rules == ["plan/unapproved"]


def test_a_plan_covers_the_change_that_finishes_it_and_never_again(strict):
    strict.approve("prices", ["src/"])
    text = strict.read(PLAN)
    strict.commit(EDIT)
    strict.must("done")
    strict.commit({"src/app.py": "x = 3\n"})
    assert strict.try_commit({"src/app.py": "x = 4\n"}).rules == ["plan/unapproved"]
    assert strict.try_commit({PLAN: text}).rules == ["plan/unapproved"]
    assert "already done" in strict.gates("approve", "prices", "--by", "Reviewer").err


@pytest.mark.parametrize("pattern", ["*", "**", "**/*", "/**", ".", "./", "*.*", "?*", "*/", "/*"])
def test_a_pattern_that_matches_everything_is_not_approved(strict, pattern):
    strict.write({PLAN: plan_text("prices", ["src/app.py", pattern])})
    refused = strict.gates("approve", "--by", "Reviewer")
    assert refused.code == 1 and "matches everything" in refused.err


def test_a_draft_is_not_approved(strict):
    strict.must("next", "Prices")
    refused = strict.gates("approve", "--by", "Reviewer")
    assert refused.code == 1 and refused.err.count("unfilled") == 4 and strict.receipts("approval") == []


def test_approve_shows_and_records_what_was_already_changed(strict):
    strict.sneak(EDIT)
    strict.write({"src/early.py": "x\n", "unrelated.txt": "x\n"})
    assert "already changed without a plan:\n  src/app.py\n  src/early.py" in strict.approve("prices", ["src/"]).err
    assert strict.facts("approval")["alreadyChanged"] == ["src/app.py", "src/early.py"]
    assert strict.staged == [PLAN, *strict.receipts("approval")]


def test_without_a_terminal_the_word_must_be_relayed_and_allowed(strict):
    strict.write({PLAN: plan_text("prices", ["src/"])})
    assert strict.gates("approve").code == 2
    strict.must("approve", PLAN, "--by", "Reviewer")
    assert strict.facts("approval")["relayed"] is True
    strict.commit({POLICY: STRICT.replace("approval, ", "")})
    refused = strict.try_commit(EDIT)
    assert refused.rules == ["plan/unapproved"] and "does not count: it was relayed" in refused.err
    assert "needs a person at a terminal" in strict.gates("approve", "--by", "Reviewer").err


def test_update_bots_pass_on_content_not_by_name(strict):
    workflow = "on: push\njobs:\n  a:\n    steps:\n      - uses: actions/checkout@v6\n      - run: sleep 1\n"
    files = {".github/workflows/a.yml": workflow, "Dockerfile": "FROM python:3.12\n", "dev.in": "", "uv.lock": "a"}
    strict.sneak(files | {"requirements/dev.in": "pytest\n", "requirements/dev.txt": "pytest==8\n"})
    bumps = {
        ".github/workflows/a.yml": workflow.replace("v6", "v7"),
        "Dockerfile": "FROM python:3.13\n",
        "uv.lock": "b",
    }
    bumps |= requirements("flask==3.1") | {"requirements/dev.txt": "pytest==9\niniconfig==2\n"}
    assert strict.try_commit(bumps).rules == []
    edit = {".github/workflows/a.yml": workflow.replace("sleep 1", "sleep 2")}
    assert strict.try_commit(edit, "Bump", "--author=dependabot[bot] <b@example.com>").rules == ["plan/unapproved"]


def test_a_release_passes_on_content(strict):
    files = {"src/__init__.py": '__version__ = "1.0.0"\n', "VERSION": "1.0.0\n"}
    files[".release-please-manifest.json"] = '{".": "1.0.0"}'
    strict.sneak(files)
    release = {path: text.replace("1.0.0", "1.1.0") for path, text in files.items()}
    start = strict.head
    assert strict.try_commit(release).rules == []
    assert strict.must("audit", f"{start}..HEAD").rules == []
    assert strict.try_commit({"src/__init__.py": '__version__ = "1.2.0"; import os\n'}).rules == ["plan/unapproved"]


def test_a_review_fix_after_done_passes_on_its_branch_only(strict):
    strict.git("switch", "--quiet", "--create", "prices")
    strict.approve("prices", ["src/"])
    strict.commit(EDIT)
    strict.must("done", "--commit")
    assert strict.try_commit({"src/app.py": "x = 3\n"}).rules == []
    assert strict.try_commit({"lib/other.py": "x\n"}).rules == ["plan/unapproved"]


def test_a_branch_that_adopts_the_gates_is_held_to_them(project):
    project.git("switch", "--quiet", "--create", "adopt")
    project.commit({POLICY: STRICT.replace(", waiver", "")})
    assert project.try_commit(EDIT).rules == ["plan/unapproved"]


def test_work_under_an_earlier_wording_stays_covered_in_the_pull_request(strict):
    strict.git("switch", "--quiet", "--create", "prices")
    strict.approve("prices", ["src/"])
    strict.commit(EDIT)
    strict.approve("prices", ["lib/"])
    strict.commit({"lib/other.py": "x\n"})
    assert strict.gates("audit").rules == []


def test_a_plan_that_the_target_has_finished_covers_no_other_branch(strict):
    strict.approve("prices", ["src/"])
    strict.commit()
    late = strict.worktree("late")
    strict.must("done", "--commit")
    late.commit(EDIT)
    assert late.gates("audit", "main...late").rules == late.must("audit").warnings == ["plan/unapproved"]
