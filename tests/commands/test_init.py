import json
import re
import shutil

import pytest
import yaml
from support import CONFIG, POLICY, STRICT, Project, record

SOURCE = ("--source", "https://github.com/owner/bencium-gates@v1.0.0")
DEPLOYS = ("--deploy", "./ship")
KIT = ["README.md", "PRD.md", "ARCHITECTURE.md", "tasks.md", "ACCEPTANCE.md", "AGENTS.md", "CLAUDE.md", POLICY, CONFIG]


def snapshot(project):
    return {path: project.read(path) for path in project.git("ls-files").splitlines()}


def test_the_interview_on_a_terminal(tmp_path):
    project = Project(tmp_path)
    answers = [("name", "Café"), ("problem", "Queues"), ("primary user", "Baristas"), ("success", "Two minutes")]
    answers += [("stack", "Python"), ("tests", "pytest -k 'a: b' # `c`"), ("deploys", ""), ("Claude Code", "y")]
    answers += [("Commit this?", "y")]
    assert project.converse(["init", "--commit"], *answers) == 0
    files = snapshot(project)
    assert files.keys() >= set(KIT) and all(answer in files["PRD.md"] for _, answer in answers[:4])
    assert yaml.safe_load(files[CONFIG])["verify"]["cmd"][0]["cmd"] == "pytest -k 'a: b' # `c`"
    hook = json.loads(files[".claude/settings.json"])["hooks"]["SessionStart"][0]["hooks"][0]
    started = project.shell(hook["command"], stdin='{"hook_event_name": "SessionStart"}')
    assert (
        hook["type"] == "command"
        and "Café: Queues" in json.loads(started.out)["hookSpecificOutput"]["additionalContext"]
    )
    assert not [path for path, text in files.items() if re.search(r"\{\{|<<|TODO|None", text)]
    assert len(re.search(r"(?s)## How work.*?(?=\n\n<!--)", files["AGENTS.md"])[0].splitlines()) < 36


def test_approve_and_waive_ask_at_a_terminal(project):
    project.must("init", "--yes", "--commit")
    project.stage({"src/app.py": "x = 2\n"})
    assert project.converse(["waive", "Typo"], ("Record this waiver?", "n")) == 1
    assert project.converse(["waive", "Typo"], ("Record this waiver?", "y")) == 0
    assert project.facts("waiver")["relayed"] is False and project.try_commit().rules == []


def test_an_existing_project_is_scanned_and_nothing_is_overwritten(project):
    theirs = {"CLAUDE.md": "# Ours\r\nBe brief.", "docs/adr/0001-x.md": record("X"), "docs/ACCEPTANCE.md": "1. Prose\n"}
    project.sneak(theirs | {".claude/settings.json": '{"model": "any"}', "pytest.ini": "[pytest]\n"})
    before = snapshot(project)
    project.must("init", "--yes", "--commit", "--claude-hook", *DEPLOYS, *SOURCE)
    after = snapshot(project)
    assert all(after[path].startswith(text) for path, text in before.items() if not path.endswith(".json"))
    assert "\r\n@AGENTS.md\r\n" in after["CLAUDE.md"] and "Read CLAUDE.md" in after["AGENTS.md"]
    assert json.loads(after[".claude/settings.json"])["model"] == "any" and "ACCEPTANCE.md" not in after
    assert all(fact in after["ARCHITECTURE.md"] for fact in ("Python", "`flask`", "`src", "docs/adr"))
    assert "Primary user" not in after["PRD.md"]
    policy = yaml.safe_load(after[POLICY])
    assert policy["plan"]["required"] and policy["acceptance"] == {
        "file": "docs/ACCEPTANCE.md",
        "require_receipt": True,
    }
    assert project.gates("audit").rules == [] and project.gates("doctor").ok
    assert project.must("init", "--commit", "--claude-hook", "--json", *SOURCE).json["written"] == []
    assert project.git("status", "--porcelain") == ""


@pytest.mark.parametrize(
    ("files", "command"),
    [
        ({"pyproject.toml": "[tool.pytest.ini_options]\n", "tests/test_a.py": ""}, "pytest"),
        ({"package.json": '{"scripts": {"test": "jest"}}'}, "npm test"),
        ({"go.mod": "module a\n", "a_test.go": ""}, "go test ./..."),
        ({"Cargo.toml": '[package]\nname = "a"\n'}, "cargo test"),
        ({"Makefile": "test:\n\ttrue\n"}, "make test"),
    ],
)
def test_the_test_command_is_detected(empty, files, command):
    empty.sneak(files)
    empty.must("init")
    assert command in empty.read(CONFIG) and command in empty.read("ACCEPTANCE.md")


def test_with_no_test_command_verify_fails_honestly(empty):
    assert "no test command is known" in empty.must("init", "--commit").out
    assert "no command ran" in empty.gates("verify").out


def test_another_tools_config_gains_a_block_and_a_linked_file_is_left(project):
    project.sneak({CONFIG: "pipeline: !Ref other\n"})
    project.write({"../shared.md": "# Ours\n"})
    (project.path / "CLAUDE.md").symlink_to("../shared.md")
    result = project.must("init", "--test", "true")
    assert project.read(CONFIG).startswith("pipeline: !Ref other\n\n# bencium-gates:begin\nverify:")
    assert "CLAUDE.md: is, or is inside, a symbolic link" in result.out and project.read("../shared.md") == "# Ours\n"


@pytest.mark.parametrize(("link", "real"), [("AGENTS.md", "CLAUDE.md"), ("CLAUDE.md", "AGENTS.md")])
def test_agent_files_that_are_one_file_get_the_block_and_no_import(project, link, real):
    project.write({real: "# Ours\n"})
    (project.path / link).symlink_to(real)
    project.must("init")
    assert "Stop and ask" in project.read(real) and "@AGENTS.md" not in project.read(real)


def test_files_that_the_user_keeps_out_of_git_stay_out(project):
    project.commit({".gitignore": ".claude/\nCLAUDE.md\n"})
    project.write({".claude/settings.json": '{"env": {"KEY": "private"}}', "CLAUDE.md": "private\n"})
    assert "written but not staged" in project.must("init", "--claude-hook", "--commit").err
    assert not project.try_git("grep", "private", "HEAD").ok


def test_workflows_added_after_adoption_come_with_their_plan(project):
    project.must("init", "--commit", "--test", "true", *DEPLOYS)
    advice = project.must("init", "--commit", *SOURCE).advice("approve")
    assert project.shell(advice.replace(" && ", " --by Lead && ", 1)).ok
    assert project.gates("doctor").ok and project.gates("audit").rules == []


def test_that_plan_overwrites_no_other(project):
    project.must("init", "--commit", "--test", "true")
    mine = ".harness/plans/extend-bencium-gates.md"
    project.write({mine: "# My own draft\n"})
    advice = project.must("init", "--commit", *SOURCE).advice("approve")
    assert project.shell(advice.replace(" && ", " --by Lead && ", 1)).ok
    assert project.read(mine) == "# My own draft\n" and project.gates("audit").rules == []


def test_no_reference_is_written_that_ci_could_not_follow(project):
    assert "no workflow was written" in project.must("init").out
    assert not (project.path / ".github").exists()
    project.must("init", "--source", "https://hunter2@example.com/tools/gates.git@abc123")
    workflow = project.read(".github/workflows/bencium-audit.yml")
    assert "git+https://example.com/tools/gates.git@abc123" in workflow and "hunter2" not in workflow
    assert project.try_commit().rules == []


@pytest.mark.parametrize("source", ["https://example.com/a", "git@example.com:a/b", "https://example.com/a@${{x}}"])
def test_a_source_needs_a_plain_revision(project, source):
    assert project.gates("init", "--source", source).code == 2 and project.git("status", "--porcelain") == ""


@pytest.mark.parametrize(
    ("source", "reference"),
    [
        (f"git@github.com:owner/gates.git@{'a' * 40}", f"uses: owner/gates/ci@{'a' * 40}"),
        ("https://github.com/owner/gates@abc1234", "git+https://github.com/owner/gates@abc1234"),
        ("ssh://git@example.com:2222/tools/gates.git@v1", "git+https://example.com/tools/gates.git@v1"),
    ],
)
def test_ci_gets_no_short_id_for_an_action_and_no_ssh_address(project, source, reference):
    project.must("init", "--source", source)
    assert reference in project.read(".github/workflows/bencium-audit.yml")


class TestGuesses:
    @pytest.fixture
    def shop(self, empty):
        backend = {"api/pyproject.toml": '[project]\ndependencies = ["pytest"]\n', "api/test_a.py": "def test_a(): ..."}
        front = {"web/package.json": '{"scripts": {"test": "node --test"}}', "netlify.toml": ""}
        empty.sneak(backend | front)
        return empty

    def checks(self, project):
        return [check["cmd"] for check in yaml.safe_load(project.read(CONFIG))["verify"]["cmd"]]

    def test_a_dry_run_shows_each_with_its_reason_and_writes_nothing(self, shop):
        shown = shop.must("init", "--dry-run", *SOURCE, cwd="web").out
        assert f"project: {shop.path} (the root" in shown and "netlify.toml is not taken for one" in shown
        assert 'tests: cd web && npm test (the script "test" in web/package.json)' in shown
        assert "tests: cd api && python -m pytest" in shown and "ci: github" in shown
        assert shop.git("status", "--porcelain", "--ignored") == ""

    def test_each_suite_is_a_check_with_its_own_report(self, shop):
        shop.must("init", "--commit", "--test", "cd api && python -m pytest", "--test", "cd api && pytest -q")
        assert "2 tests passed" in shop.must("verify", "--commit").out
        assert len(list((shop.path / ".harness").glob("junit-*.xml"))) == 2 and shop.git("status", "--porcelain") == ""

    def test_a_person_corrects_one_drops_another_and_declines_the_commit(self, shop):
        before = shop.head
        answers = [("api", "make check"), ("web/package.json", "-"), ("deploys", ""), ("Commit this?", "n")]
        flags = [f"--{name}=x" for name in ("name", "problem", "user", "metric", "stack")]
        assert shop.converse(["init", "--commit", "--no-claude-hook", *flags], *answers) == 0
        assert self.checks(shop) == ["make check"] and shop.head == before and CONFIG in shop.staged

    def test_the_deploy_job_comes_once_there_is_something_to_deploy(self, shop):
        workflow = shop.path / ".github/workflows/bencium-deploy.yml"
        shop.must("init", *SOURCE)
        assert not workflow.exists() and "netlify" not in shop.read(CONFIG)
        shop.write({CONFIG: shop.read(CONFIG).replace('deploy:\n  cmd: ""', "deploy:\n  cmd: ./ship")})
        shop.must("init", *SOURCE)
        assert workflow.exists()

    def test_the_lock_file_is_followed_though_its_tool_is_not_here(self, shop, tmp_path):
        shop.sneak({"api/uv.lock": ""})
        (tmp_path / "bin").mkdir()
        (tmp_path / "bin/git").symlink_to(shutil.which("git"))
        told = shop.must("init", *SOURCE, env={"PATH": str(tmp_path / "bin")}).out
        assert "uv is not on PATH" in told and self.checks(shop)[0].startswith("cd api && uv run --frozen")
        assert "(cd api && uv sync --frozen)" in shop.read(".github/workflows/bencium-audit.yml")

    def test_tests_that_no_check_runs_are_named(self, shop):
        shop.sneak({"tools/cli_spec.rb": ""})
        assert "no check runs tools/cli_spec.rb" in shop.must("init").out


THEIR_WORKFLOW = """
on: push
jobs:
  lint:
    steps: [{uses: actions/setup-go@v5}, {run: pip install pytest ruff}]
  test:
    strategy: {matrix: {python: ["3.9", "3.12", pypy3.10]}}
    services: {db: {image: postgres}}
    steps:
      - {uses: actions/checkout@v4, with: {submodules: true}}
      - uses: actions/setup-python@v5
        with: {python-version: "${{ matrix.python }}", cache: pip, token: "${{ secrets.TOKEN }}"}
      - run: sudo apt-get install -y libpq-dev
      - run: pip install lxml && ./publish
      - run: pip install psycopg
      - run: ./seed
      - {uses: dtolnay/rust-toolchain@master, with: {toolchain: "${{ needs.a.outputs.b }}"}}
      - run: python -m pytest
      - uses: actions/setup-node@v4
"""


def test_our_jobs_get_ready_as_the_projects_test_job_does(project):
    project.sneak({".github/workflows/ci.yml": THEIR_WORKFLOW})
    told = project.must("init", *DEPLOYS, *SOURCE).out
    assert "as in the job test in .github/workflows/ci.yml" in told and "also has its `services:`, `./seed`;" in told
    steps = yaml.safe_load(project.read(".github/workflows/bencium-deploy.yml"))["jobs"]["deploy"]["steps"]
    assert [step for step in steps if re.search("/setup-|toolchain", step.get("uses", ""))] == [
        {"uses": "actions/setup-python@v5", "with": {"python-version": "3.12"}}
    ]
    [script] = (step["run"] for step in steps if step.get("name") == "Set up the project")
    assert re.search("(?s)git submodule.*libpq-dev.*-r requirements.txt.*psycopg", script) and "publish" not in script


@pytest.mark.parametrize(
    "ledger", [".beads/issues.jsonl", ".taskmaster/tasks/tasks.json", "specs/001-login/contracts/api.yaml"]
)
def test_a_trackers_records_need_no_plan_but_its_scripts_do(strict, ledger):
    strict.set_phase("plan")
    assert strict.try_commit({ledger: "{}"}).rules == []
    assert strict.try_commit({f"{ledger}.py": "x = 1\n"}).rules == ["plan/phase"]


def test_what_agents_and_set_up_steps_leave_behind_does_not_stop_verify(project):
    project.must("init", "--commit", "--test", "true")
    project.write(dict.fromkeys(["shop.egg-info/PKG-INFO", "gha-creds-1a2b.json", "CLAUDE.local.md"], "x"))
    project.git("worktree", "add", "--quiet", ".claude/worktrees/one")
    project.must("verify", "--commit")
    project.git("worktree", "add", "--quiet", "plugins")
    project.git("init", "--quiet", ".claude/other")
    refused = project.gates("verify").err
    assert "plugins/ (untracked)" in refused and ".claude/other/ (untracked)" in refused


class TestGitLab:
    def adopt(self, project, pipeline):
        project.sneak({".gitlab-ci.yml": pipeline, ".github/copilot-instructions.md": "# Notes\n"})
        return project.must("init", "--commit", *DEPLOYS, *SOURCE).out

    @pytest.mark.parametrize("includes", ["", "include:\r\n# Ours\r\n- local: other.yml\r\n"])
    def test_the_pipeline_keeps_what_it_had_and_includes_our_jobs(self, project, includes):
        self.adopt(project, f"{includes}test:\n  script: [pytest]\n")
        pipeline = yaml.safe_load(project.read(".gitlab-ci.yml"))
        theirs = [{"local": "other.yml"}] if includes else []
        assert pipeline == {
            "include": [{"local": ".gitlab/bencium-gates.yml"}, *theirs],
            "test": {"script": ["pytest"]},
        }
        assert project.gates("doctor").ok and not (project.path / ".github/workflows").exists()
        assert "integrity/check-weakened" in project.try_commit({".gitlab-ci.yml": "test:\n  script: [pytest]\n"}).rules

    @pytest.mark.parametrize("pipeline", ["include: other.yml\n", "spec: {inputs: {}}\n---\nstages: [check]\n"])
    def test_a_pipeline_that_takes_no_block_is_left_to_a_person(self, project, pipeline):
        assert "no gate runs in CI until" in self.adopt(project, pipeline)
        assert project.read(".gitlab-ci.yml") == pipeline
        assert "OFF  audit in CI" in project.gates("doctor").out

    def test_a_stage_that_has_gone_is_found(self, project):
        self.adopt(project, "stages: [check]\nunit: {stage: check, script: [pytest]}\n")
        project.sneak({".gitlab-ci.yml": project.read(".gitlab-ci.yml").replace("check", "prove")})
        assert "OFF  audit in CI" in project.gates("doctor").out
        assert "`stages:` in .gitlab-ci.yml lists check" in project.must("init", *SOURCE).out

    def test_a_project_with_no_pipeline_yet_is_known_by_its_origin(self, project):
        project.git("remote", "add", "origin", "git@gitlab.example.com:acme/shop.git")
        assert "ci: gitlab (origin is there)" in project.must("init", *SOURCE).out
        assert ".gitlab/bencium-gates.yml" in project.read(".gitlab-ci.yml")

    def test_a_merge_request_is_judged_by_its_targets_present_policy(self, gated):
        base = gated.head
        gated.sneak({POLICY: STRICT})
        gated.add_remote()
        gated.git("switch", "--quiet", "--detach", base)
        gated.sneak({"src/app.py": "x = 2\n"})
        told = {"CI_MERGE_REQUEST_TARGET_BRANCH_NAME": "main", "CI_MERGE_REQUEST_DIFF_BASE_SHA": base}
        assert gated.gates("audit", env=told).rules == ["plan/unapproved"]


class TestDoctor:
    @pytest.fixture
    def adopted(self, project):
        project.must("init", "--commit", "--test", "true", *DEPLOYS, *SOURCE)
        return project

    def off(self, project):
        result = project.gates("doctor", "--json")
        found = {item["name"]: item["help"] for item in result.json["protections"] if not item["on"]}
        assert result.code == bool(found)
        return found

    @pytest.mark.parametrize(
        ("damage", "name"),
        [
            ("rm .git/hooks/pre-push", "pre-push hook"),
            ("sed -i.bak 's/^refs=.*/refs=/' .git/hooks/pre-push", "pre-push hook"),
            ("chmod -x .git/hooks/commit-msg", "commit-msg hook"),
            ("sed -i.bak 's/^exec \\(.*\\)/\\1 || true/' .git/hooks/pre-commit", "pre-commit hook"),
            ("git add --force .harness/state", "state file"),
        ],
    )
    def test_its_fix_turns_a_protection_back_on(self, adopted, damage, name):
        adopted.shell(damage)
        off = self.off(adopted)
        assert list(off) == [name] and adopted.shell(off[name]).ok and self.off(adopted) == {}

    def test_a_sandbox_that_takes_over_the_hooks(self, adopted):
        adopted.git("config", "core.hooksPath", "/dev/null")
        assert len(self.off(adopted)) == 4

    def test_a_worktree_whose_relative_hooks_folder_is_empty(self, adopted):
        adopted.git("config", "core.hooksPath", ".hooks")
        adopted.must("install")
        other = adopted.worktree("other")
        assert list(self.off(adopted)) == [f"hooks in {other.path}"] and len(self.off(other)) == 4

    def test_a_deploy_that_goes_round_the_gate_and_a_config_with_no_check(self, adopted):
        adopted.write({".github/workflows/own.yml": "on: push\njobs:\n  deploy:\n    steps: [{run: ./ship}]\n"})
        adopted.write({CONFIG: "verify:\n  cmd: []\ndeploy:\n  cmd: ./ship\n", "ACCEPTANCE.md": "- [ ] It works\n"})
        assert list(self.off(adopted)) == ["checks", "job deploy in .github/workflows/own.yml"]

    def test_a_disabled_rule_and_an_audit_that_never_starts(self, adopted):
        adopted.sneak({POLICY: "disable: [plan/phase]\n", ".github/workflows/bencium-deploy.yml": None})
        adopted.sneak({".github/workflows/bencium-reviews.yml": None})
        path = ".github/workflows/bencium-audit.yml"
        adopted.sneak({path: adopted.read(path).replace("  pull_request:\n  merge_group:", "  workflow_dispatch:")})
        assert list(self.off(adopted)) == ["plan/phase", "audit in CI", "deploy gate in CI"]

    @pytest.mark.parametrize(
        ("old", "new"), [("    runs-on:", "    continue-on-error: true\n    runs-on:"), ("steps:", "unused:")]
    )
    def test_a_workflow_that_init_would_leave_alone_is_named(self, adopted, old, new):
        path = ".github/workflows/bencium-deploy.yml"
        adopted.sneak({path: adopted.read(path).replace(old, new)})
        assert self.off(adopted)["deploy gate in CI"].startswith(f"edit {path}")

    def test_the_probe_is_no_way_round_a_hook(self, adopted):
        assert not adopted.try_commit({"a.md": "x"}, env={"BENCIUM_GATES_PROBE": "1"}).ok


def test_a_hook_that_stages_its_ledger_leaves_the_tree_clean(project):
    hook = ".git/hooks/pre-commit.before-bencium"
    project.sneak({".beads/issues.jsonl": "{}\n"})
    project.write({hook: "#!/bin/sh\necho {} >> .beads/issues.jsonl; git add .beads\n"})
    (project.path / hook).chmod(0o755)
    project.must("init", "--commit")
    assert project.git("status", "--porcelain") == ""
