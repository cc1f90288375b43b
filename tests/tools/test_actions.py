"""The generated workflows, linted and run under act."""

import json
import sys

import pytest
from github_support import REPOSITORY, TOKEN
from site_support import ROWS
from support import CONFIG, ROOT, Project, need

pytestmark = pytest.mark.tools
REVISION = "1" * 40
ON_GITHUB = f"https://github.com/owner/bencium-gates@{REVISION}"


@pytest.mark.parametrize("options", [[], ["--verify-in-ci"]])
@pytest.mark.parametrize("source", [ON_GITHUB, "https://example.com/gates.git@v1"])
def test_the_workflows_pass_actionlint_and_zizmor(project, source, options):
    need("actionlint", "shellcheck")
    project.must("init", "--source", source, "--deploy", "./ship", *options)
    assert project.run("actionlint").ok
    assert project.run("zizmor", "--offline", ".github/workflows", str(ROOT / "ci/action.yml")).ok


def test_the_shell_scripts_pass_shellcheck(project):
    need("shellcheck")
    scripts = [
        *ROOT.glob("ci/*.sh"),
        *ROOT.glob("examples/*.sh"),
        ROOT / "tests/run",
        ROOT / "benchmarks/run",
        ROOT / ".ci/run",
    ]
    result = project.run(
        "shellcheck",
        "-x",
        f"--source-path={ROOT}",
        ".git/hooks/pre-commit",
        ".git/hooks/commit-msg",
        ".git/hooks/pre-push",
        *scripts,
    )
    assert result.ok, result


@pytest.fixture(scope="module")
def wheels(tmp_path_factory, published):
    """Every job installs the action afresh; this spares each of them the downloads."""
    folder = tmp_path_factory.mktemp("wheels")
    assert Project(folder).run(sys.executable, "-m", "pip", "wheel", "--quiet", "hatchling", str(published.path)).ok
    return folder


@pytest.fixture
def act(empty, published, wheels, site, github, tmp_path):
    need("act")
    project = empty

    def set_up(*options, source=ON_GITHUB, check=f"test ! -e {tmp_path}/broken", rows=ROWS, **settings):
        project.sneak({"index.html": "Shop 1", "tests/test_app.py": None, "src/app.py": None, "requirements.txt": None})
        project.sneak(
            {
                "ACCEPTANCE.md": rows,
                CONFIG: json.dumps({"verify": {"cmd": check}, **site.settings, **settings}),
            }
        )
        project.must("init", "--commit", "--source", source, *options)
        project.add_remote()
        return run

    def run(event="push", workflow="deploy", job=None, **payload):
        told = {"ref": "refs/heads/main", "repository": {"default_branch": "main"}, **payload}
        (tmp_path / "event.json").write_text(json.dumps(told))
        options = [
            "-P",
            "ubuntu-latest=-self-hosted",
            "--action-offline-mode",
            "--no-cache-server",
            f"--secret=GITHUB_TOKEN={TOKEN}",
            f"--env=GITHUB_API_URL={github.url}",
            f"--env=GITHUB_REPOSITORY={REPOSITORY}",
            "--env=no_proxy=127.0.0.1",
            f"--env=LIVE={tmp_path}/live.html",
        ]
        options += [
            f"--local-repository=owner/bencium-gates@{REVISION}={published.path}",
            f"--eventpath={tmp_path}/event.json",
        ]
        path = f".github/workflows/bencium-{workflow}.yml" if isinstance(workflow, str) else workflow
        options += [f"--workflows={path}", f"--action-cache-path={tmp_path}/act"]
        options += ["--env=PIP_NO_INDEX=1", f"--env=PIP_FIND_LINKS={wheels}", "--env=PIP_NO_COMPILE=0"]
        options += [f"--job={job}"] if job else []
        environment = {
            "ACT_DISABLE_VERSION_CHECK": "1",
            "XDG_CACHE_HOME": str(tmp_path / "cache"),
            "XDG_CONFIG_HOME": str(tmp_path),
        }
        result = project.run("act", event, *options, env=environment)
        print(result)
        return result

    set_up.run = run
    return set_up


def assert_stopped(result, site, rule):
    assert not result.ok and f"error[{rule}]" in result.text, result
    assert "[deploy/deploy]" not in result.text and site.page == ""


def test_the_deploy_job_does_not_run_on_a_missing_stale_or_failed_receipt(act, project, site, tmp_path):
    run = act()
    assert_stopped(run(), site, "deploy/no-receipt")
    project.must("verify", "--commit")
    project.commit({"README.md": "# Moved on\n"})
    assert_stopped(run(), site, "deploy/stale")
    (tmp_path / "broken").touch()
    project.gates("verify", "--commit")
    assert_stopped(run(), site, "deploy/failed")


def test_staging_then_production_a_rollback_that_holds_and_a_manual_resume(act, project, site, tmp_path):
    staging = {"cmd": f"cp index.html {tmp_path}/staged.html", "preview": True}
    rows = ROWS.replace("curl -fsS --noproxy '*' \"$DEPLOY_URL/\"", "cat index.html")
    run = act(environments={"staging": staging, "production": {"after": "staging"}}, rows=rows)

    def push(page):
        project.git("pull", "--quiet", "--rebase")
        project.stage({"index.html": page})
        project.must("approve", "--staged", page, "--by", "Lead")
        project.commit()
        project.must("verify", "--commit")
        project.git("push", "--quiet")
        return project.head

    def by_hand(action):
        return run(
            "workflow_dispatch", inputs={"action": action, "environment": "production", "reason": "$(false) Slow"}
        )

    first = push("Shop 2")
    result = run()
    assert (
        result.ok and "passed (re-run here)" in result.text and site.page == project.read("../staged.html") == "Shop 2"
    )
    assert result.text.index("deploy passed in staging") < result.text.index("deploy passed in production")
    project.git("pull", "--quiet")
    assert "[x] [deployed]" in project.read("ACCEPTANCE.md")

    project.write({"../previous.html": "Shop 0"})
    assert by_hand("rollback").ok and site.page == "Shop 0"
    push("Shop 3")
    assert "error[deploy/rolled-back]" in run().text and site.page == "Shop 0"
    latest = project.head
    project.git("reset", "--quiet", "--hard", first)
    project.git("update-ref", "refs/remotes/origin/main", first)
    assert "error[deploy/rolled-back]" in run().text and site.page == "Shop 0"
    project.git("reset", "--quiet", "--hard", latest)

    assert by_hand("resume").ok and site.page == "Shop 3"
    project.git("pull", "--quiet")
    timeline = project.must("report", "--json").json["timeline"]
    assert [event["kind"] for event in timeline] == ["deploy", "resume", "rollback", "deploy"]
    assert (timeline[1]["how"], timeline[1]["reason"]) == ("manual run", "$(false) Slow") and project.gates("audit").ok


def test_a_manual_run_of_another_branch_deploys_nothing(act, project, site):
    run = act()
    project.git("switch", "--quiet", "--create", "side")
    project.must("verify", "--commit")
    assert run("workflow_dispatch", ref="refs/heads/side").ok and site.page == ""


def test_a_team_keeps_its_own_deploy_job_between_two_steps(act, project, site, tmp_path):
    run, action = act(), f"owner/bencium-gates/ci@{REVISION}"
    steps = [
        {"uses": "actions/checkout@v7", "with": {"fetch-depth": 0}},
        {"uses": action, "with": {"gate": "deploy"}},
        {"run": f"cp index.html {tmp_path}/live.html; touch built.zip"},
        {"uses": action, "with": {"gate": "record"}},
    ]
    project.must("verify", "--commit")
    project.git("push", "--quiet")
    project.write(
        {"../own.yml": json.dumps({"on": "push", "jobs": {"ship": {"runs-on": "ubuntu-latest", "steps": steps}}})}
    )
    assert run(workflow=tmp_path / "own.yml").ok and site.page == "Shop 1"
    project.git("fetch")
    *_, smoke, deploy = project.entries(ref="origin/bencium-receipts")
    assert (smoke["result"], deploy["result"], deploy["recorded"], deploy["gate"]) == (
        "PASSED",
        "PASSED",
        True,
        "recorded",
    )


@pytest.mark.parametrize("from_github", [True, False])
def test_ci_verifies_for_a_busy_team_and_its_receipts_get_past_a_protected_branch(
    act, project, published, site, from_github
):
    run = act("--verify-in-ci", source=ON_GITHUB if from_github else f"{published.path}@{published.head}")
    project.write({"../remote.git/hooks/update": '#!/bin/sh\ntest "$1" != refs/heads/main\n'})
    (project.path / "../remote.git/hooks/update").chmod(0o755)
    result = run()
    assert result.ok and site.page == "Shop 1", result
    project.git("fetch")
    [release] = project.must("report", "--json").json["timeline"]
    assert release["verify"]["result"] == release["smoke"]["result"] == "PASSED"


def test_a_colleague_with_nothing_installed_needs_only_a_review(act, project, github):
    run, base = act(), project.head
    project.git("switch", "--quiet", "--create", "side")
    pull = github.open(base, project.sneak({"index.html": "Shop, unplanned"}))
    result = run("pull_request", "audit", "audit", pull_request=pull)
    assert not result.ok and "error[plan/unapproved]" in result.text
    assert "approve the pull request" in github.comments[0]["body"]

    github.review("lead")
    github.runs = [{"id": 7, "head_sha": project.head, "status": "completed", "html_url": "https://example.com/7"}]
    reviewed = {"pull_request": pull, "review": {"state": "approved"}, "action": "submitted"}
    assert run("pull_request_review", "reviews", **reviewed).ok and github.reruns == [7]
    assert run("pull_request", "audit", "audit", pull_request=pull).ok and len(github.comments) == 1

    project.git("switch", "--quiet", "main")
    project.git("merge", "--quiet", "--squash", "side")
    github.merge([project.sneak()])
    assert run("push", "reviews").ok and not project.gates("audit").ok
    project.git("fetch")
    assert project.gates("audit").ok


@pytest.mark.parametrize("from_github", [True, False])
def test_a_pull_request_replays_the_old_tests_and_sets_up_only_for_that(act, project, published, github, from_github):
    test = (
        "import unittest, fees\n\nclass T(unittest.TestCase):\n    def test_fee(self):\n        assert fees.FEE == 4\n"
    )
    project.sneak({"fees.py": "FEE = 4\n", "test_fees.py": test, ".gitignore": "__pycache__/\n"})
    source = ON_GITHUB if from_github else f"{published.path}@{published.head}"
    run, base = act(source=source, check="python3 -m unittest"), project.head
    project.git("switch", "--quiet", "--create", "side")

    def pull_request(files):
        return run(
            "pull_request", "audit", pull_request=github.open(base, project.sneak(files) if files else project.head)
        )

    idle = pull_request({"README.md": "# Other\n"})
    assert idle.ok and "nothing to replay" in idle.text and "Run Main Set up the project" not in idle.text
    refused = pull_request({"fees.py": "FEE = 6\n", "test_fees.py": test.replace("4", "6")})
    assert not refused.ok and "error[integrity/old-tests-fail]" in refused.text
    assert "Run Main Set up the project" in refused.text
    github.review("lead", body="Waive: the fee went up")
    waived = pull_request({})
    assert waived.ok and "waived[integrity/old-tests-fail]" in waived.text


def test_only_a_manual_run_honours_an_override(act, project, site):
    run = act()
    project.sneak({"index.html": "Shop, hotfixed"})
    assert project.converse(["waive", "--deploy", "Outage"], ("Record this waiver?", "y")) == 0
    project.commit()
    assert_stopped(run(), site, "plan/unapproved")
    result = run("workflow_dispatch", inputs={"allow-override": "true"})
    assert result.ok and "deploy OVERRIDDEN" in result.text and site.page == "Shop, hotfixed", result


def test_a_project_that_the_first_release_adopted_is_upgraded_and_deploys(adopted_long_ago, act, site):
    project = adopted_long_ago
    project.git("config", "core.hooksPath", "/dev/null")  # it was pushed before this release objected to it
    project.add_remote()
    project.git("config", "--unset", "core.hooksPath")
    project.must("upgrade", "--source", ON_GITHUB, "--move-since")
    assert project.converse(["waive", "Upgrade"], ("Record this waiver?", "y")) == 0
    project.commit()
    project.must("verify", "--commit")
    project.git("push", "--quiet")
    assert act.run().ok and site.page == "Shop 2\n"
    project.git("fetch")
    timeline = project.must("report", "--json").json["timeline"]
    assert [event["kind"] for event in timeline] == ["deploy", "deploy", "rollback", "deploy", "deploy"]
