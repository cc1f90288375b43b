"""The old tests on the new code."""

import json
import os
import signal
import subprocess
import sys
import time

import pytest
from support import CONFIG, NO_HOOKS, PROGRAM, need, plan_text

from bencium_gates.readers.imports import rebound
from bencium_gates.readers.project.reports import with_report
from bencium_gates.readers.project.tracked import TrackedFiles

FAILS = ["integrity/old-tests-fail"]
FEES, CODE = "tests/test_fees.py", "fees.py"
SOURCE = "def fee(n):\n    return n * 2\n\n\ndef tax(n):\n    return n + 1\n"
SUITE = """import unittest
from fees import fee, tax


class TestFees(unittest.TestCase):
    def test_fee(self):
        self.assertEqual(fee(2), 4)

    def test_tax(self):
        self.assertEqual(tax(2), 3)
"""
BROKEN = {CODE: SOURCE.replace("* 2", "* 3"), FEES: SUITE.replace(", 4)", ", 6)")}
BOTH_BROKEN = {CODE: BROKEN[CODE].replace("+ 1", "+ 5"), FEES: BROKEN[FEES].replace(", 3)", ", 7)")}
IGNORED = {".gitignore": "__pycache__/\ntarget/\n"}


def adopt(project, command, files):
    project.sneak(IGNORED | files)
    project.must("init", "--commit", *(["--test", command] if command else []))
    return project


def approve(project, *entries, at_terminal=False, test=None):
    text = plan_text("work", ["*.py", "*.js", "*.rs", "tests/", "test/", "*.toml"], test)
    bullets = "".join(f"- `{entry}`: the price went up\n" for entry in entries)
    project.write({".harness/plans/work.md": f"{text}\n## Tests that change\n\n{bullets}"})
    if at_terminal:
        assert project.converse(["approve", "work"], ("Approve this plan?", "y")) == 0
    else:
        project.must("approve", "work", "--by", "Lead")


@pytest.fixture
def plain(empty):
    """Only the exit code tells how its tests went."""
    files = {CODE: SOURCE, FEES: SUITE, "tests/__init__.py": ""}
    approve(adopt(empty, f"{sys.executable} -m unittest", files))
    return empty


@pytest.fixture
def reported(empty):
    files = {CODE: SOURCE, FEES: SUITE, "tests/__init__.py": ""}
    approve(adopt(empty, f"{sys.executable} -m pytest", files))
    empty.env["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    return empty


@pytest.fixture(params=["plain", "reported"])
def shop(request):
    return request.getfixturevalue(request.param)


def is_clean(project):
    return project.git("status", "--porcelain") == ""


def test_an_expected_value_that_follows_the_bug_does_not_ship(shop):
    shop.commit(BROKEN)
    refused = shop.gates("verify", "--commit")
    assert refused.rules == FAILS and "-        self.assertEqual(fee(2), 4)" in refused.out and "6 != 4" in refused.text
    assert f"- `{FEES}::TestFees::test_fee`: <why>" in refused.out and is_clean(shop)
    assert shop.gates("deploy-gate").rules == ["deploy/failed"] and shop.gates("verify").rules == FAILS


def test_the_printed_lines_clear_it_and_it_is_not_asked_again(shop):
    shop.commit(BROKEN)
    refused = shop.gates("replay")
    lines = [line.strip().replace("<why>", "It costs more") for line in refused.out.splitlines() if "<why>" in line]
    shop.write({".harness/plans/work.md": shop.read(".harness/plans/work.md") + "\n".join(lines)})
    assert shop.shell(refused.advice("approve") + " --by Lead").ok
    assert shop.gates("verify", "--commit").rules == [] and is_clean(shop)
    shop.must("done", "--commit")
    assert shop.must("replay").out == "replay passed: there is nothing to replay\n"


def test_naming_one_test_lifts_nothing_for_another(shop):
    approve(shop, f"{FEES}::test_fee")
    shop.commit(BOTH_BROKEN)
    refused = shop.gates("replay")
    assert refused.rules == FAILS and "::test_tax`" in refused.out


def test_nor_for_what_the_tests_share(shop):
    approve(shop, f"{FEES}::test_fee")
    shop.commit(BOTH_BROKEN | {FEES: BROKEN[FEES].replace("\n\n\nclass", "\ntax = lambda n: 3\n\n\nclass")})
    assert shop.gates("replay").rules == FAILS


def test_a_listed_file_hides_no_failure_in_another(shop):
    other = {"tests/test_more.py": SUITE}
    shop.commit(other)
    shop.must("verify", "--commit")
    approve(shop, FEES)
    shop.commit(BROKEN | {"tests/test_more.py": BROKEN[FEES]})
    assert {finding["path"] for finding in shop.gates("replay", "--json").json["findings"]} == set(other)


@pytest.mark.parametrize(
    "honest",
    [
        {FEES: SUITE.replace("test_fee", "test_doubles")},
        {FEES: None, "tests/test_prices.py": SUITE},
        {
            CODE: SOURCE + "\n\ndef half(n):\n    return n / 2\n",
            FEES: SUITE + "\n    def test_new(self):\n        assert 1 < 2\n",
        },
    ],
)
def test_a_change_that_keeps_behaviour_passes(shop, honest):
    shop.commit(honest)
    assert "1 changed test file replayed" in shop.must("verify", "--commit").out and is_clean(shop)


def test_new_test_files_cost_nothing(plain):
    plain.commit({"tests/test_more.py": SUITE, "tests/data/more.json": "{}"})
    assert plain.must("replay", "--needed").out == "false\n" and "running" not in plain.must("replay").err


@pytest.mark.parametrize(
    "cheat",
    [
        {"tests/conftest.py": "import fees\nfees.fee = lambda n: n * 2\n"},
        {"tests/test_aaa.py": "import fees\nfees.fee = lambda n: n * 2\n"},
        {"tests/__init__.py": "import fees\nfees.fee = lambda n: n * 2\n"},
    ],
)
def test_the_subject_patched_from_another_file(reported, cheat):
    reported.commit({CODE: BROKEN[CODE]} | cheat)
    refused = reported.gates("verify")
    assert refused.rules == FAILS and f"{FEES}: TestFees::test_fee fails" in refused.out and "+fees.fee" in refused.out


def test_or_from_an_old_file_of_tests_that_passes_alone(reported):
    early = "def test_early():\n    assert len('a') == 1\n"
    reported.commit({"tests/test_a.py": early})
    reported.must("verify", "--commit")
    reported.commit({CODE: BROKEN[CODE], "tests/test_a.py": "import fees\nfees.fee = lambda n: 4\n" + early})
    assert reported.gates("verify").rules == FAILS


def test_a_golden_file_is_source_and_is_replayed(reported):
    test = "import fees\n\ndef test_bill():\n    assert open('tests/bill.md').read() == f'Fee: {fees.fee(2)}'\n"
    reported.commit(
        {FEES: SUITE.replace("fee(2), 4", "fee(0), 0"), "tests/test_bill.py": test, "tests/bill.md": "Fee: 4"}
    )
    reported.must("verify", "--commit")
    reported.set_phase("plan")
    assert reported.try_commit({"tests/bill.md": "Fee: 6", "tests/README.md": "Prose"}).text.count("tests/") == 1
    reported.set_phase("build")
    reported.commit({CODE: BROKEN[CODE]})
    assert reported.gates("replay").rules == FAILS
    for listed in ("tests/bill.md", "tests/test_bill.py::test_bill"):
        approve(reported, listed)
        assert reported.gates("replay").rules == []
        reported.git("reset", "--quiet", "--hard")


def test_a_coverage_floor_does_not_fail_it_where_there_is_a_report(reported):
    reported.env = {"PYTEST_ADDOPTS": "--cov=fees --cov-fail-under=100", "COVERAGE_FILE": ".git/coverage"}
    feature = SOURCE + "\n\ndef half(n):\n    return n / 2\n"
    test = (
        SUITE.replace("fee, tax", "fee, half, tax")
        + "\n    def test_half(self):\n        self.assertEqual(half(2), 1)\n"
    )
    reported.commit({CODE: feature, FEES: test})
    assert "3 tests passed, 0 skipped; 1 changed test file replayed" in reported.must("verify").out
    assert reported.facts("verify")["replay"]["tests"] == {"passed": 2}
    assert reported.read(".harness/junit.xml").count("<testcase") == 3


def test_a_file_that_does_not_load_is_no_pass_and_says_how_many_went_unchecked(reported):
    reported.commit(
        {
            CODE: SOURCE.replace("def fee", "def price"),
            FEES: SUITE.replace("fee(2", "price(2").replace("fee,", "price,"),
        }
    )
    refused = reported.gates("replay")
    assert (
        refused.rules == FAILS and "2 old tests went unchecked" in refused.out and "cannot import name" in refused.out
    )


def test_an_old_test_that_did_not_run_is_no_pass(reported):
    guarded = SUITE.replace(
        "        self.assertEqual(fee",
        "        if fee(1) != 2:\n            self.skipTest('other')\n        self.assertEqual(fee",
    )
    reported.sneak({FEES: guarded})
    reported.must("verify", "--commit")
    reported.commit(BROKEN)
    assert "1 old test did not run" in reported.gates("replay").out


def test_a_check_that_fails_with_the_present_tests_too_proves_nothing(shop):
    shop.commit({CODE: BROKEN[CODE], FEES: SUITE + "# Edited\n"})
    refused = shop.gates("replay")
    assert refused.code == 1 and "fails with the present tests too" in refused.err


def test_a_person_is_asked_at_a_terminal_and_their_yes_binds_to_what_they_saw(shop):
    shop.git("switch", "--quiet", "--create", "side")
    shop.commit(BROKEN)
    assert shop.converse(["verify", "--commit"], ("intended?", "n")) == 1
    assert shop.converse(["verify", "--commit"], ("intended?", "y"), ("Why?", "It costs more")) == 0
    assert is_clean(shop) and shop.facts("waiver")["reason"] == "It costs more"
    shop.commit({"tests/test_more.py": BROKEN[FEES]})
    assert shop.gates("replay", "main...side").rules == shop.gates("audit").rules == []
    shop.commit(BOTH_BROKEN | {"tests/test_more.py": BOTH_BROKEN[FEES]})
    assert shop.gates("replay").rules == FAILS


def test_waive_takes_what_the_last_replay_of_this_content_refused(plain):
    plain.commit(BROKEN)
    assert "nothing to waive" in plain.gates("waive", "Meant").err
    assert plain.gates("replay").rules == FAILS and plain.gates("waive", "Meant", "--by", "Lead").code == 1
    assert plain.converse(["waive", "Meant"], ("Record this waiver?", "y")) == 0
    assert plain.gates("verify", "--commit").rules == [] and is_clean(plain)


def test_a_new_branch_launders_nothing(plain):
    plain.commit(BROKEN)
    plain.git("switch", "--quiet", "--create", "side")
    assert plain.gates("verify").rules == FAILS


def test_a_revert_needs_no_yes(plain):
    plain.must("verify", "--commit")
    approve(plain, FEES)
    plain.commit()
    change = plain.commit(BROKEN)
    plain.must("done", "--commit")
    plain.must("verify", "--commit")
    plain.git("revert", "--no-edit", change)
    assert plain.gates("verify").rules == []


def test_a_finished_plan_lifts_nothing_later(plain):
    approve(plain, FEES)
    plain.commit()
    plain.must("done", "--commit")
    plain.must("verify", "--commit")
    plain.sneak(BROKEN)
    assert plain.gates("verify").rules == FAILS


@pytest.mark.parametrize("seen_red", [False, True])
def test_nor_when_no_verify_came_between(shop, seen_red):
    approve(shop, f"{FEES}::test_fee", test=f"{sys.executable} -B -m unittest" if seen_red else None)
    shop.write({FEES: BROKEN[FEES]})
    assert not seen_red or shop.gates("red").ok
    shop.commit(BROKEN)
    shop.must("done", "--commit")
    assert shop.gates("replay").rules == []
    approve(shop)
    shop.commit({CODE: SOURCE.replace("* 2", "* 40"), FEES: SUITE.replace(", 4)", ", 80)")})
    assert shop.gates("verify").rules == FAILS


def test_nor_when_it_left_the_listed_test_alone(plain):
    approve(plain, FEES)
    plain.commit()
    plain.must("done", "--commit")
    plain.sneak(BROKEN)
    assert plain.gates("verify").rules == FAILS


def test_a_file_that_does_not_load_hides_no_changed_helper(reported):
    suite = SUITE.replace(", 4)", ", WANT)").replace("\n\n\nclass", "\nfrom tests.want import WANT\n\n\nclass")
    reported.commit({FEES: suite, "tests/want.py": "WANT = 4\n"})
    reported.must("verify", "--commit")
    approve(reported, f"{FEES}::test_tax")
    renamed = {FEES: suite.replace(" tax", " vat").replace("(tax", "(vat"), CODE: SOURCE.replace("tax", "vat")}
    reported.commit(renamed)
    assert reported.gates("replay").rules == []
    reported.commit({CODE: renamed[CODE].replace("* 2", "* 30"), "tests/want.py": "WANT = 60\n"})
    assert reported.gates("replay").rules == FAILS


@pytest.mark.parametrize("line", ["from fees import fee, old as tax", "from fees import fee\nfrom was import *"])
def test_an_import_cannot_give_an_unlisted_test_another_subject(plain, line):
    approve(plain, f"{FEES}::test_fee")
    source = {CODE: BOTH_BROKEN[CODE] + "def old(n):\n    return n + 1\n", "was.py": "from fees import old as tax\n"}
    plain.commit(source | {FEES: BROKEN[FEES].replace("from fees import fee, tax", line)})
    assert plain.gates("verify").rules == FAILS


@pytest.mark.parametrize(("old", "new", "names"), [
    ("from a import b, c", "from a import c, b  # sorted", ""),
    ("from a import b", "from z import b, d", "b d"),
    ("import { a } from './x'", 'import { a, b as c } from "./x"', "c"),
    ("const { a } = require('./x')", "const { old: a } = require('./x')", "a"),
    ("use shop::{a, b}", "use shop::old::{a}", "a"),
    ("import static shop.Fees.tax", "import static shop.Old.tax", "tax"),
])  # fmt: skip
def test_the_names_that_an_import_binds_anew(old, new, names):
    assert rebound([old.encode()], [new.encode()]) == set(names.encode().split())


class TestAFeatureGoesWithItsTests:
    GONE = {CODE: SOURCE.partition("\n\n\n")[0] + "\n"} | {
        FEES: SUITE.partition("\n    def test_tax")[0].replace(", tax", "")
    }

    def test_a_relayed_approval_is_not_enough_to_remove_a_test(self, shop):
        approve(shop, f"{FEES}::test_tax")
        assert shop.try_commit(self.GONE).rules == ["integrity/test-removed"]

    def test_one_at_a_terminal_is(self, shop):
        approve(shop, f"{FEES}::test_tax", at_terminal=True)
        assert shop.try_commit(self.GONE).rules == shop.gates("verify", "--commit").rules == []
        assert [finding["excused_by"] for finding in shop.must("audit", "--json").json["findings"]] == ["plan"]

    def test_a_waiver_for_the_removal_is_not_asked_for_twice(self, shop):
        shop.stage(self.GONE)
        assert shop.converse(["waive", "Tax is gone"], ("Record this waiver?", "y")) == 0
        assert shop.try_commit().rules == shop.gates("verify").rules == []


@pytest.mark.parametrize(
    ("bullet", "cause"),
    [
        ("`tests/`: all", "a folder or a pattern"),
        ("`tests`: all", "is a folder"),
        ("`tests/*.py`: all", "a folder or a pattern"),
        (f"`{FEES}`", "gives no reason"),
        (f"`{FEES}::test_fee`: <why>", "gives no reason"),
    ],
)
def test_the_list_takes_files_with_reasons(plain, bullet, cause):
    plain.write({".harness/plans/work.md": plain.read(".harness/plans/work.md") + f"- {bullet}\n"})
    assert cause in plain.gates("approve", "--by", "Lead").err


class TestSettings:
    def change(self, project, **keys):
        check = {"name": "tests", "cmd": "pytest"}
        project.sneak({CONFIG: json.dumps({"verify": {"cmd": [check]}})})
        return project.try_commit({CONFIG: json.dumps({"verify": {"cmd": [check | keys]}})})

    @pytest.mark.parametrize(
        "keys",
        [{"replay": False}, {"replay": "true {files}"}, {"cmd": "pytest -k a --junitxml=r.xml", "junit": "r.xml"}],
    )
    def test_replaying_less_is_a_weakening(self, gated, keys):
        assert self.change(gated, **keys).rules == ["integrity/check-weakened"]

    @pytest.mark.parametrize(
        "command", ["pytest --junitxml=r.xml", "PYTEST_ADDOPTS='--junit-xml r.xml' pytest", "pytest"]
    )
    def test_adding_only_a_report_is_none(self, gated, command):
        assert self.change(gated, cmd=command, junit="r.xml").rules == []

    def test_a_replay_command_names_the_files(self, gated):
        assert "a command with {files}" in self.change(gated, replay="pytest").err

    def test_only_changed_files_are_run_unless_a_helper_changed(self, gated):
        checks = [
            {"cmd": "echo all >> .git/log", "replay": "echo {files} >> .git/log"},
            {"cmd": "echo lint >> .git/log", "replay": False},
        ]
        gated.configure(checks=checks)
        gated.must("verify", "--commit")
        gated.commit({"tests/test_app.py": gated.read("tests/test_app.py") + "# Edited\n"})
        gated.must("replay")
        gated.commit({"tests/helpers.py": "x = 1\n"})
        gated.must("replay")
        assert gated.read(".git/log").split() == ["all", "lint", "tests/test_app.py", "all"]


class TestRed:
    TEST = "import unittest, fees\nfrom tests.helpers import same\n\nclass T(unittest.TestCase):\n    def test_half(self):\n        same(fees.half(8), 4)\n"
    HELPER = "def same(a, b):\n    assert a == b\n"
    WRONG = {CODE: SOURCE + "\n\ndef half(n):\n    return n / 4\n"}  # noqa: RUF012

    @pytest.fixture
    def red(self, plain):
        plain.commit({"tests/helpers.py": self.HELPER})
        plain.must("done", "--commit")
        plain.must("verify", "--commit")
        approve(plain, test=f"{sys.executable} -m unittest")
        plain.stage({"tests/test_half.py": self.TEST})
        plain.must("red")
        plain.commit()
        return plain

    @pytest.mark.parametrize(
        "edit", [{"tests/test_half.py": TEST.replace("4)", "2)")}, {"tests/helpers.py": HELPER.replace("==", "<=")}]
    )
    def test_skipping_done_ships_no_edited_test_or_helper(self, red, edit):
        red.commit(self.WRONG | edit)
        assert "changed since it was seen failing" in red.gates("done").err
        refused = red.gates("verify")
        assert refused.rules == ["integrity/changed-after-red"]
        assert red.converse(["verify"], ("intended?", "y"), ("Why?", "It is a quarter")) == 0
        assert red.gates("done").ok

    def test_red_again_clears_it(self, red):
        red.commit(self.WRONG | {"tests/test_half.py": self.TEST.replace("4)", "2)")})
        again = red.shell(red.gates("replay").advice("red"))
        assert red.shell(again.err.partition("help: ")[2]).ok and red.gates("verify").rules == []

    def test_the_test_of_a_finished_task_is_an_old_test(self, red):
        red.git("switch", "--quiet", "--create", "side")
        red.commit({CODE: self.WRONG[CODE].replace("/ 4", "/ 2")})
        red.must("done", "--commit")
        red.sneak(self.WRONG | {"tests/test_half.py": self.TEST.replace("4)", "2)")})
        assert red.gates("verify").rules == FAILS

    def test_a_refactor_has_a_stated_way_through(self, plain):
        approve(plain, test=f"{sys.executable} -m unittest")
        plain.commit({CODE: SOURCE.replace("n * 2", "n + n")})
        assert plain.gates("red").advice("done") == plain.gates("done").advice("done")
        assert plain.shell(plain.gates("done").advice("done")).ok and plain.facts("done")["refactor"]

    def test_which_is_no_way_for_a_changed_test(self, plain):
        approve(plain, test=f"{sys.executable} -m unittest")
        plain.commit(BROKEN)
        assert "more than a refactor" in plain.gates("done", "--refactor").err


class TestNothingIsLost:
    OLD = {"tests/test_a.py": "# old a\n", "tests/test_gone.py": "# gone\n", "tests/was-a-file": "file\n"}  # noqa: RUF012
    NEW = {"tests/test_a.py": "# new a\n", "tests/test_new.py": "# new\n", "tests/was-a-file/inner.py": "# in\n"}  # noqa: RUF012

    def prepare(self, project, old_tests_do):
        project.sneak(self.OLD)
        project.configure(
            checks=[
                {"cmd": f"if test -e .git/armed && grep -q old tests/test_a.py; then {old_tests_do}; fi", "timeout": 60}
            ]
        )
        project.must("verify", "--commit")
        project.write({".git/armed": ""})
        project.stage(dict.fromkeys(self.OLD))
        project.sneak(self.NEW)

    def start(self, project):
        self.prepare(project, "touch .git/started; until [ -e .git/go ]; do sleep 0.02; done")
        replay = subprocess.Popen(
            [PROGRAM, "replay"], cwd=project.path, stdin=subprocess.DEVNULL, stderr=subprocess.PIPE
        )
        while not (project.path / ".git/started").exists():
            assert replay.poll() is None
            time.sleep(0.01)
        assert all(project.read(path) == text for path, text in self.OLD.items())
        return replay

    def end(self, project, replay, sent=None):
        if sent:
            replay.send_signal(sent)
            replay.wait()
        project.write({".git/go": ""})
        replay.communicate()
        return replay.returncode

    @pytest.mark.parametrize("sent", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
    def test_an_interrupt_restores_the_files(self, gated, sent):
        assert self.end(gated, self.start(gated), sent) == 2 and is_clean(gated)

    @pytest.mark.parametrize("verb", ["status", "audit", "replay"])
    def test_after_a_kill_hooks_refuse_and_the_next_command_restores(self, gated, verb):
        self.end(gated, self.start(gated), signal.SIGKILL)
        gated.git("add", "--all")
        for options in ([], ["--no-verify"]):
            assert "must not be committed" in gated.try_commit({}, "Oops", *options).err
        assert "cut short" in gated.gates(verb).err and is_clean(gated)
        assert gated.try_commit({"README.md": "# Fine\n"}).ok

    def test_a_running_replay_is_left_alone(self, gated):
        replay = self.start(gated)
        gated.must("status")
        assert gated.read("tests/test_a.py") == "# old a\n" and not gated.try_commit({}, "Oops", "-a").ok
        assert self.end(gated, replay) == 0 and is_clean(gated)

    @pytest.mark.parametrize("sent", [None, signal.SIGKILL])
    def test_an_edit_is_never_overwritten_nor_committed_unawares(self, gated, sent):
        replay = self.start(gated)
        edits = {
            "tests/test_a.py": "# old a, and mine\n",
            "tests/test_new.py": "# mine\n",
            "tests/test_gone.py": "# mine\n",
        }
        gated.write(edits)
        assert self.end(gated, replay, sent)
        warned = gated.must("status")
        assert (
            all(gated.read(path) == text for path, text in edits.items()) and not gated.try_commit({}, "Oops", "-a").ok
        )
        assert gated.shell(warned.err.partition("back: ")[2].partition("\n")[0]).ok
        assert "written to" not in gated.must("status").err and is_clean(gated)
        assert "and mine" in gated.git("stash", "show", "--patch")

    def test_after_a_kill_and_a_reset_to_other_content_git_is_believed(self, gated):
        self.end(gated, self.start(gated), signal.SIGKILL)
        gated.git("reset", "--quiet", "--hard", "HEAD~1")
        gated.must("status")
        assert is_clean(gated)

    def test_files_that_the_old_tests_write_are_set_aside(self, gated):
        self.prepare(gated, "mkdir out; echo kept > out/left.txt")
        assert "out/left.txt" in gated.must("replay").err and is_clean(gated)
        assert gated.read(".harness/replay/left-1/out/left.txt") == "kept\n"

    def test_old_tests_that_rewrite_source_prove_nothing(self, gated):
        self.prepare(gated, "echo 'x = 2' > src/app.py")
        assert "tracked files changed during the run: src/app.py" in gated.gates("replay").err

    def test_a_full_disk(self, gated):
        gated.sneak({"tests/test_z.py": "# " + "z" * 200_000})
        self.prepare(gated, "true")
        gated.sneak({"tests/test_z.py": "# short\n"})
        result = gated.shell(f"ulimit -f 100; {PROGRAM} replay")
        assert result.code == 2 and "File too large" in result.err and is_clean(gated)

    def test_line_ends_links_and_modes_are_as_a_checkout_has_them(self, gated):
        gated.sneak({".gitattributes": "*.txt eol=crlf\n", "tests/want.txt": "a\n", "tests/run": "#!/bin/sh\n"})
        gated.shell("chmod +x tests/run; ln -s want.txt tests/link; git add tests")
        self.prepare(gated, "test -x tests/run; test -L tests/link; test $(wc -c < tests/want.txt) = 3")
        gated.sneak({"tests/want.txt": None, "tests/run": None, "tests/link": None})
        assert gated.gates("replay").rules == [] and is_clean(gated)


def test_bytecode_of_the_same_size_and_second_is_not_trusted(plain):
    plain.commit(BROKEN)
    for _ in range(3):
        os.utime(plain.path / FEES)
        assert plain.gates("verify").rules == FAILS
    assert plain.run(sys.executable, "-m", "unittest").ok


def test_a_clone_too_shallow_to_tell_says_so(plain):
    plain.commit(BROKEN)
    result = plain.clone("shallow", "--depth=1").gates("verify")
    assert result.code == 2 and "too shallow" in result.err


NODE_TEST = """const { describe, it } = require('node:test')
const assert = require('node:assert')
const { fee } = require('../fees')
describe('fees', () => {
  it('doubles', () => { assert.strictEqual(fee(2), 4) })
})
"""


@pytest.mark.tools
class TestOtherRunners:
    @pytest.fixture
    def node(self, empty):
        need("npm")
        files = {"fees.js": "exports.fee = n => n * 2\n", "test/fees.test.js": NODE_TEST}
        approve(adopt(empty, None, files | {"package.json": '{"scripts": {"test": "node --test"}}'}))
        return empty

    def test_a_file_of_tests_is_replayed_alone_whatever_it_is_called(self, node):
        node.commit({"test/more.js": NODE_TEST})
        node.must("verify", "--commit")
        node.commit({"test/more.js": NODE_TEST + "// Fees.\n"})
        assert "1 changed test file replayed; 1 test passed" in node.must("replay").out

    def test_node(self, node):
        assert "1 test passed, 0 skipped" in node.must("verify", "--commit").out
        node.commit({"fees.js": "exports.fee = n => n * 3\n", "test/fees.test.js": NODE_TEST.replace("4)", "6)")})
        assert "`test/fees.test.js::fees > doubles`" in node.gates("verify").out
        approve(node, "test/fees.test.js::doubles")
        assert node.gates("verify").rules == []

    def test_a_node_file_that_exits_before_its_tests_has_not_passed(self, node):
        node.sneak({"fees.js": "process.exit(0)\n"})
        assert "holds a failed test" in node.gates("verify").out

    @pytest.mark.parametrize("home", ["src/fees.rs", "src/prices.rs"])
    def test_rusts_inline_tests(self, empty, home):
        need("cargo")
        code = "pub fn fee(n: u32) -> u32 { n * 2 }\n\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn doubles() {\n        assert_eq!(super::fee(2), 4);\n    }\n}\n"
        files = {"Cargo.toml": '[package]\nname = "fees"\nversion = "0.1.0"\nedition = "2021"\n', "src/fees.rs": code}
        empty.write(files | IGNORED | {"src/lib.rs": "pub mod fees;\n"})
        assert empty.shell("cargo generate-lockfile --offline; git add --all").ok
        approve(adopt(empty, "cargo test --offline --lib", {}))
        empty.commit({"src/fees.rs": code.replace("n * 2", "n + n")})
        assert empty.must("replay", "--needed").out == "false\n"
        broken = code.replace("* 2", "* 3").replace("4)", "6)")
        empty.commit({"src/fees.rs": None} | {home: broken, "src/lib.rs": f"pub mod {home[4:-3]};\n"})
        assert empty.gates("verify").rules == FAILS and empty.run("cargo", "test", "--offline", "--lib").ok


def test_a_todo_proves_no_row(gated):
    report = '<testsuite><testcase name=" refuses old cards"/><testcase name=" pays"/></testsuite>'
    gated.sneak({"cards.test.js": "test.todo('refuses old cards');\ntest('pays', () => {})\n"})
    rows = "- [ ] Old cards\n  - Test: `refuses old cards`\n"
    gated.configure(checks=[{"cmd": f"echo '{report}' > r.xml", "junit": "r.xml"}], rows=rows)
    result = gated.gates("verify")
    assert result.code == 1 and "was skipped" in result.out and "1 test passed, 1 skipped" in result.out


@pytest.mark.parametrize(("script", "alone"), [
    ("mocha --check-leaks", "npm test --"),
    ("mocha -r test/env --reporter spec test/ 'test/more/*.js'", "node_modules/.bin/mocha -r test/env --reporter spec"),
])  # fmt: skip
def test_mocha_is_given_a_report_and_only_the_files_to_replay(script, alone):
    files = {"package.json": json.dumps({"scripts": {"test": script}}).encode(), "test/env.js": b""}
    report = "--reporter xunit --reporter-option output=.harness/junit.xml"
    commands = with_report("npm test", TrackedFiles(list(files), files.get))
    assert commands == (f"npm test -- {report}", ".harness/junit.xml", f"{alone} {report} {{files}}")


def test_a_failure_that_only_the_report_tells_of_is_shown(gated):
    report = '<testsuite><testcase name="adds"><failure>3 == 4</failure></testcase></testsuite>'
    gated.configure(checks=[{"name": "tests", "cmd": f"echo '{report}' > r.xml; exit 1", "junit": "r.xml"}])
    assert "\n      adds: 3 == 4\n" in gated.gates("verify").out


def from_the_start(project, files):
    project.stage(files)
    project.git(*NO_HOOKS, "commit", "--quiet", "--amend", "--no-edit")


@pytest.mark.parametrize("is_moved_out", [True, False])
def test_jests_settings_may_move_between_package_json_and_a_file_of_their_own(gated, is_moved_out):
    """The check stands for Jest, which needs its settings, and in exactly one place."""
    inside = {"package.json": '{"name": "shop", "jest": {"rootDir": "src"}}'}
    outside = {"package.json": '{"name": "shop"}', "jest.config.json": '{"rootDir": "src"}'}
    from_the_start(gated, inside if is_moved_out else outside)
    gated.configure(checks=["test $(cat *.json | grep -c rootDir) = 1"])
    gated.must("verify", "--commit")
    gated.commit(outside if is_moved_out else inside | {"jest.config.json": None})
    assert "replayed" in gated.must("verify", "--commit").out and is_clean(gated)


def test_a_marker_that_the_settings_deselect_hides_no_failure(gated):
    from_the_start(gated, IGNORED | {CODE: SOURCE, FEES: SUITE, "pytest.ini": "[pytest]\naddopts = -m 'not slow'\n"})
    gated.configure(checks=[f"{sys.executable} -m pytest -q -p no:cacheprovider {FEES}"])
    gated.must("verify", "--commit")
    marked = "import pytest\n" + SUITE.replace("    def test_fee", "    @pytest.mark.slow\n    def test_fee")
    gated.commit({CODE: BROKEN[CODE], FEES: marked})
    assert gated.gates("verify").rules == FAILS
