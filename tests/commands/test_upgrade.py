"""From the first release to this one."""

import json

import pytest
from support import CONFIG, NO_HOOKS, POLICY, Project

OLD, NEW = "0" * 40, "1" * 40
SOURCE = ("--source", f"https://github.com/owner/bencium-gates@{NEW}")
AUDIT, DEPLOY, REVIEWS = (f".github/workflows/bencium-{name}.yml" for name in ("audit", "deploy", "reviews"))


@pytest.fixture
def old(adopted_long_ago):
    return adopted_long_ago


def accept(project, result):
    assert result.advice("waive") and project.converse(["waive", "Upgrade"], ("Record this waiver?", "y")) == 0
    project.commit()


def test_one_command_and_one_yes_bring_it_all_up_to_date(old):
    assert "`bencium-gates upgrade` is due" in old.gates("doctor").out and "OFF  the ledger" in old.gates("doctor").out
    assert old.gates("audit").rules == ["plan/unapproved"], "its deploy command once changed with no plan"
    accept(old, old.must("upgrade", *SOURCE, "--move-since"))

    assert all(NEW in old.read(path) and OLD not in old.read(path) for path in (AUDIT, DEPLOY, REVIEWS))
    assert "project-venv" in old.read(AUDIT), "the set-up is carried over"
    assert "bencium-gates request" in old.read("AGENTS.md") and "hook agent claude" in old.read(".claude/settings.json")
    doctor = old.gates("doctor")
    assert doctor.ok and "is due" not in doctor.out and old.gates("audit").rules == []
    assert "no file needed renewing" in old.must("upgrade", *SOURCE).out and old.git("status", "--porcelain") == ""
    old.must("verify", "--commit")
    old.must("deploy")


def test_audit_since_moves_only_if_a_person_says_so(old):
    assert "--move-since" in old.must("upgrade", *SOURCE).out and "since" not in old.read(POLICY)
    assert old.converse(["upgrade", *SOURCE], ("audit from there on?", "y")) == 0
    assert old.git("rev-parse", ":/Force the copy") in old.read(POLICY)
    assert "integrity/policy-changed" in old.try_commit().rules


def test_earlier_deploys_reach_every_clone_through_the_ledger(old):
    remote = Project.create(old.path.parent / "remote.git", "--bare")
    old.git("remote", "add", "origin", str(remote.path))
    old.git(*NO_HOOKS, "push", "--quiet", "origin", "main~8:refs/heads/main")
    assert "4 earlier receipts copied" in old.must("upgrade", *SOURCE).out
    assert len(remote.clone("other").must("report", "--json").json["timeline"]) == 4


def test_an_edited_workflow_keeps_its_edits_and_the_lines_are_printed(old):
    mine = old.read(DEPLOY).replace("ubuntu-latest", "self-hosted").replace("\n", "\r\n")
    old.sneak({DEPLOY: mine})
    result = old.must("upgrade", *SOURCE)
    assert old.read(DEPLOY) == mine.replace(OLD, NEW) and "+          BENCIUM_TOKEN" in result.out
    assert list(old.must("upgrade", *SOURCE, "--json").json["by_hand"]) == [DEPLOY]


def test_an_edited_set_up_a_bumped_checkout_and_windows_line_ends_are_no_obstacle(old):
    text = old.read(DEPLOY).replace("python3 -m venv", "make tools; python3 -m venv").replace("# v7.0.0", "# v7.1.0")
    old.sneak({DEPLOY: text.replace("\n", "\r\n")})
    assert old.must("upgrade", *SOURCE, "--json").json["by_hand"] == {} and "make tools;" in old.read(DEPLOY)


def test_a_deploy_workflow_with_nothing_to_deploy_goes(old):
    old.sneak({CONFIG: "verify:\n  cmd: python3 -m unittest\n"})
    assert "is removed" in old.must("upgrade", *SOURCE).out and not (old.path / DEPLOY).exists()


def test_pre_commits_pin_moves_and_the_manual_stage_comes_back(old):
    settings = (
        "# bencium-gates:begin\ndefault_stages: [pre-commit]\n# bencium-gates:end\nrepos:\n"
        f"- repo: https://example.com/other\n  rev: '{OLD}'\n  hooks: [{{id: other}}]\n"
        f'- repo: "https://github.com/owner/bencium-gates"\n  rev: "{OLD}"\n  hooks:\n    - id: bencium-pre-commit\n'
    )
    old.sneak({".pre-commit-config.yaml": settings})
    old.must("upgrade", *SOURCE)
    expected = settings.replace(f'"{OLD}"', f'"{NEW}"').replace("[pre-commit]", "[pre-commit, manual]")
    assert old.read(".pre-commit-config.yaml") == expected


def test_pins_are_never_moved_to_this_machine(old):
    result = old.gates("upgrade")
    assert result.code == 2 and "--source" in result.err and old.git("status", "--porcelain") == ""


def test_a_new_environment_gets_its_job_and_a_deleted_workflow_stays_deleted(project):
    project.must("init", "--commit", "--deploy", "./ship", *SOURCE)
    settings = {"deploy": {"cmd": "./ship"}, "environments": {"qa": {"cmd": "./try"}, "production": {"after": "qa"}}}
    own = project.read(DEPLOY).replace(
        "      # The project's set-up ends", "      - run: make\n      # The project's set-up ends"
    )
    project.sneak({CONFIG: json.dumps(settings), REVIEWS: None, DEPLOY: own})
    assert project.must("upgrade", *SOURCE, "--json").json["written"] == [DEPLOY]
    assert "needs: [history, gate, deploy-qa]" in project.read(DEPLOY) and project.read(DEPLOY).count("run: make") == 4


def test_old_native_hooks_are_renewed(old):
    old.write(
        {
            ".git/hooks/pre-commit": "#!/bin/sh\n# Written by `bencium-gates install`.\n",
            ".git/hooks/prepare-commit-msg": None,
        }
    )
    old.must("upgrade", *SOURCE)
    assert (
        "hook pre-commit" in old.read(".git/hooks/pre-commit")
        and not (old.path / ".git/hooks/prepare-commit-msg").exists()
    )


def test_a_project_that_never_adopted_us_is_told_of_init(project):
    assert "bencium-gates init" in project.gates("upgrade").err
