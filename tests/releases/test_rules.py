"""What the ledger holds against a deploy, and what clears it."""

import json

import pytest
from support import CONFIG, POLICY, need, ssh_key

HELD, OUTDATED, BUSY, UNPROMOTED = (f"deploy/{name}" for name in ("rolled-back", "outdated", "busy", "not-promoted"))


def gate(project, *options):
    return project.gates("deploy-gate", *options).rules


def roll_back(project, *options):
    return project.must("rollback", "It corrupts data", "--yes", *options)


class TestAfterARollback:
    @pytest.fixture
    def held(self, shop):
        shop.must("deploy")
        shop.git("tag", "good")
        shop.release("bad")
        shop.must("deploy")
        shop.git("tag", "bad")
        shop.git("push", "--quiet")
        shop.laptop = shop.remote.clone("laptop")
        roll_back(shop)
        return shop

    def test_nothing_goes_out_from_any_commit_branch_or_clone(self, held):
        held.release("Notes", "README.md")
        assert gate(held) == gate(held, "bad") == gate(held, "good") == [HELD]
        assert held.laptop.gates("deploy").rules == [HELD] and held.log()[-1] == "back"

    def test_a_resume_covers_what_is_built_on_it_and_not_the_old_run(self, held):
        held.release("fix")
        held.resume()
        assert gate(held, "bad") == [HELD]
        held.release("more")
        held.must("deploy")
        assert gate(held, "bad") == [OUTDATED] and gate(held) == []
        roll_back(held)
        assert gate(held) == [HELD]

    def test_a_resume_of_the_older_release_does_not_let_the_bad_one_out_again(self, held):
        held.git("switch", "--quiet", "--create", "hotfix", "good")
        held.resume()
        held.must("deploy")
        held.git("switch", "--quiet", "main")
        assert gate(held) == [HELD]
        held.resume()
        assert gate(held) == []

    def test_nor_any_part_of_it(self, held):
        held.resume()
        held.git("branch", "part", held.release("worse") and held.head)
        held.release("innocent", "src/other.py")
        held.must("deploy")
        roll_back(held)
        held.git("switch", "--quiet", "--detach", "good")
        held.resume()
        held.must("deploy")
        assert gate(held, "part") == [HELD]

    def test_a_resume_outlives_the_squash_of_its_branch(self, held):
        held.git("switch", "--quiet", "--create", "fix")
        held.release("fix")
        held.resume()
        held.git("switch", "--quiet", "main")
        held.commit({"README.md": "# Meanwhile\n"})
        held.git("merge", "--quiet", "--squash", "fix")
        held.commit()
        held.must("verify", "--commit")
        held.git("push", "--quiet")
        assert gate(held.remote.clone("fresh")) == []

    def test_a_second_rollback_names_the_release_before(self, held):
        roll_back(held)
        deploys, rollbacks = (
            [e for e in held.entries() if e["kind"] == kind and "start" in e] for kind in ("deploy", "rollback")
        )
        assert [entry["deploy"] for entry in rollbacks] == [entry["path"] for entry in reversed(deploys)]

    def test_a_resume_needs_what_a_waiver_needs(self, held):
        held.sneak({POLICY: "relayed: [approval]\n"})
        assert held.gates("resume", "Fine", "--by", "Lead").code == 1
        assert (
            held.converse(["resume", "Fine"], ("fit to go out?", "n")) == 1 and held.entries()[-1]["kind"] == "rollback"
        )
        assert held.converse(["resume", "Fine"], ("fit to go out?", "y")) == 0
        assert held.entries(ref="origin/bencium-receipts")[-1]["how"] == "terminal"

    @pytest.mark.parametrize(
        ("attempt", "sender", "counts"), [("1", "User", True), ("2", "User", False), ("1", "Bot", False)]
    )
    def test_or_the_first_attempt_of_a_persons_manual_run(self, held, attempt, sender, counts):
        held.write({"../event.json": json.dumps({"sender": {"type": sender}})})
        run = {
            "EVENT_NAME": "workflow_dispatch",
            "RUN_ATTEMPT": attempt,
            "ACTOR": "lead",
            "EVENT_PATH": "../event.json",
        }
        told = {f"GITHUB_{name}": value for name, value in run.items()}
        assert not held.gates("resume", "Fine", env=told | {"CLAUDECODE": "1"}).ok
        held.gates("resume", "Fine", env=told)
        assert (gate(held) == []) is counts

    def test_where_receipts_are_signed_an_unsigned_resume_does_not_count(self, held, tmp_path):
        key, line = ssh_key(tmp_path, "lead")
        held.resume()
        held.sneak({POLICY: "relayed: [waiver]\nsigned: [approval]\n", ".harness/allowed_signers": line})
        held.must("verify", "--commit")
        assert gate(held) == [HELD] and "would not count" in held.gates("resume", "Fine", "--by", "Lead").err
        held.resume("--key", key)
        assert gate(held) == []

    def test_status_says_so(self, held):
        status = held.must("status")
        assert "ON HOLD since a rollback: It corrupts data" in status.out and "presumably" in status.out
        assert "cannot deploy" in status.out and "bencium-gates deploy" not in status.out


class TestOutdated:
    @pytest.fixture
    def hotfixed(self, shop):
        """What is live came from a branch that only this clone has."""
        shop.git("switch", "--quiet", "--create", "hotfix")
        shop.fix = shop.commit(
            {"src/app.py": shop.read("src/app.py").replace("line1 = 0", "line1 = 1"), "src/new.py": "y\n"}
        )
        shop.must("verify", "--commit")
        shop.must("deploy")
        shop.git("switch", "--quiet", "main")
        shop.release("feature")
        return shop

    def test_content_that_lacks_the_live_release_is_refused_until_it_is_merged(self, hotfixed):
        refused = hotfixed.gates("deploy")
        assert refused.rules == [OUTDATED] and f"git merge {hotfixed.fix}" in refused.out
        hotfixed.git("merge", "--quiet", "--no-edit", hotfixed.fix)
        hotfixed.must("verify", "--commit")
        assert gate(hotfixed) == []

    @pytest.mark.parametrize("how", ["git cherry-pick hotfix~", "git merge --squash hotfix && git commit -m Squashed"])
    def test_it_is_known_by_content_after_its_branch_is_gone_and_its_lines_have_changed_again(self, hotfixed, how):
        assert hotfixed.shell(how).ok
        hotfixed.commit(
            {"src/app.py": hotfixed.read("src/app.py").replace("line1 = 1", "line1 = 2"), "src/new.py": "z\n"}
        )
        hotfixed.must("verify", "--commit")
        hotfixed.git("push", "--quiet")
        fresh = hotfixed.remote.clone("fresh")
        assert not fresh.try_git("cat-file", "-e", hotfixed.fix).ok and gate(fresh) == gate(hotfixed) == []

    def test_half_of_it_is_not_enough(self, hotfixed):
        hotfixed.release("y\n", "src/new.py")
        hotfixed.git("push", "--quiet")
        assert gate(hotfixed.remote.clone("fresh")) == [OUTDATED]

    def test_a_resume_is_for_the_release_that_was_live_then(self, hotfixed):
        hotfixed.resume()
        assert gate(hotfixed) == []
        hotfixed.git("switch", "--quiet", "hotfix")
        hotfixed.release("second", "src/other.py")
        hotfixed.must("deploy")
        assert gate(hotfixed, "main") == [OUTDATED]

    def test_a_shallow_clone_says_that_it_cannot_tell(self, hotfixed):
        hotfixed.git("push", "--quiet")
        shallow = hotfixed.remote.clone("shallow", "--depth=1")
        result = shallow.gates("deploy-gate")
        assert result.code == 2 and "too shallow to tell" in result.err and "too shallow" in shallow.must("status").out


class TestBusy:
    def die(self, project, clock="+0"):
        project.write({".git/dies": ""})
        assert project.with_clock(clock, "deploy").code != 0
        project.write({".git/dies": None})

    @pytest.mark.parametrize("clock", ["+0", "-45m", "+3h"])
    def test_a_deploy_with_no_end_keeps_others_out_whatever_its_clock_said(self, shop, clock):
        need("faketime")
        self.die(shop, clock)
        other = shop.remote.clone("other")
        assert other.gates("deploy").rules == [BUSY] and "may be live" in other.must("status").out
        other.resume()
        other.must("deploy")

    def test_until_its_time_limit_has_been_seen_to_run_out(self, shop):
        need("faketime")
        self.die(shop, "+3h")
        other = shop.remote.clone("other")
        assert gate(other) == [BUSY] and other.with_clock("+31m", "deploy-gate").rules == []

    def test_a_fresh_clone_goes_by_the_clock_with_an_hour_to_spare(self, shop):
        need("faketime")
        self.die(shop)
        assert shop.remote.clone("one").with_clock("+80m", "deploy-gate").rules == [BUSY]
        assert shop.remote.clone("two").with_clock("+100m", "deploy-gate").rules == []

    def test_one_that_failed_has_ended(self, shop):
        shop.write({".git/fails": ""})
        assert shop.gates("deploy").code == 1 and gate(shop) == []

    def test_a_rollback_waits_for_no_lock(self, shop):
        need("faketime")
        self.die(shop)
        roll_back(shop)
        assert shop.log()[-1] == "back"


class TestEnvironments:
    @pytest.fixture
    def staged(self, shop):
        staging = {
            "cmd": json.loads(shop.read(CONFIG))["deploy"]["cmd"],
            "url": "https://staging.example.com",
            "preview": True,
        }
        shop.sneak({"ACCEPTANCE.md": "- [ ] A\n  - Verify: `true`\n- [ ] [deployed] B\n  - Verify: `env > .git/env`\n"})
        shop.with_settings(environments={"Staging": staging | {"rollback": "true"}, "production": {"after": "staging"}})
        shop.waive("--for", "origin/main..HEAD")
        shop.commit()
        return shop

    def test_content_is_promoted_and_only_production_sets_ticks(self, staged):
        assert staged.gates("deploy").rules == [UNPROMOTED]
        assert staged.must("status", "--json").json["next"]["command"].endswith("deploy --env staging --commit")
        staged.must("deploy", "--env", "staging", "--commit", env={"BENCIUM_TOKEN": "s3cret"})
        seen = staged.read(".git/env")
        assert "DEPLOY_ENV=staging" in seen and "DEPLOY_URL=https://staging" in seen and "s3cret" not in seen
        assert "[x] [deployed]" not in staged.read("ACCEPTANCE.md") and staged.receipts("smoke") == []
        assert staged.entries() == [] and staged.must("report", "--json").json["live"] == []
        staged.must("deploy", "--commit")
        assert "[x] [deployed]" in staged.read("ACCEPTANCE.md") and "DEPLOY_URL" not in staged.read(".git/env")
        assert [line.split()[0] for line in staged.log()] == ["staging", "production"]
        staged.release("next")
        assert gate(staged) == [UNPROMOTED]
        assert staged.must("status", "--json").json["environments"]["production"]["live"]["ahead"] >= 1

    @pytest.mark.parametrize("setback", ["rollback", "failure"])
    def test_only_its_last_deploy_there_counts(self, staged, setback):
        staged.must("deploy", "--env", "staging")
        staged.write({".git/fails": ""})
        staged.gates(*(["rollback", "Bad", "--yes"] if setback == "rollback" else ["deploy"]), "--env", "staging")
        assert gate(staged) == [UNPROMOTED]

    def test_any_branch_may_go_to_a_preview(self, staged):
        staged.git("branch", "old")
        staged.release("new")
        staged.must("deploy", "--env", "staging")
        assert gate(staged, "old", "--env", "staging") == []

    def test_no_other_environment_inherits_productions_commands(self, shop):
        shop.with_settings(environments={"demo": None})
        for words in (["deploy"], ["rollback", "Bad", "--yes"]):
            assert "environments.demo" in shop.gates(*words, "--env", "demo").err
        assert "name one of: demo, production" in shop.gates("deploy", "--env", "nowhere").err and shop.log() == []

    def test_an_emergency_passes_all_four_and_never_reads_as_passed(self, staged):
        roll_back(staged)
        staged.waive("--deploy")
        staged.commit()
        staged.git("remote", "set-url", "origin", "../nowhere")
        assert "offline" in staged.must("deploy", "--allow-override").out
        live = staged.must("status", "--json").json["last_deploy"]
        assert (live["result"], live["passed"]) == ("OVERRIDDEN", False) and HELD in gate(staged, "--offline")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("environments: {a: {afer: b}}", "unknown key 'environments.a.afer'"),
        ("environments: {a: {after: b}}", "not an environment"),
        ("environments: {a: {after: b}, b: {after: a}}", "circle"),
        ("environments: {'../x': {cmd: a}}", "named with up to 40"),
        ("environments: {a: {}, A: {}}", "twice"),
        ("environments: [a]", "a mapping"),
        ("deploy: {cmd: a}\nenvironments: {production: {cmd: b}}", "set twice"),
    ],
)
def test_bad_environments_name_the_file_and_the_cause(gated, text, cause):
    result = gated.try_commit({CONFIG: text})
    assert not result.ok and CONFIG in result.err and cause in result.err


BEFORE = "deploy: {cmd: ship, health: ping}\nrollback: {cmd: undo}\nenvironments: {qa: {cmd: try}, production: {after: qa}}\n"


@pytest.mark.parametrize(
    ("old", "new", "rules"),
    [
        ("ship", "other", ["plan/unapproved"]),
        ("rollback: {cmd: undo}", "", ["plan/unapproved"]),
        ("{qa:", "{demo: {}, qa:", ["plan/unapproved"]),
        ("{after: qa}", "{}", ["integrity/check-weakened"]),
        (", health: ping", "", ["integrity/check-weakened"]),
        ("{cmd: try}", "{cmd: try, preview: yes}", ["integrity/check-weakened"]),
        ("{cmd: try}", "{cmd: try, health: ping, rollback: undo, timeout: 5}", []),
    ],
)
def test_what_a_change_of_the_environments_needs(strict, old, new, rules):
    strict.stage({CONFIG: BEFORE})
    strict.sneak()
    strict.set_phase("plan")
    assert strict.try_commit({CONFIG: BEFORE.replace(old, new)}).rules == rules
    if rules == ["plan/unapproved"]:
        strict.approve("ship", [CONFIG])
        assert strict.try_commit().rules == []


def test_a_project_with_no_deploy_command_is_not_told_that_it_can_deploy(gated):
    gated.configure()
    gated.must("verify", "--commit")
    assert (
        "no deploy command is set" in gated.must("status").out and "deploy:none" in gated.must("status", "--short").out
    )
    assert gated.must("status", "--json").json["can_deploy"] is False


def test_after_may_stand_with_productions_other_settings(shop):
    shop.with_settings(deploy={"cmd": "true", "after": "qa"}, environments={"qa": {"cmd": "true"}})
    assert gate(shop) == [UNPROMOTED]


def test_an_override_is_not_given_to_the_wrong_content(shop):
    shop.stage({"src/app.py": "hotfix\n"})
    assert "would not cover what is staged" in shop.gates("waive", "Outage", "--deploy", "--by", "Lead").err


def test_no_run_of_failed_deploys_hides_what_is_live(shop):
    shop.git("branch", "old")
    shop.release("new")
    shop.must("deploy")
    shop.write({".git/fails": ""})
    path = shop.gates("deploy", "--json").json["receipt"]
    editor, index = shop.remote.clone("editor", "--branch=bencium-receipts"), "environments/production"
    failure, copies = json.loads(editor.read(path)), {}
    del failure["predicate"]["start"]
    for number in range(250):
        failure["predicate"]["time"] = f"2026-01-01T00:00:00.{number:06d}Z"
        copies[f"{path.rpartition('-')[0]}-20260101T000000.{number:06d}Z.json"] = json.dumps(failure)
    editor.sneak(copies | {index: editor.read(index) + "".join(f"{name}\n" for name in copies)})
    editor.git("push", "--quiet")
    assert gate(shop, "old") == [OUTDATED]
