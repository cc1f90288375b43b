"""The GitLab template, run by gitlab-ci-local with its shell executor."""

import json
import re
import sys

import pytest
from support import Project, need

pytestmark = pytest.mark.tools
ON_BRANCHES = (
    'stages: [check]\nunit:\n  stage: check\n  script:\n    - python3 -m unittest --help\n    - test -z "${BROKEN-}"\n'
)
ON_REQUESTS = ON_BRANCHES + "  rules:\n    - if: $CI_PIPELINE_SOURCE == 'merge_request_event'\n"
MAIN = {"CI_PIPELINE_SOURCE": "push", "CI_COMMIT_BRANCH": "main"}
BRANCH = {"CI_PIPELINE_SOURCE": "push", "CI_COMMIT_BRANCH": "work"}
REQUEST = {
    "CI_PIPELINE_SOURCE": "merge_request_event",
    "CI_COMMIT_BRANCH": "",
    "CI_MERGE_REQUEST_TARGET_BRANCH_NAME": "main",
}


@pytest.fixture(scope="module")
def wheels(tmp_path_factory, published):
    """Every job installs us afresh; this spares each of them the downloads."""
    need("gitlab-ci-local", "rsync")
    folder = tmp_path_factory.mktemp("wheels")
    assert Project(folder).run(sys.executable, "-m", "pip", "wheel", "--quiet", "hatchling", str(published.path)).ok
    return folder


@pytest.fixture
def adopt(empty, published, wheels, tmp_path):
    def adopt(pipeline, *options):
        empty.sneak({".gitlab-ci.yml": pipeline, "app.txt": "1\n", "tests/expected.txt": "1\n"})
        commands = ("--test", "cmp app.txt tests/expected.txt", "--deploy", f"cp app.txt {tmp_path}/live")
        empty.must("init", "--commit", *commands, "--source", f"{published.path}@{published.head}", *options)
        empty.add_remote()
        empty.env = {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(wheels), "PIP_COMPILE": "0", "TMPDIR": str(tmp_path)}
        return empty

    return adopt


def pipeline(project, variables, *options):
    told = [f"--variable={name}={value}" for name, value in (variables | {"CI_DEFAULT_BRANCH": "main"}).items()]
    return project.run("gitlab-ci-local", *options, "--force-shell-executor", "--shell-isolation", *told)


def jobs(project, variables):
    listing = pipeline(project, variables, "--list-json").out
    listed = json.loads(re.search(r"(?ms)^\[(\]$|$.*)", listing)[0])  # a warning comes first
    return {job["name"] for job in listed if job["when"] != "never"}


def test_our_jobs_join_the_pipeline_that_runs_the_projects_tests_and_start_no_other(adopt):
    project = adopt(ON_BRANCHES)
    assert jobs(project, BRANCH) == {"unit", "bencium-audit", "bencium-replay"}
    assert not {name for name in jobs(project, REQUEST) if name.startswith("bencium")}
    assert jobs(project, MAIN | {"CI_PIPELINE_SOURCE": "schedule"}) == {"unit", "bencium-audit"}


def test_a_merge_request_is_audited_and_its_old_tests_are_replayed(adopt):
    project = adopt(ON_REQUESTS)
    assert jobs(project, BRANCH) == set()
    project.git("switch", "--quiet", "--create", "work")
    project.sneak({"app.txt": "2\n", "tests/expected.txt": "2\n"})
    result = pipeline(project, REQUEST | {"CI_MERGE_REQUEST_DIFF_BASE_SHA": project.git("rev-parse", "main")})
    assert not result.ok and "[plan/unapproved]" in result.text and "[integrity/old-tests-fail]" in result.text, result


def test_a_deploy_waits_for_the_projects_own_jobs(adopt, tmp_path):
    project = adopt(ON_BRANCHES)
    project.must("verify", "--commit")
    project.git("push", "--quiet")
    assert not pipeline(project, MAIN | {"BROKEN": "1"}).ok and not (tmp_path / "live").exists()
    result = pipeline(project, MAIN)
    assert result.ok and (tmp_path / "live").read_text() == "1\n", result


def test_a_receipt_made_in_ci_gets_home_and_starts_no_second_deploy(adopt, tmp_path):
    project = adopt(ON_BRANCHES, "--verify-in-ci")
    result = pipeline(project, MAIN)
    assert result.ok and (tmp_path / "live").exists(), result
    project.git("pull", "--quiet")
    after_it = MAIN | {"CI_COMMIT_TITLE": project.git("log", "-1", "--format=%s")}
    assert project.receipts("verify") and "bencium-deploy" not in jobs(project, after_it)


def test_environments_are_deployed_in_their_order(empty, adopt, tmp_path):
    def to(name):
        return {"cmd": f"echo {name} >> {tmp_path}/order"}

    environments = {"staging": to("staging"), "production": {"after": "staging"}}
    empty.configure(deploy=to("production"), environments=environments)
    project = adopt(ON_BRANCHES)
    project.must("verify", "--commit")
    project.git("push", "--quiet")
    result = pipeline(project, MAIN)
    assert result.ok and (tmp_path / "order").read_text() == "staging\nproduction\n", result


def test_an_access_token_reaches_git_when_it_pushes_and_is_stored_nowhere(project):
    project.git("remote", "add", "origin", "https://gitlab-ci-token:job@gitlab.example.com/acme/shop.git")
    told = {"CI_PROJECT_URL": "https://gitlab.example.com/acme/shop", "BENCIUM_TOKEN": "secret"}
    code = "from bencium_gates.hosts.gitlab import SERVICE; print(*SERVICE.credentials(), sep='\\n')"
    settings = project.run(sys.executable, "-c", code, env=told).out.splitlines()
    options = [word for setting in settings for word in ("-c", setting)]
    address = project.git(*options, "remote", "get-url", "--push", "origin")
    assert "password=secret" in project.git(*options, "credential", "fill", stdin=f"url={address}\n", env=told)
    assert "secret" not in str(settings)
