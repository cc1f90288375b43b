"""A yes is cheap to give, and covers what was shown and no more."""

import pytest
from support import NO_HOOKS, POLICY, STRICT, edited, plan_text, requirements, ssh_key

APP, UNAPPROVED, REWRITTEN = "src/app.py", ["plan/unapproved"], ["integrity/record-rewritten"]
LINES = "".join(f"v{number} = 0\n" for number in range(40))


@pytest.fixture
def long(strict):
    strict.stage({APP: LINES})
    strict.git(*NO_HOOKS, "commit", "--quiet", "--amend", "--no-edit")
    return strict


def approve_staged(project, *options):
    return project.gates("approve", "--staged", "Fix a typo", "--by", "Reviewer", *options)


def by_waiver(project):
    project.waive()


def by_approval(project):
    assert approve_staged(project).ok


each_yes = pytest.mark.parametrize("say_yes", [by_waiver, by_approval])


def commit_with(say_yes, project, files):
    project.stage(files)
    say_yes(project)
    return project.commit()


@pytest.mark.parametrize("phase", ["build", "plan"])
def test_a_typo_costs_one_command_and_no_extra_commit(long, phase):
    long.set_phase(phase)
    refused, before = long.try_commit(edited(long, 3)), long.head
    assert refused.rules == [f"plan/{'phase' if phase == 'plan' else 'unapproved'}"]
    assert long.shell(refused.advice("approve --staged") + " --by Reviewer").ok
    assert long.try_commit().text == ""
    assert long.git("rev-parse", "HEAD^") == before and len(long.git("show", "--format=", "--name-only").split()) == 2
    assert long.must("audit").warnings == [] and "still open" not in long.must("report").out


def test_a_person_at_a_terminal_sees_the_lines(long):
    long.stage(edited(long, 3))
    assert long.converse(["approve", "--staged", "Typo"], ("+v3 = 1", ""), ("Approve this change?", "")) == 1
    assert long.converse(["approve", "--staged", "Typo"], ("Approve this change?", "y")) == 0
    assert (long.facts("approval")["how"], long.facts("approval")["lines"]) == ("terminal", 2)


@pytest.mark.parametrize(
    "files",
    [
        {"src/new.py": "x = 1\n" * 31},
        {"src/new.js": "x=1;" * 5000},
        {"src/new.py": "++x\n" * 31, ".gitattributes": "*.py binary\n"},
        {f"src/{number}.py": "" for number in range(31)},
    ],
    ids=["lines", "minified", "called binary", "files"],
)
def test_a_larger_change_needs_a_plan(long, files):
    long.stage(files)
    refused = approve_staged(long)
    assert refused.code == 1 and "more than the 30 lines" in refused.err and long.receipts("approval") == []


def test_the_limit_is_the_policys_and_raising_it_is_a_loosening(long):
    assert "nothing that is staged needs" in approve_staged(long).err
    assert long.try_commit({POLICY: STRICT.replace("true\n", "true\n  small: 31\n", 1)}).rules == [
        "integrity/policy-changed"
    ]
    long.discard()
    long.git("switch", "--quiet", "--create", "typo")
    commit_with(by_approval, long, edited(long, 3))
    long.git("switch", "--quiet", "main")
    long.commit({POLICY: STRICT.replace("true\n", "true\n  small: 1\n", 1)})
    assert long.gates("audit", "main...typo").rules == UNAPPROVED


def test_a_small_approval_lifts_nothing_but_the_need_for_a_plan(long):
    long.stage({"tests/test_app.py": None})
    by_approval(long)
    assert long.try_commit().rules == ["integrity/test-removed"]


@each_yes
def test_a_yes_does_not_stretch_to_later_edits(long, say_yes):
    long.git("switch", "--quiet", "--create", "typo")
    long.stage(edited(long, 3))
    say_yes(long)
    seen = long.read(APP)
    assert long.try_commit(edited(long, 20)).rules == UNAPPROVED
    long.commit({APP: seen})
    assert long.try_commit(edited(long, 20)).rules == UNAPPROVED
    long.sneak()
    assert long.gates("audit", "main...typo").rules == UNAPPROVED


@each_yes
def test_a_yes_does_not_cover_paragraphs_that_change_places(long, say_yes):
    steps = "start()\n\ncheck()\n\npay()\n\nend()\n"
    commit_with(by_waiver, long, {APP: LINES + steps})
    long.stage(edited(long, 3))
    say_yes(long)
    swapped = long.read(APP).replace("check()\n\npay()", "pay()\n\ncheck()")
    assert long.try_commit({APP: swapped}).rules == UNAPPROVED


@each_yes
def test_a_yes_does_not_cover_a_change_of_mode(long, say_yes):
    long.stage(edited(long, 3))
    say_yes(long)
    long.git("update-index", "--chmod=+x", APP)
    assert long.try_commit().rules == UNAPPROVED


@pytest.mark.parametrize("landing", [("merge", "--no-edit"), ("merge", "--squash"), ("cherry-pick",)])
def test_yeses_add_up_and_survive_other_edits_of_the_file(long, landing):
    long.git("switch", "--quiet", "--create", "typos")
    for say_yes, number in ((by_waiver, 3), (by_approval, 4), (by_approval, 30)):
        commit_with(say_yes, long, edited(long, number))
    long.git("switch", "--quiet", "main")
    commit_with(by_waiver, long, edited(long, 6))
    assert long.must("audit", "main...typos").warnings == []
    long.git(*NO_HOOKS, *landing, "main..typos" if "cherry-pick" in landing else "typos")
    long.sneak()
    assert long.gates("audit").rules == []


@pytest.mark.parametrize("kind", ["waiver", "approval"])
def test_a_later_yes_to_a_whole_branch_covers_its_rebased_steps(long, kind):
    long.git("switch", "--quiet", "--create", "work")
    long.sneak(edited(long, 3))
    long.sneak({APP: long.read(APP).replace("v3 = 1", "v3 = 2")})
    long.waive("--for", "main...work") if kind == "waiver" else long.approve("work", [APP])
    long.commit()
    long.git("switch", "--quiet", "main")
    commit_with(by_waiver, long, edited(long, 30))
    long.git(*NO_HOOKS, "cherry-pick", "main..work")
    assert long.gates("audit").rules == []


def test_a_later_yes_covers_only_the_commits_that_were_shown(long):
    first, second = long.sneak(edited(long, 3)), long.sneak(edited(long, 20))
    long.waive("--for", first)
    long.commit()
    assert [f["commit"] for f in long.gates("audit", "--json").json["findings"] if not f["waived"]] == [second]


def test_an_approval_cures_no_commit_that_it_never_saw(long):
    long.git("switch", "--quiet", "--create", "work")
    long.stage(edited(long, 3))
    long.approve("work", [APP])
    long.commit()
    long.git("switch", "--quiet", "main")
    long.sneak(edited(long, 30))
    long.git(*NO_HOOKS, "merge", "--no-edit", "work")
    assert long.gates("audit").rules == UNAPPROVED


def test_an_edit_too_large_to_spell_out_is_bound_to_its_exact_content(long):
    large = LINES + "".join(f"w{number} = 0\n" for number in range(5000))
    long.stage({APP: large})
    long.waive()
    assert len(long.read(long.receipts("waiver")[0])) < 2000
    assert long.try_commit({APP: large + "more = 1\n"}).rules == UNAPPROVED
    assert long.try_commit({APP: large}).rules == []


def test_a_waiver_that_records_no_edits_still_covers_its_path(long):
    long.stage(edited(long, 3))
    long.waive()
    (path,) = long.receipts("waiver")
    long.rewrite_receipt(path, edits=[])
    assert long.try_commit().rules == UNAPPROVED
    assert long.try_commit({path: long.read(path).replace('"edits": [], ', ""), **edited(long, 20)}).rules == []


def test_a_waiver_for_a_watched_path_or_a_record_is_bound_too(gated):
    record = ".harness/archive/0001-decision-x.md"
    gated.commit({POLICY: gated.read(POLICY) + "decisions: {paths: [auth.py]}\n", record: "# X\n\nIt fits.\n"})
    gated.stage({"auth.py": "a = 1\n", record: "# X\n\nIt fit.\n"})
    gated.waive()
    assert gated.try_commit({record: "# X\n\nIt never fit.\n"}).rules == REWRITTEN
    assert gated.try_commit({record: "# X\n\nIt fit.\n", "auth.py": "a = 2\n"}).rules == ["decision/missing"]


def test_a_receipt_says_how_the_yes_came_and_what_wrote_it(long):
    run = {"GITHUB_SERVER_URL": "https://example.com", "GITHUB_REPOSITORY": "a/b", "GITHUB_RUN_ID": "7"}
    long.env |= {"CODEX_THREAD_ID": "1", **run}
    commit_with(by_approval, long, edited(long, 3))
    facts = long.facts("approval")
    assert (facts["how"], facts["agent"]) == ("relayed", "codex")
    assert facts["ciRun"] == "https://example.com/a/b/actions/runs/7"
    assert "Reviewer (relayed) through codex in https://example.com/a/b/actions/runs/7" in long.must("report").out


def test_a_relayed_approval_does_not_echo_the_plan(long):
    shown = long.approve("work", [APP]).text
    assert APP in shown and "## Approach" not in shown


def test_an_earlier_wording_of_a_finished_plan_is_not_open(long):
    long.approve("work", [APP])
    long.write({".harness/plans/work.md": plan_text("work", [APP, "lib/"])})
    long.must("approve", "work", "--by", "Reviewer")
    long.commit(edited(long, 3))
    assert "still open" in long.must("report").out
    long.must("done", "--commit")
    assert "still open" not in long.must("report").out


def test_status_shows_the_plans_that_others_left_open(long):
    other = long.worktree("other")
    other.approve("forgotten", [APP])
    other.rewrite_receipt(other.receipts("approval")[0], time="2020-01-01T00:00:00.000000Z")
    other.commit()
    long.git("merge", "other")
    (plan,) = long.must("status", "--json").json["open_plans"]
    assert plan["slug"] == "forgotten" and plan["days"] > 365
    assert f"open    forgotten (for {plan['days']} days)" in long.must("status").out


def test_status_advises_the_commit_once_a_small_change_is_approved(long):
    long.stage(edited(long, 3))
    assert "approve --staged" in long.must("status").out
    by_approval(long)
    assert "git commit" in long.must("status").out


def test_a_link_to_another_version_is_no_release(strict):
    strict.shell("ln -s 1.0.0 VERSION && git add VERSION")
    commit_with(by_waiver, strict, {})
    strict.shell("ln -sfn 2.0.0 VERSION && git add VERSION")
    assert strict.try_commit().rules == UNAPPROVED


def test_a_commit_that_lacks_a_plan_and_a_decision_hears_of_both(strict):
    refused = strict.try_commit(requirements("flask==3.0", "redis"))
    assert (refused.rules, refused.warnings) == (UNAPPROVED, ["decision/missing"])


@pytest.mark.parametrize("how", [("--all",), ("--only", "requirements.txt")])
@pytest.mark.parametrize("others", [0, 6])
def test_the_printed_retry_commits_the_work_with_the_message(gated, how, others):
    files = [f"src/{number}.py" for number in range(others)]
    gated.commit(dict.fromkeys([*files, "notes.md"], "a\n"))
    gated.write(requirements("flask==3.0", "redis") | dict.fromkeys([*files, "notes.md"], "b\n"))
    refused = gated.try_commit(None, "Cache", *how, *files * ("--only" in how))
    gated.must("decide", "Use redis", "--why", "Speed")
    assert gated.shell(refused.err.rpartition("your message is kept: ")[2]).ok
    assert gated.git("status", "--porcelain") == ("M notes.md" if "--only" in how else "")


def test_a_refusal_names_the_record_that_the_commit_leaves_out(gated):
    gated.stage(requirements("flask==3.0", "redis"))
    gated.must("decide", "Use redis", "--why", "Speed")
    refused = gated.try_commit(None, "Cache", "--only", "requirements.txt")
    assert "this commit leaves out .harness/archive/0001-decision-use-redis.md" in refused.err


def test_a_damaged_receipt_can_be_restored_but_not_replaced(gated):
    gated.configure()
    gated.must("verify", "--commit")
    (path,) = gated.receipts("verify")
    intact = gated.read(path)
    gated.sneak({path: intact + "<<<<<<<\n"})
    gated.commit({path: intact.replace('"Dev', '"Someone')})
    assert gated.gates("audit").rules == REWRITTEN
    gated.git("reset", "--quiet", "--hard", "HEAD^")
    gated.commit({path: intact})
    assert gated.gates("audit").rules == []


def test_there_is_a_way_back_when_the_only_key_is_lost(strict, tmp_path):
    (_, lost), (key, new) = ssh_key(tmp_path, "lost"), ssh_key(tmp_path, "new")
    strict.stage({POLICY: STRICT + "signed: [approval]\n", ".harness/allowed_signers": lost})
    strict.git(*NO_HOOKS, "commit", "--quiet", "--amend", "--no-edit")
    strict.add_remote()
    strict.sneak({".harness/allowed_signers": lost + new})
    waive = ("waive", "The key is lost", "--for", "HEAD", "--by", "Lead", "--key", key)
    refused = strict.gates(*waive)
    assert not refused.ok and "bencium.allowedSigners" in refused.err and strict.receipts("waiver") == []
    (tmp_path / "signers").write_text(lost + new)
    strict.git("config", "bencium.allowedSigners", str(tmp_path / "signers"))
    strict.must(*waive)
    strict.commit()
    assert strict.gates("audit").rules == strict.try_git("push").rules == []
    clone = strict.clone("clone")
    assert clone.gates("audit").rules == ["integrity/policy-changed"]
    assert clone.gates("audit", "--allowed-signers", str(tmp_path / "signers")).rules == []


def test_a_missing_file_of_keys_does_not_stop_an_emergency(gated):
    gated.git("config", "bencium.allowedSigners", "gone")
    gated.waive("--deploy")
    assert gated.facts("waiver")["scope"] == "deploy"
