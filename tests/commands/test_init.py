import json
import re

import pytest
import yaml
from support import CONFIG, POLICY, Project, record

SOURCE = ("--source", "https://github.com/owner/bencium-gates@v1.0.0")
KIT = ["README.md", "PRD.md", "ARCHITECTURE.md", "tasks.md", "ACCEPTANCE.md", "AGENTS.md", "CLAUDE.md", POLICY, CONFIG]


def snapshot(project):
    return {path: project.read(path) for path in project.git("ls-files").splitlines()}


def test_the_interview_on_a_terminal(tmp_path):
    project = Project(tmp_path)
    answers = [("name", "Café"), ("problem", "Queues"), ("primary user", "Baristas"), ("success", "Two minutes")]
    answers += [("stack", "Python"), ("tests", "pytest -k 'a: b' # `c`"), ("deploys", ""), ("Claude Code", "y")]
    assert project.converse(["init", "--commit"], *answers) == 0
    files = snapshot(project)
    assert files.keys() >= set(KIT) and all(answer in files["PRD.md"] for _, answer in answers[:4])
    assert yaml.safe_load(files[CONFIG])["verify"]["cmd"][0]["cmd"] == "pytest -k 'a: b' # `c`"
    hook = json.loads(files[".claude/settings.json"])["hooks"]["SessionStart"][0]["hooks"][0]
    assert hook["type"] == "command" and "Café: Queues" in project.shell(hook["command"]).out
    assert not [path for path, text in files.items() if re.search(r"\{\{|<<|TODO|None", text)]
    assert len(files["AGENTS.md"].splitlines()) < 40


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
    project.must("init", "--yes", "--commit", "--claude-hook", *SOURCE)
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
    project.must("init", "--commit", "--test", "true")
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
    project.must("init", "--source", "https://token@example.com/tools/gates.git@abc123")
    workflow = project.read(".github/workflows/bencium-audit.yml")
    assert "git+https://example.com/tools/gates.git@abc123" in workflow and "token" not in workflow
    assert project.try_commit().rules == []


@pytest.mark.parametrize("source", ["https://example.com/a", "git@example.com:a/b", "https://example.com/a@${{x}}"])
def test_a_source_needs_a_plain_revision(project, source):
    assert project.gates("init", "--source", source).code == 2 and project.git("status", "--porcelain") == ""


def test_a_gitlab_project_gets_the_gitlab_template(project):
    project.sneak({".gitlab-ci.yml": "test:\n  script: [pytest]\n"})
    project.must("init", "--commit", *SOURCE)
    jobs = yaml.safe_load(project.read(".gitlab/bencium-gates.yml"))
    assert jobs["bencium-deploy"]["needs"] == ["bencium-audit"] and jobs[".bencium"]["variables"]["GIT_DEPTH"] == 0
    assert "OFF  audit in CI" in project.gates("doctor").out
    project.write({".gitlab-ci.yml": "include: [.gitlab/bencium-gates.yml]\n"})
    assert project.gates("doctor").ok


class TestDoctor:
    @pytest.fixture
    def adopted(self, project):
        project.must("init", "--commit", "--test", "true", *SOURCE)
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
        adopted.write({CONFIG: "verify:\n  cmd: []\n", "ACCEPTANCE.md": "- [ ] It works\n"})
        assert list(self.off(adopted)) == ["checks", "job deploy in .github/workflows/own.yml"]

    def test_a_disabled_rule_and_an_audit_that_never_starts(self, adopted):
        adopted.sneak({POLICY: "disable: [plan/phase]\n", ".github/workflows/bencium-deploy.yml": None})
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
