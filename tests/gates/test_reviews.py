"""A review on GitHub as a person's yes."""

import csv
import io
import os
import sys

import pytest
from github_support import DESCRIPTION, TOKEN, user
from support import NO_HOOKS, ONE_TEST, POLICY, STRICT, plan_text

from bencium_gates.hosts.github_forge import waive_reason

UNAPPROVED, REMOVED = "plan/unapproved", "integrity/test-removed"
EDIT = {"src/app.py": "x = 2\n"}


class Forge:
    """A project whose pull requests come from people who have nothing installed."""

    def __init__(self, project, github):
        self.project, self.github, self.folder = project, github, project.path.parent
        self.remote = project.add_remote()

    def open(self, *changes, number=1, **options):
        self.project.git("switch", "--quiet", "--force-create", "work", "main")
        for files in changes:
            self.project.sneak(files() if callable(files) else files)
        return self.github.open(self.project.git("rev-parse", "main"), self.project.head, number=number, **options)

    def run(self, event, *words, **payload):
        result = self.project.gates(*words, env=self.github.environment(self.folder, event, **payload))
        assert TOKEN not in result.text
        return result

    def audit(self, *options, number=1):
        return self.run("pull_request", "audit", *options, pull_request=self.github.pulls[number])

    def land(self, how, number=1):
        project = self.project
        project.git("switch", "--quiet", "main")
        before, head = project.head, self.github.pulls[number]["head"]["sha"]
        if how == "rebase":
            project.git(*NO_HOOKS, "cherry-pick", "--no-edit", f"main..{head}")
        else:
            project.git(*NO_HOOKS, "merge", "--no-commit", "--squash" if how == "squash" else "--no-ff", head)
            project.sneak({}, "Raise the fee (#1)")
        self.github.merge(project.git("rev-list", f"{before}..HEAD").split(), number)

    def push(self, *options):
        self.project.git(*NO_HOOKS, "push", "--quiet", "origin", "main")
        return self.run("push", "audit", *options)


@pytest.fixture
def forge(strict, github):
    return Forge(strict, github)


def test_the_server_is_held_to_githubs_description():
    if not DESCRIPTION.exists():
        (pytest.fail if os.environ.get("BENCIUM_REQUIRE_TOOLS") else pytest.skip)("the description is not fetched")
    from github_support import _hold_to_description

    with pytest.raises(Exception, match="made_up"):
        _hold_to_description("GET", "/repos/a/b/pulls/1/reviews", {}, None, 200, [{"made_up": 1}])


def test_an_approval_lifts_the_want_of_a_plan_and_a_waive_line_the_rest(forge, github):
    forge.open(EDIT | {"tests/test_app.py": ONE_TEST})
    assert forge.audit().rules == [REMOVED, UNAPPROVED]
    github.review("lead", body="Looks right")
    assert forge.audit().rules == [REMOVED]
    github.review("lead", body="Fine.\r\nwaive: that feature is gone\r\n")
    assert forge.audit().labelled("waived") == [REMOVED] and forge.audit().rules == []
    assert (forge.folder / "output").read_text().endswith("waived-by=lead\n")


@pytest.mark.parametrize(
    ("reviews", "note"),
    [
        ([("colleague", "APPROVED")], "the author's own"),
        ([("helper[bot]", "APPROVED")], "a bot's"),
        ([("passer-by", "APPROVED")], "no write access"),
        ([("lead", "APPROVED", "", "1" * 40)], "an earlier commit"),
        ([("lead", "DISMISSED")], ""),
        ([("lead", "COMMENTED", "Waive: fine")], ""),
        ([("lead", "APPROVED"), ("lead", "CHANGES_REQUESTED")], ""),
        ([("lead", "APPROVED"), ("lead", "DISMISSED")], ""),
    ],
)
def test_reviews_that_lift_nothing(forge, github, reviews, note):
    forge.open(EDIT)
    github.permissions |= {"colleague": "admin", "helper[bot]": "write"}
    for review in reviews:
        github.review(*review)
    result = forge.audit()
    assert result.rules == [UNAPPROVED] and note in result.out


def test_a_later_comment_does_not_withdraw_an_approval_even_pages_on(forge, github):
    forge.open(EDIT)
    github.page_size = 2
    for review in [("passer-by", "COMMENTED")] * 3 + [("lead", "APPROVED"), ("lead", "COMMENTED")]:
        github.review(*review)
    assert forge.audit().rules == []


def test_whoever_asked_copilot_for_it_is_its_author(forge, github):
    forge.open(EDIT, author="Copilot")["assignees"] = [user("lead")]
    github.review("lead")
    assert forge.audit().rules == [UNAPPROVED]
    github.review("owner")
    assert forge.audit().rules == []


@pytest.mark.parametrize(
    "trouble",
    [
        {"reviews": 403},
        {"reviews": 500},
        {"permission": 404},
        {"page=2": 502},
        {"pulls/1$": "junk"},
        {"reviews": "hang"},
    ],
)
def test_with_no_whole_answer_the_finding_stands_and_a_note_says_why(forge, github, trouble):
    forge.open(EDIT)
    github.page_size, github.trouble = 1, trouble
    github.review("lead")
    github.review("passer-by", "COMMENTED")
    result = forge.audit()
    assert result.rules == [UNAPPROVED] and "note: no review counts" in result.out


def test_a_malformed_token_reaches_no_log(forge, github):
    pull = forge.open(EDIT)
    env = github.environment(forge.folder, "pull_request", pull_request=pull) | {"BENCIUM_TOKEN": "s3cret\nmore"}
    result = forge.project.gates("audit", env=env)
    assert result.rules == [UNAPPROVED] and "s3cret" not in result.text


@pytest.mark.parametrize(
    ("settings", "counts"),
    [("reviews: false", False), ("signed: [verify]", False), ("signed: [verify]\nreviews: true", True)],
)
def test_the_targets_policy_says_whether_reviews_count(strict, github, settings, counts):
    strict.sneak({POLICY: STRICT + settings})
    forge = Forge(strict, github)
    forge.open(EDIT)
    github.review("lead", body="Waive: fine")
    assert forge.audit().ok is counts and ("=lead" in (forge.folder / "output").read_text()) is counts
    if settings == "reviews: false":
        assert strict.try_commit({POLICY: STRICT}).rules == ["integrity/policy-changed"]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("Waive: it is meant", "it is meant"),
        ("ok\r\n\r\n  **WAIVE:** it is meant \r\n", "it is meant"),
        *(
            (text, None)
            for text in ("> Waive: they said", "```\nWaive: x\n```", "<!--\nWaive: x\n-->", "Waive:", "Waive: <why>")
        ),
        ("I would not waive: it is wrong", None),
    ],
)
def test_a_waive_line_is_the_reviewers_own(text, reason):
    assert waive_reason(text) == reason


def test_an_outsider_cannot_name_a_maintainer(forge, github):
    def named():
        forge.project.approve("fee", ["src/"])
        return EDIT

    forge.open(named, fork=True, author="outsider")
    result = forge.audit()
    assert result.rules == [UNAPPROVED] and "comes from a fork" in result.out
    forge.land("squash")
    assert forge.push("--record").rules == forge.remote.clone("fresh").gates("audit").rules == [UNAPPROVED]
    pulled = forge.remote.clone("pulled")
    pulled.git("reset", "--quiet", "--hard", "HEAD~")
    pulled.sneak({"README.md": "# Mine\n"})
    pulled.git("pull", "--quiet", "--no-rebase", "--no-edit")
    assert pulled.gates("audit").rules == [UNAPPROVED], "a merge must not hide where it came from"
    github.review("lead")
    assert forge.push("--record").rules == []


def test_an_outsider_can_work_under_a_plan_that_the_target_has(forge):
    forge.project.approve("fee", ["src/"])
    forge.project.commit()
    forge.open(EDIT, fork=True)
    assert forge.audit().rules == []


def test_a_pull_request_is_judged_against_its_targets_present_tip(forge, github):
    forge.open({"README.md": "# Other\n", "docs/a.txt": "a"})
    forge.project.git("switch", "--quiet", "main")
    forge.project.sneak({POLICY: STRICT.replace("required: true", "required: true\n  free: [docs/]")})
    forge.project.git(*NO_HOOKS, "push", "--quiet")
    assert forge.audit().rules == []


def test_in_a_merge_queue_the_pull_requests_own_review_counts(forge, github):
    pull = forge.open(EDIT)
    github.review("lead")
    forge.land("merge")
    queue = {"base_sha": pull["base"]["sha"], "head_sha": forge.project.head}
    queue["head_ref"] = f"refs/heads/gh-readonly-queue/main/pr-1-{pull['base']['sha']}"
    assert forge.run("merge_group", "audit", merge_group=queue).rules == []


class TestAfterTheMerge:
    @pytest.mark.parametrize("how", ["merge", "squash", "rebase"])
    def test_any_clone_reaches_the_same_verdict_and_report_with_no_token(self, strict, github, how):
        strict.configure(deploy={"cmd": "true"})
        forge = Forge(strict, github)
        forge.open(EDIT, {"tests/test_app.py": ONE_TEST})
        github.review("lead", body="Waive: that feature is gone")
        assert forge.audit().warnings == []
        forge.land(how)
        assert strict.gates("audit").rules == [REMOVED, UNAPPROVED] and forge.push().rules == []
        assert "#1 is now in the ledger" in forge.push("--record").out
        assert "is now in the ledger" not in forge.push("--record").out
        fresh = forge.remote.clone("fresh")
        assert fresh.gates("audit").rules == [] and not fresh.try_git("grep", TOKEN, "origin/bencium-receipts").ok
        fresh.must("verify", "--commit")
        fresh.must("deploy")
        row = next(csv.DictReader(io.StringIO(fresh.must("report", "--csv").out)))
        assert (row["pull_request"], row["author"], row["said_yes"]) == ("1", "colleague", "lead (reviewed)")
        assert (row["independent"], row["waivers"], row["flags"]) == ("yes", "lead: that feature is gone", "")

    def test_what_a_merge_by_hand_adds_was_not_reviewed(self, forge, github):
        forge.open(EDIT)
        github.review("lead", body="Waive: anything")
        forge.land("merge")
        forge.project.stage({"src/extra.py": "y = 1\n"})
        forge.project.git(*NO_HOOKS, "commit", "--quiet", "--amend", "--no-edit")
        github.merge([forge.project.head])
        refused = forge.push("--record", "--json").json["findings"]
        assert [finding["path"] for finding in refused] == ["src/extra.py"]

    def test_a_pull_request_into_another_branch_vouches_for_nothing_here(self, forge, github):
        forge.open(EDIT, target="scratch")
        github.review("lead")
        forge.land("rebase")
        assert forge.push("--record").rules == [UNAPPROVED]

    def test_a_squash_is_judged_on_the_base_that_its_pull_request_had(self, forge, github):
        project = forge.project
        project.approve("shared", ["src/"])
        project.commit()
        forge.open(EDIT)
        assert forge.audit().rules == []
        project.git("switch", "--quiet", "main")
        project.must("done", "shared", "--commit")
        forge.land("squash")
        assert project.gates("audit").rules == [UNAPPROVED]
        assert forge.push("--record").rules == project.gates("audit").rules == []

    def test_old_tests_that_a_reviewed_pull_request_changed_are_not_asked_about_again(self, strict, github):
        test = "import unittest, fees\n\nclass T(unittest.TestCase):\n    def test_fee(self):\n        assert fees.FEE == 4\n"
        strict.stage({"fees.py": "FEE = 4\n", "test_fees.py": test, ".gitignore": "__pycache__/\n"})
        strict.configure(checks=[f"{sys.executable} -m unittest test_fees"])
        strict.waive("--for", "HEAD")
        strict.commit()
        strict.must("verify", "--commit")
        forge = Forge(strict, github)
        pull = forge.open({"fees.py": "FEE = 6\n", "test_fees.py": test.replace("4", "6")})
        refused = forge.run("pull_request", "replay", pull_request=pull)
        assert refused.rules == ["integrity/old-tests-fail"] and "Waive: <why>" in refused.out
        assert forge.run("pull_request", "replay", "--waived-by", "lead", pull_request=pull).rules == []
        github.review("lead", body="Waive: the fee went up")
        forge.land("squash")
        assert strict.gates("replay").rules == ["integrity/old-tests-fail"]
        forge.push("--record")
        assert strict.gates("replay").rules == []
        strict.sneak({"fees.py": "FEE = 8\n", "test_fees.py": test.replace("4", "8")})
        assert strict.gates("replay").rules == ["integrity/old-tests-fail"]

    def test_recording_needs_the_default_branch_and_a_token(self, forge):
        assert "BENCIUM_TOKEN" in forge.project.gates("audit", "--record").err
        forge.open(EDIT)
        assert forge.audit("--record").code == 2


class TestSummary:
    @pytest.fixture
    def opened(self, forge):
        project = forge.project
        project.approve("left-open", ["lib/"])
        project.commit()

        def work():
            plan = plan_text("Fees for @everyone <b>", ["src/", "tests/"])
            project.write(
                {".harness/plans/fee.md": plan + "\n## Tests that change\n\n- `tests/test_app.py`: text is allowed\n"}
            )
            project.must("approve", "fee", "--by", "Lead")
            project.must("decide", "Keep cents", "--why", "Floats drift")
            project.stage({"tests/test_app.py": ONE_TEST})
            project.must("request", "See https://example.com\x1b")
            return EDIT

        forge.open(work)
        return forge

    def test_it_tells_a_reviewer_what_they_need(self, opened):
        page = opened.audit("--summary").out
        for part in (
            "approved by Lead (relayed)",
            "Keep cents",
            "text is allowed",
            "asked for it: See",
            "`Waive: <why>`",
        ):
            assert part in page
        assert (
            "left-open, approved 0 days ago" in page and page.strip() == (opened.folder / "summary").read_text().strip()
        )
        assert not any(live in page for live in ("@everyone", "&#64;everyone", "<b>", "https://", "\x1b", "::error"))

    def test_one_comment_is_kept_up_to_date(self, opened, github):
        github.comments.append({"id": 0, "user": user("passer-by"), "body": "<!-- bencium-gates summary -->\nmine"})
        opened.audit("--summary")
        github.review("lead", body="Waive: agreed")
        assert opened.audit("--summary").ok
        theirs, ours = (comment["body"] for comment in github.comments)
        assert theirs.endswith("mine") and "audit passed" in ours and "who waives: agreed" in ours

    def test_a_token_that_cannot_comment_changes_no_verdict(self, opened, github):
        github.trouble = {"POST": 403}
        github.review("lead", body="Waive: agreed")
        result = opened.audit("--summary")
        assert result.ok and "not posted as a comment" in result.err

    def test_a_pull_request_with_nothing_to_tell_gets_no_comment(self, forge, github):
        forge.open({"README.md": "# Other\n"})
        assert forge.audit("--summary").ok and github.comments == []


def test_a_review_runs_the_required_checks_again(forge, github):
    pull = forge.open(EDIT)
    assert "has not run" in forge.run("pull_request_review", "recheck", pull_request=pull).out
    github.runs = [
        {"id": 7, "head_sha": pull["head"]["sha"], "status": "completed", "html_url": "https://example.com/7"}
    ]
    assert forge.run("pull_request_review", "recheck", pull_request=pull).ok and github.reruns == [7]
    github.trouble = {"rerun": 403}
    assert "actions: write" in forge.run("pull_request_review", "recheck", pull_request=pull).err
