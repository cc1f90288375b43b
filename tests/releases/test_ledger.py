"""No entry is lost, whatever happens to the remote, the terminal or the disk."""

import os
import pty
import subprocess
import time

import pytest
from support import PROGRAM, ssh_key

HELD, REMOTE = "deploy/rolled-back", "origin/bencium-receipts"


def cut_off(project):
    project.git("remote", "set-url", "origin", "../nowhere")


def reconnect(project):
    project.git("remote", "set-url", "origin", "../remote.git")


def stages(project, ref="bencium-receipts"):
    return [f"{entry['kind']} {entry.get('stage', '')}".strip() for entry in project.entries(ref=ref)]


def test_entries_go_only_to_the_ledger_one_commit_each(shop):
    content = shop.release("one")
    shop.must("deploy", "--commit")
    assert stages(shop.remote) == ["deploy started", "deploy complete"] and shop.receipts("deploy") == []
    assert shop.git("rev-list", "--count", REMOTE) == "2" and shop.git("status", "--porcelain") == ""
    assert [entry["commit"] for entry in shop.entries()] == [content, content]


def test_the_start_has_reached_the_remote_before_the_command_runs(gated):
    gated.configure(deploy={"cmd": "git -C ../remote.git show bencium-receipts:environments/production"})
    gated.must("verify", "--commit")
    gated.add_remote()
    assert gated.must("deploy").ok


@pytest.mark.parametrize("failing", ["fetch", "push"])
def test_nothing_runs_and_nothing_is_left_if_the_ledger_cannot_be_reached(shop, failing):
    shop.git("remote", "set-url", *["--push"] * (failing == "push"), "origin", "../nowhere")
    result = shop.gates("deploy")
    assert result.code == 2 and "--offline" in result.err and shop.log() == [] and shop.entries() == []


def test_offline_entries_are_queued_and_land_behind_what_came_meanwhile(shop):
    other = shop.remote.clone("other")
    cut_off(shop)
    shop.release("mine")
    assert (
        "offline" in shop.must("deploy-gate", "--offline").out
        and shop.must("deploy", "--offline", "--json").json["queued"]
    )
    shop.release("theirs", "src/other.py", clone=other)
    other.must("deploy")
    reconnect(shop)
    assert shop.gates("deploy-gate").rules == ["deploy/outdated"], "either of the two may be live"
    assert ["offlineOver" in entry for entry in shop.remote.entries()] == [False, False, True, True]


def test_a_rollback_that_cannot_be_pushed_still_exits_0_and_the_next_command_pushes_it(shop):
    shop.must("deploy")
    other = shop.remote.clone("other")
    cut_off(shop)
    assert "CI does not know" in shop.must("rollback", "Down", "--yes").err
    assert other.gates("deploy-gate").rules == []
    reconnect(shop)
    assert shop.gates("deploy-gate").rules == other.gates("deploy-gate").rules == [HELD]


@pytest.mark.parametrize("obstacle", ["ulimit -f 0", "touch .git/index.lock .git/refs/heads/bencium-receipts.lock"])
def test_a_rollback_runs_on_a_full_disk_and_past_gits_locks(shop, obstacle):
    shop.with_settings(rollback={"cmd": "echo going back; rm .git/live"})
    shop.must("deploy")
    shop.write({".git/live": ""})
    result = shop.shell(f"{obstacle}; {PROGRAM} rollback Down --yes --commit")
    assert result.ok and not (shop.path / ".git/live").exists()
    assert (
        "Do not run it again" in result.err if "ulimit" in obstacle else stages(shop.remote)[-1] == "rollback complete"
    )


def test_a_rollback_that_is_killed_holds_all_the_same(shop):
    shop.with_settings(rollback={"cmd": "kill -9 $PPID"})
    shop.gates("rollback", "Down", "--yes")
    assert shop.gates("deploy-gate").rules == [HELD] and stages(shop.remote) == ["rollback started"]


@pytest.mark.parametrize("closed", ["pipe", "terminal"])
def test_a_deploy_is_recorded_though_nobody_reads_its_output(shop, closed):
    shop.with_settings(deploy={"cmd": "touch .git/began; until test -e .git/go; do sleep 0.02; done; echo shipped"})
    reader, writer = os.pipe() if closed == "pipe" else pty.openpty()
    with subprocess.Popen(
        [PROGRAM, "deploy"], cwd=shop.path, stdin=subprocess.DEVNULL, stdout=writer, stderr=writer
    ) as run:
        while not (shop.path / ".git/began").exists() and run.poll() is None:
            time.sleep(0.02)
        os.close(reader)
        shop.write({".git/go": ""})
    os.close(writer)
    assert stages(shop.remote) == ["deploy started", "deploy complete"]


def test_a_ledger_that_was_deleted_comes_back_from_any_clone_that_has_it(shop):
    shop.must("rollback", "Down", "--yes")
    shop.remote.git("branch", "-D", "bencium-receipts")
    assert shop.gates("deploy-gate").rules == shop.remote.clone("fresh").gates("deploy-gate").rules == [HELD]


def test_a_damaged_entry_is_an_error_but_stops_no_rollback(shop):
    path = shop.must("deploy", "--json").json["receipt"]
    editor = shop.remote.clone("editor", "--branch=bencium-receipts")
    editor.sneak({path: "{"})
    editor.git("push", "--quiet")
    result = shop.gates("deploy-gate")
    assert result.code == 2 and path in result.err and "restore it" in result.err
    assert shop.must("rollback", "Down", "--yes") and shop.log()[-1] == "back"


def test_the_ledger_runs_none_of_the_projects_hooks(shop):
    shop.write({".git/hooks/pre-push": "#!/bin/sh\nexit 1\n"})
    shop.must("deploy")


def test_its_commits_are_signed_where_git_signs_but_a_missing_key_loses_nothing(shop, tmp_path):
    for setting in (("gpg.format", "ssh"), ("commit.gpgSign", "true"), ("user.signingKey", ssh_key(tmp_path, "me")[0])):
        shop.git("config", *setting)
    shop.must("deploy")
    assert "gpgsig" in shop.git("cat-file", "commit", REMOTE)
    shop.git("config", "user.signingKey", str(tmp_path / "lost"))
    shop.must("rollback", "Down", "--yes")
    assert stages(shop.remote)[-1] == "rollback complete"


class TestRecord:
    def test_it_checks_and_records_without_the_command_or_a_clean_tree(self, shop):
        shop.write({"dist/bundle.js": ""})
        shop.must("deploy", "--record")
        [entry] = shop.remote.entries()
        assert entry["recorded"] and entry["gate"] == "recorded" and "run" not in entry and shop.log() == []

    def test_behind_a_shut_gate_it_says_ungated_and_lifts_no_hold(self, shop):
        shop.must("rollback", "Down", "--yes")
        result = shop.gates("deploy", "--record")
        assert result.code == 1 and "deploy ungated" in result.out and shop.remote.entries()[-1]["ungated"] == [HELD]
        assert shop.gates("deploy-gate").rules == [HELD]
        assert "ungated deploy" in shop.must("report", "--json").json["changes"][0]["flags"]

    def test_with_the_remote_down_it_writes_and_says_so(self, shop):
        cut_off(shop)
        assert shop.gates("deploy", "--record").code == 2 and shop.entries()[-1]["gate"] == "ungated"


def test_a_rollback_does_not_wait_for_another_command_of_ours(shop):
    result = shop.run("flock", ".", PROGRAM, "rollback", "Down", "--yes")
    assert result.ok and stages(shop.remote) == ["rollback started", "rollback complete"]


def test_a_signal_to_the_whole_process_group_loses_no_end(shop):
    shop.with_settings(deploy={"cmd": "kill -TERM -- -$PPID; sleep 5"})
    shop.run("setsid", "--wait", PROGRAM, "deploy")
    assert stages(shop.remote) == ["deploy started", "deploy command"]


def test_pushing_the_queue_takes_no_receipt_away_from_unpushed_work(shop):
    cut_off(shop)
    shop.release("mine")
    shop.must("rollback", "Down", "--yes")
    reconnect(shop)
    before = shop.remote.head
    shop.must("push-receipts")
    assert shop.remote.head == before and stages(shop.remote)[-1] == "rollback complete"


class TestWhichRemote:
    def test_it_need_not_be_called_origin(self, shop):
        shop.must("rollback", "Down", "--yes")
        assert "ON HOLD" in shop.remote.clone("other", "--origin=github").must("status").out

    def test_among_several_it_is_never_guessed(self, shop):
        shop.must("rollback", "Down", "--yes")
        other = shop.remote.clone("other", "--origin=github")
        other.git("remote", "add", "dokku", str(shop.path))
        assert "bencium.remote" in other.gates("deploy").err and shop.log() == ["back"]
        other.git("config", "bencium.remote", "github")
        assert other.gates("deploy").rules == [HELD]

    def test_a_clone_that_has_never_seen_it_says_so(self, shop):
        shop.must("rollback", "Down", "--yes")
        other = shop.remote.clone("other", "--single-branch")
        assert "never seen" in other.must("status").out and other.gates("deploy", "--offline").code == 2
        assert other.gates("deploy-gate").rules == other.gates("deploy", "--offline").rules == [HELD]
