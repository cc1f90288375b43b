from support import LENIENT, ONE_TEST, POLICY, TESTS, requirements

FEATURE = {"src/cache.py": "y = 1\n", "tests/test_cache.py": "def test_hit():\n    assert lookup('k') == 'v'\n"}


def add_feature(project):
    project.approve("cache", [*FEATURE, "requirements.txt"])
    project.stage(FEATURE | requirements("flask==3.0", "redis"))
    project.must("decide", "Use redis", "--why", "Speed")
    project.commit()
    project.must("done", "--commit")
    project.git("reset", "--quiet", "--soft", "HEAD~2")
    return project.commit()


def test_reverting_a_whole_feature_needs_no_plan_decision_or_waiver(strict):
    strict.git("revert", "--no-edit", add_feature(strict))
    assert strict.gates("audit").rules == []


def test_the_hooks_know_a_revert_in_progress_even_while_planning(strict):
    strict.git("revert", "--no-commit", add_feature(strict))
    strict.set_phase("plan")
    assert strict.try_commit().rules == []


def test_an_exact_inverse_is_a_revert_whatever_its_message(strict):
    strict.git("revert", "--no-commit", add_feature(strict))
    strict.git("revert", "--quit")
    assert strict.try_commit({}, "Take the cache out").rules == []
    assert strict.gates("audit").rules == []


def test_reverting_only_the_tests_is_not_exempt(strict):
    feature = add_feature(strict)
    strict.sneak({"tests/test_cache.py": None}, f"Revert\n\nThis reverts commit {feature}.")
    assert strict.gates("audit").rules == ["integrity/test-removed"]


def test_a_test_committed_alone_goes_only_by_a_declared_revert(gated):
    alone = gated.commit({"tests/test_cache.py": FEATURE["tests/test_cache.py"]})
    assert gated.try_commit({"tests/test_cache.py": None}).rules == ["integrity/test-removed"]
    gated.discard()
    gated.git("revert", "--no-edit", alone)
    assert gated.gates("audit").rules == []


def test_a_stray_commit_cannot_be_reverted(gated):
    gated.git("switch", "--quiet", "--detach")
    gated.sneak({"tests/test_app.py": ONE_TEST})
    stray = gated.sneak({"tests/test_app.py": TESTS})
    gated.git("switch", "--quiet", "main")
    gated.sneak({"tests/test_app.py": ONE_TEST}, f"Revert\n\nThis reverts commit {stray}.")
    assert gated.gates("audit").rules == ["integrity/test-removed"]


def test_two_reverts_of_one_file_in_a_pull_request(strict):
    strict.approve("edit", ["src/"])
    first, second = strict.commit({"src/app.py": "x = 2\n"}), strict.commit({"src/app.py": "x = 3\n"})
    strict.must("done", "--commit")
    strict.git("switch", "--quiet", "--create", "undo")
    strict.git("revert", "--no-edit", second)
    strict.sneak({"src/app.py": "x = 1\n"}, f"Revert\n\nThis reverts commit {first}.")
    assert strict.gates("audit").rules == []


def test_the_policy_is_never_exempt(gated):
    gated.git("revert", "--no-edit", gated.commit({POLICY: LENIENT + "plan:\n  required: true\n"}))
    assert gated.gates("audit").rules == ["integrity/policy-changed"]


def test_a_done_cannot_be_reverted_while_its_approval_remains(strict):
    strict.approve("edit", ["src/"])
    strict.commit()
    strict.must("done", "--commit")
    strict.git("revert", "--no-edit", "HEAD")
    assert strict.gates("audit").rules == ["integrity/record-rewritten"]


def test_a_failure_of_current_content_cannot_be_reverted(gated):
    gated.configure(checks=["false"])
    gated.gates("verify", "--commit")
    gated.git("revert", "--no-edit", "HEAD")
    assert gated.gates("audit").rules == ["integrity/record-rewritten"]


def test_reverting_a_cure_brings_the_finding_back(gated):
    gated.sneak({"tests/test_app.py": ONE_TEST})
    gated.git("revert", "--no-edit", "HEAD")
    assert gated.gates("audit").rules == []
    gated.git("revert", "--no-edit", "HEAD")
    assert gated.gates("audit").rules == ["integrity/test-removed"]


def test_a_revert_cannot_restore_a_state_that_only_a_side_branch_had_and_that_never_passed(strict):
    strict.git("switch", "--quiet", "--create", "side")
    strict.approve("edit", ["src/"])
    strict.commit({"src/app.py": "x = 2\n"})
    honest = strict.commit({"src/app.py": "x = 3\n"})
    strict.must("done", "--commit")
    strict.git("revert", "--no-edit", strict.sneak({"lib/unplanned.py": "x\n"}))
    laundering = strict.head
    strict.git("switch", "--quiet", "main")
    strict.git("merge", "--no-ff", "--no-edit", "side")
    strict.git("revert", "--no-edit", honest)
    assert strict.gates("audit").rules == []
    strict.git("revert", "--no-edit", laundering)
    assert strict.gates("audit").rules == ["plan/unapproved"]


def test_several_commits_reverted_at_once_must_each_be_named(strict):
    strict.approve("edit", ["src/"])
    strict.commit()
    commits = [strict.commit({f"src/{name}.py": "x\n"}) for name in "ab"]
    strict.must("done", "--commit")
    strict.git("revert", "--no-commit", *commits)
    lines = [f"This reverts commit {commit}." for commit in commits]
    refused = strict.try_commit({}, f"Undo\n\n{lines[0]}")
    assert refused.rules == ["plan/unapproved"] and "for each commit" in refused.err
    assert strict.try_commit({}, "Undo\n\n" + "\n".join(lines)).rules == []
    assert strict.gates("audit").rules == []
