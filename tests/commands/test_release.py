import json
import signal
import subprocess
import time

import pytest
from site_support import ROWS
from support import CONFIG, POLICY, PROGRAM, is_running

LIVE_TICK = "- [x] [deployed] The page is live"


def prepare(project, site, rows=ROWS, **deploy):
    settings = site.settings
    project.sneak({"index.html": "Shop 1"})
    project.configure(rows=rows, deploy=settings["deploy"] | deploy, rollback=settings["rollback"])
    project.must("verify", "--commit")


def test_a_whole_release_and_its_rollback(gated, site):
    prepare(gated, site)
    site.failures_left = 2
    gated.must("deploy", "--commit")
    assert site.page == "Shop 1" and LIVE_TICK in gated.read("ACCEPTANCE.md")
    assert gated.entries()[-1]["health"]["tries"] == 3
    first = gated.entries()[-1]["commit"]

    gated.commit({"index.html": "Shop 2"})
    assert gated.gates("deploy").rules == ["deploy/stale"] and site.page == "Shop 1"
    gated.must("verify", "--commit")
    gated.must("deploy", "--commit")
    assert gated.gates("rollback", "Prices are wrong").code == 2 and site.page == "Shop 2"
    gated.must("rollback", "Prices are wrong", "--yes", "--commit")
    assert site.page == "Shop 1" and "- [ ] [deployed] The page" in gated.read("ACCEPTANCE.md")
    assert "- [x] The page has a title" in gated.read("ACCEPTANCE.md")
    assert gated.gates("deploy").rules == ["deploy/rolled-back"]

    report = gated.clone("auditor").must("report", "--json").json
    assert [event["kind"] for event in report["timeline"]] == ["rollback", "deploy", "deploy"]
    assert [(state["commit"], state["presumed"]) for state in report["live"]] == [(first, True)]
    assert gated.gates("audit").rules == [] and gated.git("status", "--porcelain") == ""


def assert_failed(project, result, stage):
    facts = project.entries()[-1]
    assert (result, facts["result"], facts["stage"]) == (1, "FAILED", stage)
    assert "[x] [deployed] Nobody" not in project.read("ACCEPTANCE.md") and all(
        entry["kind"] != "rollback" for entry in project.entries()
    )


def test_a_failing_command_leaves_a_receipt_no_tick_and_no_child(gated, site):
    prepare(gated, site, ROWS + "\n- [x] [deployed] Nobody knows now\n", cmd="sleep 100 & echo $! > .git/child; exit 7")
    assert_failed(gated, gated.gates("deploy", "--commit").code, "command")
    assert gated.entries()[-1]["run"]["exit"] == 7 and site.health_requests == 0
    assert not is_running(int(gated.read(".git/child")))


def test_a_health_check_that_never_passes(gated, site):
    prepare(gated, site)
    site.failures_left = 99
    assert_failed(gated, gated.gates("deploy").code, "health")
    assert site.health_requests == 6 and LIVE_TICK not in gated.read("ACCEPTANCE.md")


def test_a_smoke_row_with_no_evidence(gated, site):
    prepare(gated, site, ROWS + "\n- [deployed] Nobody is confused at {{deploy_url}}\n")
    result = gated.gates("deploy", "--commit")
    assert_failed(gated, result.code, "smoke")
    rows = [{"text": f"[deployed] Nobody is confused at {site.url}", "status": "pass", "evidence": "Asked three"}]
    assert gated.shell(result.advice("smoke"), stdin=json.dumps({"_marker": "bencium-smoke-result", "rows": rows})).ok
    assert "- [x] [deployed] Nobody" in gated.read("ACCEPTANCE.md") and "rollback" not in result.out
    assert gated.must("status", "--json").json["last_deploy"]["passed"]
    assert "failed at smoke, which passed later" in gated.must("report").out


@pytest.mark.parametrize("sent", [signal.SIGINT, signal.SIGTERM])
@pytest.mark.parametrize("stage", ["command", "health", "smoke"])
def test_an_interruption_at_any_stage(gated, site, stage, sent):
    hang = "sleep 100 & echo $! > .git/pid; mv .git/pid .git/child; wait"
    rows = ROWS + f"\n- [deployed] Nobody waits\n  - Verify: `{hang if stage == 'smoke' else 'true'}`\n"
    prepare(gated, site, rows, **{"command": {"cmd": hang}, "health": {"health": hang}, "smoke": {}}[stage])
    with subprocess.Popen([PROGRAM, "deploy"], cwd=gated.path, stdin=subprocess.DEVNULL) as deploy:
        while not (gated.path / ".git/child").exists() and deploy.poll() is None:
            time.sleep(0.02)
        deploy.send_signal(sent)
    assert_failed(gated, deploy.returncode, stage)
    assert gated.entries()[-1]["interrupted"] and not is_running(int(gated.read(".git/child")))
    assert LIVE_TICK not in gated.read("ACCEPTANCE.md")


def test_a_server_that_a_deploy_starts_keeps_running_and_skipped_steps_are_said(gated):
    gated.configure(deploy={"cmd": "sleep 30 & echo $! > .git/child"})
    gated.must("verify", "--commit")
    result = gated.must("deploy")
    server = int(gated.read(".git/child"))
    assert is_running(server) and "skipped: health" in result.err and "skipped: smoke" in result.err
    gated.run("kill", str(server))


def test_deploy_runs_nothing_past_a_dirty_tree_a_red_audit_or_a_known_failure(gated, site):
    prepare(gated, site)
    gated.write({"index.html": "Shop, edited"})
    assert gated.gates("deploy").code == 2
    gated.discard()
    gated.write({"../broken": "grep() { false; }"})
    assert gated.gates("verify", env={"BASH_ENV": "../broken"}).code == 1
    assert "are not committed" in gated.gates("deploy").err
    gated.discard()
    gated.sneak({"Dockerfile": "FROM scratch\n"})
    gated.git("switch", "--quiet", "--create", "side")
    gated.must("verify", "--commit")
    assert gated.gates("deploy").rules == ["decision/missing"]
    assert site.page == "" and gated.entries() == []


def test_no_gate_blocks_a_rollback(strict):
    strict.configure(rollback={"cmd": "touch .git/back"})
    strict.sneak({POLICY: "plan: ["})
    strict.write(
        {".harness/state": "phase=nonsense\n", "src/app.py": "dirty", CONFIG: "rollback: [", "ACCEPTANCE.md": b"\xff"}
    )
    assert strict.gates("rollback", "Down", "--yes").ok and (strict.path / ".git/back").exists()


def test_a_url_stays_one_word(gated):
    rows = '- [ ] A\n\n- [deployed] B\n  - Verify: `echo "{{deploy_url}}" > .git/url`\n'
    gated.configure(rows=rows, deploy={"url": "http://localhost/?a=$(touch x)&b"})
    gated.must("smoke")
    assert gated.read(".git/url") == "http://localhost/?a=$(touch x)&b\n"


class TestReceiptsGetHome:
    @pytest.fixture
    def remote(self, gated):
        gated.configure(deploy={"cmd": "true"}, rollback={"cmd": "true"})
        return gated.add_remote()

    def run_in_ci(self, remote, name="ci"):
        runner = remote.clone(name)
        runner.must("verify", "--commit", "--unattended")
        runner.must("deploy")
        return runner

    def protect(self, remote, refs):
        remote.write({"hooks/update": f'#!/bin/sh\ncase "$1" in {refs}) exit 1;; esac\n'})
        (remote.path / "hooks/update").chmod(0o755)

    def test_on_the_branch_with_their_ticks(self, gated, remote):
        runner = self.run_in_ci(remote)
        assert runner.must("push-receipts", "--json").json["branch"] == "main"
        assert runner.must("push-receipts", "--json").json["pushed"] == []
        gated.git("pull", "--quiet")
        assert gated.gates("deploy-gate").ok and gated.gates("audit").ok and "[x]" in gated.read("ACCEPTANCE.md")

    def test_in_two_deliveries_from_one_run(self, strict):
        strict.configure(
            rows="- [ ] A\n  - Verify: `true`\n\n- [deployed] B\n  - Verify: `true`\n", deploy={"cmd": "true"}
        )
        runner = strict.add_remote().clone("ci")
        for step in (["verify", "--commit", "--unattended"], ["deploy"]):
            runner.must(*step)
            runner.must("push-receipts")
        strict.git("pull", "--quiet")
        assert strict.read("ACCEPTANCE.md").count("[x]") == 2 and strict.gates("audit").rules == []

    def test_on_a_branch_that_has_moved(self, gated, remote):
        runner = self.run_in_ci(remote)
        gated.commit({"src/app.py": "x = 2\n"})
        gated.git("push", "--quiet")
        runner.must("push-receipts")
        gated.git("pull", "--quiet")
        assert len(gated.receipts("verify")) == 1 and gated.read("src/app.py") == "x = 2\n"

    def test_beside_a_protected_branch_where_report_status_and_rollback_find_them(self, gated, remote):
        self.protect(remote, "*/main")
        for name in ("first", "second"):
            assert self.run_in_ci(remote, name).must("push-receipts", "--json").json["branch"] == "bencium-receipts"
        gated.git("fetch", "--quiet")
        timeline = gated.must("report", "--json").json["timeline"]
        assert [event["verify"]["result"] for event in timeline] == ["PASSED", "PASSED"]
        assert gated.must("status", "--json").json["last_deploy"]["passed"]
        gated.must("rollback", "Down", "--yes")
        assert gated.entries()[-1]["deploy"] == timeline[0]["receipt"]
        runner = remote.clone("third")
        runner.must("verify", "--commit", "--unattended")
        assert runner.gates("deploy-gate").rules == ["deploy/rolled-back"]

    def test_or_loudly_nowhere(self, remote):
        runner = self.run_in_ci(remote)
        self.protect(remote, "*")
        result = runner.gates("push-receipts")
        assert result.code == 1 and '"kind": "verify"' in result.err and "could not be pushed" in result.err


def test_what_is_not_committed_stays_out_of_receipts(gated):
    gated.configure(rows="- [ ] A\n\n- [deployed] B\n  - Verify: `false {{deploy_url}}`\n")
    gated.gates("smoke", "--commit", env={"DEPLOY_URL": "https://bot:private@localhost/"})
    gated.write({CONFIG: "rollback:\n  cmd: TOKEN=private true\n"})
    gated.must("rollback", "Down", "--yes", "--commit")
    assert gated.receipts("smoke") and not gated.try_git("grep", "private", "HEAD", "bencium-receipts").ok


def test_a_rollback_names_a_deploy_that_this_clone_has_not_fetched(gated):
    gated.configure(deploy={"cmd": "true"}, rollback={"cmd": "true"})
    runner = gated.add_remote().clone("ci")
    runner.commit({"src/app.py": "x = 2\n"})
    runner.must("verify", "--commit")
    deploy = runner.must("deploy", "--json").json["receipt"]
    gated.must("rollback", "Down", "--yes", "--commit")
    assert gated.entries()[-1]["deploy"] == deploy and runner.gates("deploy-gate").rules == ["deploy/rolled-back"]
