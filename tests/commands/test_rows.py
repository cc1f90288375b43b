"""Checklists as people keep them, and commands that fail half-way."""

import hashlib
import os

import pytest
from support import CONFIG, PROGRAM, evidence, plan_text, record

from bencium_gates.actions.proof.bash import bash_arguments
from bencium_gates.formats.junit import Reported, named

RUN = "- [ ] It works\n  - Verify: `true`\n\n"
TWINS = RUN + "## Laptop\n\n- [ ] Login opens\n\n## Phone\n\n- [ ] Login opens\n"


def attest(project, *items, options=()):
    return project.gates("verify", "--json", "--evidence", "-", *options, stdin=evidence(*items))


def statuses(result):
    return [row["status"] for row in result.json["rows"]]


def test_every_line_that_cannot_be_judged_is_named_and_mending_it_needs_no_waiver(gated):
    gated.configure(rows=RUN + "- [-] B\n\n- [ ] C\n  - Verify: `page=/c`\n\n- [ ] D. Verify: `true`\n")
    result = gated.gates("verify")
    assert result.code == 2 and gated.receipts("verify") == []
    assert all(said in result.err for said in ("line 4 looks like a row", "line 7 would pass", "line 9 is not run"))
    gated.commit(
        {"ACCEPTANCE.md": RUN + "- [ ] B\n\n- [ ] C\n  - By hand: `page=/c`\n\n- [ ] D.\n  - Verify: `true`\n"}
    )
    assert attest(gated, ("B", "pass", "Seen"), ("C", "pass", "Seen")).ok


def test_a_verify_line_in_words_is_attested_and_said_to_be_no_command(gated):
    gated.configure(rows="- [ ] B\n  - Verify: open it on a phone\n")
    result = attest(gated, ("B", "pass", "Seen"))
    assert result.ok and "not a command, so it is not run: Verify: open it on a phone" in result.err


def test_a_command_that_is_one_unset_variable_fails(gated):
    gated.configure(rows="- [ ] B\n  - Verify: `$SUITE`\n")
    assert gated.gates("verify").code == 1 and gated.gates("verify", env={"SUITE": "test 1"}).ok


def test_one_word_does_not_pass_two_rows(gated):
    gated.configure(rows=TWINS)
    result = attest(gated, ("Login opens", "pass", "On the laptop"))
    names = [item["text"] for item in result.json["evidence_needed"]["items"]]
    assert statuses(result) == ["pass", "fail", "fail"] and names == ["Laptop > Login opens", "Phone > Login opens"]
    assert statuses(attest(gated, (names[0], "pass", "Seen"), (names[1], "fail", "Cut off"))) == ["pass"] * 2 + ["fail"]
    assert statuses(gated.gates("verify", "--json", "--unattended")) == ["pass", "pass", "fail"]
    assert attest(gated, *((name, "pass", "Seen") for name in names), options=["--commit"]).ok
    assert gated.must("verify", "--unattended") and gated.must("deploy-gate")


class TestTicks:
    KEPT = RUN + "- [x] Home opens\n- [x] Menu works\n- [!] Deep links break\n"

    def test_those_made_by_hand_outlast_a_verify_that_lacks_evidence(self, strict):
        strict.configure(rows=self.KEPT)
        assert strict.gates("verify", "--commit").code == 1
        assert strict.git("show", "HEAD:ACCEPTANCE.md") == self.KEPT.replace("[ ]", "[x]").strip()
        assert strict.gates("deploy-gate").rules == ["deploy/failed"]
        attest(strict, ("Menu works", "fail", "It does not"))
        assert "- [x] Home opens\n- [ ] Menu works\n" in strict.read("ACCEPTANCE.md")

    def test_one_that_is_not_committed_stays_on_disk_and_out_of_the_commit(self, strict):
        strict.configure(rows=RUN + "- [ ] Home opens\n")
        strict.write({"ACCEPTANCE.md": RUN + "- [x] Home opens\n"})
        assert "verify failed" in strict.gates("verify", "--commit").out
        assert strict.git("show", "--name-only", "--format=").split() == strict.receipts("verify")
        assert "[x] Home" in strict.read("ACCEPTANCE.md")

    def test_one_that_evidence_made_goes_when_the_evidence_does(self, gated):
        gated.configure(rows=RUN + "- [ ] Home opens\n")
        assert attest(gated, ("Home opens", "pass", "Seen"), options=["--commit"]).ok
        assert gated.gates("verify").code == 1 and "[ ] Home" in gated.read("ACCEPTANCE.md")


class TestHalfWay:
    LONG = "some words\n" * 600

    def with_a_full_disk(self, project, line):
        before = project.git("status", "--porcelain", "--untracked-files=all")
        result = project.shell(f"ulimit -f 4; {PROGRAM} {line}")
        assert result.code == 2 and "File too large" in result.err
        assert project.git("status", "--porcelain", "--untracked-files=all") == before

    def finished_work(self, project, plan="", tasks=""):
        project.write({".harness/plans/one.md": plan_text("one", ["src/app.py"]) + plan})
        project.must("approve", "one", "--by", "Reviewer")
        project.commit({"src/app.py": "x = 2\n", "tasks.md": f"## Now\n\n- [ ] one\n{tasks}"})

    @pytest.mark.parametrize("long", ["plan", "tasks"])
    def test_done(self, strict, long):
        self.finished_work(strict, **{long: f"\n## Notes\n\n{self.LONG}"})
        self.with_a_full_disk(strict, "done --commit")
        strict.must("done", "--commit")
        assert os.listdir(strict.path / ".harness/archive") == ["0001-plan-one.md"]

    def test_done_while_the_index_is_locked(self, strict):
        self.finished_work(strict)
        strict.write({".git/index.lock": ""})
        assert "nothing was changed" in strict.gates("done", "--commit").err
        strict.write({".git/index.lock": None})
        assert strict.must("done", "--commit") and strict.git("status", "--porcelain") == ""

    def test_decide(self, gated):
        gated.commit({".harness/archive/0001-decision-a.md": record("A", self.LONG)})
        self.with_a_full_disk(gated, "decide B --why Better --supersedes 1")
        assert gated.must("decide", "B", "--why", "Better", "--supersedes", "1", "--json").json["id"].startswith("0002")

    def test_promote(self, gated):
        memory = "# Memory\n\n## Learnings\n\n" + "".join(f"- Fact {number}\n" for number in range(120))
        gated.commit({".harness/memory.md": memory, "tasks.md": f"## Roadmap\n\n- Idea\n\n## Notes\n\n{self.LONG}"})
        self.with_a_full_disk(gated, "promote")
        assert gated.must("promote", "--json").json["archived"].startswith(".harness/archive/0001")

    def test_where_git_cannot_stage_the_verdict_is_given_with_a_way_to_finish(self, gated):
        gated.configure()
        gated.write({".git/index.lock": ""})
        assert "verify passed" in gated.must("verify").out and "drafted" in gated.must("next", "Work").out
        result = gated.gates("verify", "--commit")
        assert result.code == 2 and "verify passed" in result.err
        gated.write({".git/index.lock": None})
        assert gated.shell(result.err[result.err.index("git add --force") :]).ok and gated.must("deploy-gate")


def test_a_projects_own_tasks_file_in_another_letter_case_is_left_alone(gated):
    gated.sneak({"TASKS.md": "## Roadmap\n\n- Theirs\n"})
    gated.configure()
    gated.must("verify", "--commit")
    gated.must("feature", "Ours")
    assert gated.must("promote", "--json").json["task"] == "Ours" and gated.staged == [".harness/archive/tasks.md"]
    assert gated.commit() and gated.must("deploy-gate") and gated.must("next", "--json").json["title"] == "Ours"


def test_a_receipt_names_the_files_that_configured_its_run(gated):
    gated.configure()
    digests = {path: hashlib.sha256(gated.read(path).encode()).hexdigest() for path in (CONFIG, "ACCEPTANCE.md")}
    gated.must("verify")
    assert {one["name"]: one["digest"]["sha256"] for one in gated.facts("verify")["configuration"]} == digests


IGNORED_BY_BASH_3 = [
    "[[ a == b ]]; true",
    "((0))\ntrue",
    "{ ((1 > 2)); }; true",
    "for a in 1 2; do [[ $a = 2 ]]; done",
]
HEEDED_BY_BASH_3 = [
    "[[ a == b ]]",
    "[[ a == b ]] && true",
    "if [[ a ]]; then false; fi; true",
    "(false); true",
    "a=$((1)); false",
]


@pytest.mark.parametrize("command", IGNORED_BY_BASH_3 + HEEDED_BY_BASH_3)
def test_a_command_whose_failure_an_old_bash_would_ignore_asks_for_a_newer_one(gated, command):
    """On macOS, or with bash 3.2 first on PATH, the verdict is the old bash's."""
    assert ("BASH_VERSINFO" in bash_arguments(command)[-1]) == (command in IGNORED_BY_BASH_3)
    assert bash_arguments(command, must_run=True)[-1] == command
    gated.configure(checks=[command])
    assert gated.gates("verify").code == 1


@pytest.mark.parametrize(
    ("case", "found", "missing"),
    [
        (("expired(int)[1]", "a.CardTest", "a.CardTest"), ["CardTest#expired", "a.CardTest#expired"], "Cash#expired"),
        (("expired{int}[1]", "a.CardTest", "a.CardTest"), ["CardTest#expired"], "CardTest#exp"),
        (("cards::t::old", "my-shop", "my-shop"), ["my_shop::cards::t::old", "crate::cards::t::old"], "cash::t::old"),
    ],
)
def test_surefires_and_nextests_names(case, found, missing):
    cases = [Reported(*case, "passed")]
    assert all(named(cases, name) for name in found) and not named(cases, missing)


def test_a_jest_test_in_nested_suites_is_found_by_its_title(gated):
    whole = "shop cards refuses an expired card"
    suite = "describe('shop', () => { describe('cards', () => { it('refuses an expired card', () => {}) }) })\n"
    report = f'<testsuite name="shop"><testcase classname="{whole}" name="{whole}"/></testsuite>'
    gated.sneak({"cards.test.js": suite, "made.xml": report})
    names = ("refuses an expired card", "cards > refuses an expired card", "expired card")
    rows = "".join(f"- [ ] Row {name}\n  - Test: `{name}`\n" for name in names)
    gated.configure(checks=[{"name": "tests", "cmd": "cp made.xml r.xml", "junit": "r.xml"}], rows=rows)
    assert statuses(gated.gates("verify", "--json")) == ["pass", "pass", "fail"]
