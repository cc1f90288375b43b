"""An agent is right, and nobody is there."""

import sys

import pytest
from support import ONE_TEST, POLICY, plan_text

AGENT = {"CLAUDECODE": "1"}
FEES = "import unittest, fees\n\nclass T(unittest.TestCase):\n    def test_fee(self):\n        assert fees.FEE == 4\n"
OLD_WAY = "\n    def test_old_way(self):\n        assert fees.OLD == 'yes'\n"
FAILS, REMOVED, UNAPPROVED = "integrity/old-tests-fail", "integrity/test-removed", "plan/unapproved"


@pytest.fixture
def shop(empty):
    """As `init` leaves it, verified, and on a branch."""
    files = {"fees.py": "FEE = 4\nOLD = 'yes'\n", "test_fees.py": FEES + OLD_WAY, ".gitignore": "__pycache__/\n"}
    empty.sneak(files)
    empty.must("init", "--commit", "--test", f"{sys.executable} -m unittest")
    empty.must("verify", "--commit")
    empty.add_remote()
    empty.git("switch", "--quiet", "--create", "work")
    return empty


def draft(project, changing=""):
    project.must("next", "work")
    text = plan_text("work", ["fees.py", "test_fees.py"])
    project.write({".harness/plans/work.md": text + (changing and f"\n## Tests that change\n\n- `{changing}`: gone\n")})


def waive_for(project, span="main...work"):
    assert project.converse(["waive", "Agreed", "--for", span], ("Record this waiver?", "y")) == 0
    project.commit()


def test_an_agent_alone_removes_a_feature_and_a_person_says_yes_later(shop):
    draft(shop, "test_fees.py::test_old_way")
    shop.must("request", "Nobody uses the old way")
    committed = shop.try_commit({"fees.py": "FEE = 4\n", "test_fees.py": FEES})
    assert committed.ok and committed.warnings == [REMOVED, "plan/phase"]
    assert "a yes is requested" in shop.must("status").out
    shop.must("done", "--commit")
    assert shop.must("verify", "--commit").warnings == [FAILS]
    shop.git("push", "--quiet", "origin", "work")

    refused = shop.gates("audit", "main...work")
    assert refused.rules == [REMOVED, UNAPPROVED] and "Nobody uses the old way" in refused.out
    assert shop.gates("replay").rules == [FAILS] and shop.gates("deploy-gate").rules == ["deploy/incomplete"]

    assert shop.converse(["approve", "work"], ("Approve this plan?", "y")) == 0
    shop.commit()
    assert shop.gates("audit", "main...work").rules == [] and shop.gates("replay").rules == []
    assert shop.must("verify", "--commit").warnings == [] and shop.gates("deploy-gate").rules == []


def test_with_a_person_at_hand_it_takes_one_yes(shop):
    draft(shop, "test_fees.py::test_old_way")
    assert shop.converse(["approve"], ("Approve this plan?", "y")) == 0
    shop.commit({"fees.py": "FEE = 4\n", "test_fees.py": FEES})
    shop.must("done", "--commit")
    shop.must("verify", "--commit")
    assert shop.gates("audit", "main...work").rules == [] and shop.receipts("request") == []


class TestFailingOldTests:
    @pytest.fixture
    def asked(self, shop):
        shop.approve("work", ["fees.py", "test_fees.py"])
        shop.commit({"fees.py": "FEE = 6\nOLD = 'yes'\n", "test_fees.py": FEES.replace("4", "6") + OLD_WAY})
        refused = shop.gates("verify", "--commit", env=AGENT)
        assert refused.rules == [FAILS] and shop.shell(refused.advice("request")).ok
        assert shop.must("verify", "--commit").warnings == [FAILS]
        return shop

    def test_the_audit_refuses_them_until_they_are_waived(self, asked):
        assert asked.gates("audit", "main...work").rules == [FAILS]
        waive_for(asked)
        assert asked.gates("audit", "main...work").rules == [] and asked.gates("replay").rules == []

    def test_or_until_they_are_put_back(self, asked):
        asked.git("checkout", "main", "--", "fees.py", "test_fees.py")
        asked.commit()
        assert asked.gates("audit", "main...work").rules == []

    def test_a_further_edit_is_not_covered(self, asked):
        asked.commit({"fees.py": "FEE = 8\nOLD = 'yes'\n", "test_fees.py": FEES.replace("4", "8") + OLD_WAY})
        assert asked.gates("verify").rules == [FAILS]

    def test_a_pass_that_leaned_on_the_request_launders_nothing(self, asked):
        asked.sneak(dict.fromkeys(asked.receipts("request")))
        asked.git("switch", "--quiet", "main")
        asked.git("merge", "--quiet", "--squash", "work")
        asked.sneak()
        assert asked.gates("deploy-gate").rules == ["deploy/incomplete"] and asked.gates("verify").rules == [FAILS]


class TestStagedFindings:
    @pytest.fixture
    def asked(self, strict):
        strict.add_remote()
        strict.git("switch", "--quiet", "--create", "work")
        strict.stage({"tests/test_app.py": ONE_TEST})
        strict.must("request", "It tested nothing\x1b[2J")
        return strict

    def test_it_covers_what_it_lists_and_no_more(self, asked):
        assert asked.try_commit().warnings == [REMOVED, UNAPPROVED]
        assert asked.try_commit({"tests/test_app.py": ONE_TEST + "x = 1\n"}).rules == [UNAPPROVED]

    def test_a_person_who_turns_up_can_still_waive_it(self, asked):
        asked.waive()
        assert asked.try_commit().warnings == [] and asked.gates("audit", "main...work").rules == []

    def test_it_opens_nothing_on_the_default_branch(self, asked):
        asked.commit()
        pushed = asked.try_git("push", "origin", "work:main")
        assert pushed.rules == [REMOVED, UNAPPROVED] and "It tested nothing\\x1b" in pushed.err

    def test_nothing_says_that_it_can_ship(self, asked):
        asked.commit()
        asked.configure(deploy={"cmd": "true"})
        asked.must("verify", "--commit")
        assert REMOVED in asked.gates("deploy-gate").rules and "waits for a person's yes" in asked.must("status").out

    def test_it_needs_no_signature_as_it_is_no_yes(self, asked):
        assert "how" not in asked.facts("request") and asked.gates("request", "Again").code == 1


def test_the_default_branch_is_left_first(strict):
    strict.stage({"src/app.py": "x = 2\n"})
    refused = strict.gates("request", "Why not")
    assert refused.code == 1 and "git switch --create" in refused.err and strict.receipts("request") == []


def test_commits_that_hooks_never_saw_can_be_asked_for_too(strict):
    strict.add_remote()
    strict.git("switch", "--quiet", "--create", "work")
    strict.sneak({"src/app.py": "x = 2\n"})
    assert strict.try_git("push", "origin", "work").rules == [UNAPPROVED]
    strict.must("request", "It was urgent")
    strict.commit()
    assert strict.try_git("push", "origin", "work").warnings == [UNAPPROVED]


def test_an_agent_is_told_to_ask_and_a_person_to_act(strict):
    change = {"tests/test_app.py": ONE_TEST}
    person, agent = strict.try_commit(change).err, strict.try_commit(change, env=AGENT).err
    assert "bencium-gates request" not in person and "--by" not in person and "bencium-gates waive" in person
    assert "bencium-gates request" in agent and "only a person may run" in agent and '--by "<their name>"' in agent


def test_status_does_not_advise_an_approval_that_was_just_refused(strict):
    strict.sneak({POLICY: "relayed: []\nplan:\n  required: true\n"})
    strict.must("next", "work")
    for text, advice in ((None, ".harness/plans/work.md"), (plan_text("work", ["src/"]), "request")):
        strict.write({".harness/plans/work.md": text} if text else {})
        assert "approve" in strict.must("status", "--json").json["next"]["command"]
        assert strict.gates("approve", "--by", "Lead").code == 1
        command = strict.must("status", "--json").json["next"]["command"]
        assert advice in command and "approve" not in command
