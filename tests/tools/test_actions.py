"""The generated workflows, linted and run under act."""

import json
import sys

import pytest
from site_support import ROWS
from support import CONFIG, ROOT, Project, need

pytestmark = pytest.mark.tools
REVISION = "1" * 40
ON_GITHUB = f"https://github.com/owner/bencium-gates@{REVISION}"


@pytest.mark.parametrize("options", [[], ["--verify-in-ci"]])
@pytest.mark.parametrize("source", [ON_GITHUB, "https://example.com/gates.git@v1"])
def test_the_workflows_pass_actionlint_and_zizmor(project, source, options):
    need("actionlint", "shellcheck")
    project.must("init", "--source", source, *options)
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
def act(project, published, wheels, site, tmp_path):
    need("act")

    def set_up(*options, source=ON_GITHUB, check=f"test ! -e {tmp_path}/broken"):
        project.sneak({"index.html": "Shop 1", "tests/test_app.py": None, "src/app.py": None, "requirements.txt": None})
        project.sneak(
            {
                "ACCEPTANCE.md": ROWS,
                CONFIG: json.dumps({"verify": {"cmd": check}, **site.settings}),
            }
        )
        project.must("init", "--commit", "--source", source, *options)
        project.add_remote()
        return run

    def run(event="push", workflow="deploy", job=None, **payload):
        (tmp_path / "event.json").write_text(json.dumps({"ref": "refs/heads/main", **payload}))
        options = [
            "-P",
            "ubuntu-latest=-self-hosted",
            "--action-offline-mode",
            "--no-cache-server",
            "--secret=GITHUB_TOKEN=none",
        ]
        options += [
            f"--local-repository=owner/bencium-gates@{REVISION}={published.path}",
            f"--eventpath={tmp_path}/event.json",
        ]
        options += [f"--workflows=.github/workflows/bencium-{workflow}.yml", f"--action-cache-path={tmp_path}/act"]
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


def test_a_whole_release(act, project, site):
    run = act()
    project.must("verify", "--commit")
    project.git("push")
    site.failures_left = 1
    result = run()
    assert result.ok and "passed (re-run here)" in result.text and site.page == "Shop 1", result
    project.git("pull")
    assert project.facts("deploy")["health"]["tries"] == 2 and "[x] [deployed]" in project.read("ACCEPTANCE.md")
    project.write({"../previous.html": "Shop 0"})
    project.must("rollback", "Too slow", "--yes", "--commit")
    assert site.page == "Shop 0" and "[x] [deployed]" not in project.read("ACCEPTANCE.md")
    assert [event["kind"] for event in project.must("report", "--json").json["timeline"]] == ["rollback", "deploy"]
    assert project.gates("audit").ok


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


def test_a_pull_request_with_unplanned_source_fails(act, project):
    run, base = act(), project.head
    project.git("switch", "--quiet", "--create", "side")
    head = project.sneak({"index.html": "Unplanned"})
    result = run("pull_request", "audit", pull_request={"base": {"sha": base}, "head": {"sha": head}})
    assert not result.ok and "error[plan/unapproved]" in result.text


@pytest.mark.parametrize("from_github", [True, False])
def test_a_pull_request_replays_the_old_tests_and_sets_up_only_for_that(act, project, published, from_github):
    test = (
        "import unittest, fees\n\nclass T(unittest.TestCase):\n    def test_fee(self):\n        assert fees.FEE == 4\n"
    )
    project.sneak({"fees.py": "FEE = 4\n", "test_fees.py": test, ".gitignore": "__pycache__/\n"})
    source = ON_GITHUB if from_github else f"{published.path}@{published.head}"
    run, base = act(source=source, check="python3 -m unittest"), project.head
    project.git("switch", "--quiet", "--create", "side")

    def pull_request(files):
        return run(
            "pull_request",
            "audit",
            "replay",
            pull_request={"base": {"sha": base}, "head": {"sha": project.sneak(files)}},
        )

    idle = pull_request({"README.md": "# Other\n"})
    assert idle.ok and "nothing to replay" in idle.text and "Run Main Set up the project" not in idle.text
    refused = pull_request({"fees.py": "FEE = 6\n", "test_fees.py": test.replace("4", "6")})
    assert not refused.ok and "error[integrity/old-tests-fail]" in refused.text
    assert "Run Main Set up the project" in refused.text


def test_only_a_manual_run_honours_an_override(act, project, site):
    run = act()
    project.sneak({"index.html": "Shop, hotfixed"})
    assert project.converse(["waive", "--deploy", "Outage"], ("Record this waiver?", "y")) == 0
    project.commit()
    assert_stopped(run(), site, "plan/unapproved")
    result = run("workflow_dispatch", inputs={"allow-override": "true"})
    assert result.ok and "deploy OVERRIDDEN" in result.text and site.page == "Shop, hotfixed", result
