"""`install --agents`, `uninstall`, `init`, and what `doctor` says."""

import json
import os
import shutil

import pytest
from guard_support import TOOLS
from support import CONFIG, ROOT

from bencium_gates.hosts.agents import AGENTS

CLAUDE = ".claude/settings.json"
THEIRS = {
    "model": "é",
    "hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "./mine"}]}]},
}
SOURCE = ("--source", "https://example.com/tools/gates.git@abc123")


def off(project, **options):
    found = project.gates("doctor", "--json", **options).json["protections"]
    return {one["name"]: f"{one['problem']}\n{one['help']}" for one in found if not one["on"]}


@pytest.fixture
def adopted(project, tmp_path):
    project.env["CODEX_HOME"] = str(tmp_path / "codex")
    project.must("init", "--commit", "--test", "true", "--agents", "all", *SOURCE)
    return project


@pytest.mark.parametrize(("indent", "ending"), [(4, "\n"), ("\t", "\r\n")])
def test_in_and_out_leaves_the_users_settings_as_they_were(project, indent, ending):
    before = (json.dumps(THEIRS, indent=indent, ensure_ascii=False) + "\n").replace("\n", ending)
    project.sneak({CLAUDE: before})
    written = project.must("install", "--agents", "Claude, codex", "--agents", "all", "--json").json["written"]
    assert len(written) == len(TOOLS) and not [path for path in written if str(ROOT) in project.read(path)]
    assert json.loads(project.read(CLAUDE))["hooks"]["PreToolUse"][0] == THEIRS["hooks"]["PreToolUse"][0]
    assert project.must("install", "--agents", "all", "--json").json["written"] == []
    assert project.must("uninstall", "--agents", "codex", "--json").json == {
        "result": "passed",
        "hooks": [],
        "agents": ["codex"],
    }
    project.must("uninstall")
    assert project.git("diff", "HEAD", "--stat") == "" and project.read(CLAUDE) == before


@pytest.mark.parametrize("text", ["{ // mine\n}", "[]", '{"hooks": {"Stop": 1}}'])
def test_a_file_that_it_cannot_rewrite_is_named_and_left(project, text):
    project.write({CLAUDE: text})
    result = project.gates("install", "--agents", "claude,codex")
    assert result.code == 1 and f"{CLAUDE}: " in result.out and project.read(CLAUDE) == text
    assert project.staged == [".codex/hooks.json"] and project.gates("install", "--agents", "clod").code == 2


def test_the_hook_that_only_gave_the_context_makes_way(project):
    old = {"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "bencium-gates context"}]}]}}
    project.write({CLAUDE: "\ufeff" + json.dumps(old)})
    project.must("init", "--claude-hook")
    [entry] = json.loads(project.read(CLAUDE))["hooks"]["SessionStart"]
    assert entry["hooks"][0]["command"] == AGENTS["claude"].command


def test_init_wires_the_agents_that_a_project_shows_signs_of(project):
    project.sneak({"GEMINI.md": "Be brief.\n", ".cursor/rules/a.mdc": "Be brief.\n"})
    written = project.must("init", "--commit", "--json").json["written"]
    assert [name for name, agent in AGENTS.items() if agent.file in written] == ["gemini", "cursor"]
    assert "Claude Code" not in project.gates("doctor").out, "the CLAUDE.md that we wrote is no sign"


def test_where_plans_are_required_the_advice_gets_the_wiring_committed(strict):
    advice = strict.must("install", "--agents", "all").advice("approve")
    assert strict.shell(advice.replace(" && ", " --by Lead && ", 1)).ok
    assert strict.git("status", "--porcelain") == "" and strict.gates("audit").rules == []


@pytest.mark.parametrize("program", [None, "#!/bin/sh\necho 'there is no such hook' >&2; exit 2\n"])
def test_a_colleague_with_no_program_or_an_older_one_is_not_blocked(project, tmp_path, program):
    if program:
        project.write({"../bencium-gates": program})
        (tmp_path / "bencium-gates").chmod(0o755)
    for agent in AGENTS.values():
        result = project.run(shutil.which("sh"), "-c", agent.command, stdin="{}", env={"PATH": str(tmp_path)})
        assert result.ok and result.text == ""


class TestDoctor:
    def test_it_says_what_would_keep_each_guard_from_running(self, adopted):
        out = adopted.must("doctor").out
        assert out.count("on   guard in ") == len(AGENTS) and "Claude Code has the guard, but it loads no hook" in out
        adopted.must("uninstall", "--agents", "gemini")
        assert "only CI judges its commits" in adopted.must("doctor").out

    def test_a_guard_that_is_half_wired_or_switched_off(self, adopted):
        adopted.write({".claude/settings.local.json": '{"disableAllHooks": true}'})
        adopted.write({".cursor/hooks.json": adopted.read(".cursor/hooks.json").replace("preToolUse", "unused")})
        adopted.write({".gemini/settings.json": "// It allows comments.\n" + adopted.read(".gemini/settings.json")})
        found = off(adopted)
        assert (
            list(found) == ["guard in Claude Code", "guard in Cursor"]
            and "disableAllHooks" in found["guard in Claude Code"]
        )
        adopted.must("install", "--agents", "cursor")
        assert list(off(adopted)) == ["guard in Claude Code"]

    def test_a_program_that_agents_would_not_find(self, adopted):
        path = os.pathsep.join(
            folder for folder in os.get_exec_path() if not shutil.which("bencium-gates", path=folder)
        )
        assert "on PATH" in off(adopted, env={"PATH": path})["guard in opencode"]

    def test_hooks_that_codex_has_not_been_told_to_trust(self, adopted):
        adopted.write({"../codex/config.toml": 'model = "any"\n'})
        assert "does not trust" in off(adopted)["guard in Codex"]
        trust = f'[hooks.state."{adopted.path}/.codex/hooks.json:pre_tool_use:0:0"]\ntrusted_hash = "sha256:0"\n'
        adopted.write({"../codex/config.toml": trust})
        assert off(adopted) == {}

    def test_it_names_what_overrides_the_hooks_folder(self, adopted):
        shell = {"GIT_CONFIG_COUNT": "1", "GIT_CONFIG_KEY_0": "core.hooksPath", "GIT_CONFIG_VALUE_0": ""}
        assert "by this shell's GIT_CONFIG_*" in off(adopted, env=shell)["pre-commit hook"]
        assert "by Gemini CLI" in off(adopted, env=shell | {"GEMINI_CLI": "1"})["pre-push hook"]
        adopted.git("config", "core.hooksPath", "/dev/null")
        cause, fix = off(adopted)["pre-commit hook"].splitlines()
        assert "'/dev/null' by .git/config" in cause and adopted.shell(fix).ok and off(adopted) == {}

    def test_a_project_with_nothing_to_deploy_needs_no_deploy_gate(self, adopted):
        (adopted.path / ".github/workflows/bencium-deploy.yml").unlink(missing_ok=True)
        assert off(adopted) == {}
        adopted.write({CONFIG: "verify: {cmd: 'true'}\ndeploy: {cmd: make deploy}\n"})
        assert list(off(adopted)) == ["deploy gate in CI"]

    def test_only_a_job_that_may_ship_to_production_needs_the_gate(self, adopted):
        adopted.write({CONFIG: "verify: {cmd: 'true'}\ndeploy: {cmd: make deploy}\n"})
        workflows = {
            "on: pull_request": {"deploy": "{steps: [{run: ./preview}]}", "live": "{steps: [{run: make deploy}]}"},
            "on: workflow_call": {"deploy": "{steps: [{run: ./ship}]}"},
            "on: [push, pull_request]": {
                "deploy-docs": "{steps: [{run: make deploy-docs}]}",
                "deploy-chart": "{steps: [{run: kind create cluster && make deploy}]}",
                "deploy-it": "{if: github.event_name == 'pull_request'}",
                "deploy-there": "{environment: {name: staging}}",
                "say": "{steps: [{run: echo make deploy}]}",
                "testAndDeployProd": "{steps: [{run: ./ship}]}",
                "deploy": "{steps: [{run: ./ship}]}",
            },
        }
        for number, (on, jobs) in enumerate(workflows.items()):
            listed = "".join(f"  {name}: {job}\n" for name, job in jobs.items())
            adopted.write({f".github/workflows/{number}.yml": f"{on}\njobs:\n{listed}"})
        assert [name.split()[1] for name in off(adopted) if name.startswith("job")] == [
            "live",
            "testAndDeployProd",
            "deploy",
        ]
