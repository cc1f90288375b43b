"""The hooks under other people's runners."""

import json
import re
import sys

import pytest
import yaml
from support import Project, code_blocks, need, requirements

pytestmark = pytest.mark.tools
EDIT = {"src/app.py": "x = 2\n"}
THEIRS = "repos:\n-   repo: local\n    hooks:\n    -   {id: own, name: own, language: system, require_serial: true, entry: sh -c 'echo >> .git/own'}\n"


def hooks_off(project):
    found = project.gates("doctor", "--json").json["protections"]
    return [item["name"] for item in found if not item["on"] and "hook" in item["name"]]


def assert_every_gate_holds(project):
    assert hooks_off(project) == []
    project.add_remote()
    project.set_phase("plan")
    assert project.try_commit({"src/app.py": None}).rules == ["plan/phase"]
    assert project.try_commit({}, "Again", "--no-verify").rules == ["plan/phase"]
    project.discard()
    project.approve("cache", ["requirements.txt"])
    refused = project.try_commit(requirements("flask==3.0", "redis"))
    assert refused.rules == ["decision/missing"]
    assert project.shell(refused.advice("decide")).ok
    project.commit()
    project.git("push")
    project.env = {"SKIP": "bencium-pre-commit,bencium-backstop"}  # on newer git, prek's hooks ignore core.hooksPath
    project.sneak(EDIT)
    project.env = {}
    assert project.try_git("push").rules == ["plan/unapproved"]


@pytest.fixture
def through_pre_commit(project, published):
    project.must("uninstall")
    project.commit({".pre-commit-config.yaml": THEIRS + "\nexclude: '.*MSG'\n"})
    result = project.must("init", "--source", f"{published.path}@{published.head}")
    assert "hooks: pre-commit" in result.out
    project.commit()
    return project


def test_pre_commit(through_pre_commit):
    project = through_pre_commit
    assert project.read(".git/own") == "\n", "their hook runs at its own stage alone, and not for doctor"
    assert hooks_off(project) == [] and project.read(".git/own") == "\n"
    assert_every_gate_holds(project)
    assert project.run("pre-commit", "run", "--all-files").ok
    assert project.run("pre-commit", "run", "--from-ref", "HEAD~", "--to-ref", "HEAD").rules == ["plan/unapproved"]


def test_help_under_pre_commit_names_a_program_that_the_user_has(through_pre_commit, tmp_path):
    through_pre_commit.set_phase("plan")
    outside = {"PATH": "/usr/bin:/bin"}
    command = through_pre_commit.try_commit(EDIT, env=outside).advice("next")
    assert command.startswith("/") and through_pre_commit.shell(command, env=outside).ok


@pytest.mark.parametrize("runner", ["pre-commit", "prek"])
def test_a_stage_that_is_listed_but_not_installed_refuses_with_the_fix(through_pre_commit, runner):
    project = through_pre_commit.clone("colleague")
    assert project.run(runner, "install", "--hook-type=pre-commit").ok
    refused = project.try_commit({"a.md": "x"})
    assert not refused.ok and "git does not run them" in refused.text
    assert project.shell(re.search(rf"help: ({runner} install.*)", refused.text)[1]).ok
    assert project.try_commit().ok


def test_prek(through_pre_commit):
    for stage in ("pre-commit", "commit-msg", "prepare-commit-msg", "pre-push"):
        (through_pre_commit.path / ".git/hooks" / stage).unlink()
    assert through_pre_commit.run("prek", "install").ok
    assert_every_gate_holds(through_pre_commit)


@pytest.mark.parametrize("settings", ["", "default_install_hook_types: [pre-commit]\n"])
def test_their_hooks_run_at_the_stages_that_they_did(project, published, settings):
    project.must("uninstall")
    project.commit({".pre-commit-config.yaml": settings + THEIRS})
    project.must("init", "--commit", "--source", f"{published.path}@{published.head}")
    assert project.read(".git/own") == "\n"
    assert project.run("pre-commit", "run", "--hook-stage=manual", "--all-files").ok
    assert project.read(".git/own") == "\n\n"


def test_a_stage_that_their_ci_asks_for_stays_theirs(project, published):
    project.commit({".pre-commit-config.yaml": THEIRS, "lint.sh": "pre-commit run --hook-stage push -a\n"})
    project.must("init", "--source", f"{published.path}@{published.head}")
    stages = yaml.safe_load(project.read(".pre-commit-config.yaml"))["default_stages"]
    assert stages == ["pre-commit", "pre-push", "manual"]


@pytest.mark.parametrize(
    ("files", "revision"),
    [
        ({".pre-commit-config.yaml": f"default_language_version:\n  python: python3.10\n{THEIRS}"}, "HEAD"),
        ({".python-version": "3.9.18\n"}, "HEAD"),
        ({}, "no-such-tag"),
    ],
)
def test_an_entry_that_would_fail_every_commit_is_not_added(project, published, files, revision):
    project.commit({".pre-commit-config.yaml": THEIRS} | files)
    assert "hooks: native" in project.must("init", "--commit", "--source", f"{published.path}@{revision}").out
    assert "bencium" not in project.read(".pre-commit-config.yaml")
    assert project.try_commit(EDIT).rules == ["plan/unapproved"]


def test_the_projects_default_python_is_not_ours(through_pre_commit):
    settings = through_pre_commit.read(".pre-commit-config.yaml")
    through_pre_commit.sneak(
        {".pre-commit-config.yaml": f"default_language_version: {{python: python3.0}}\n{settings}"}
    )
    assert through_pre_commit.try_commit(EDIT).rules == ["plan/unapproved"]


@pytest.mark.parametrize("is_installed", [True, False])
def test_lefthook_set_up_by_init(project, is_installed):
    need("lefthook")
    project.must("uninstall")
    project.sneak({"lefthook.yml": "pre-commit:\n  commands:\n    own:\n      run: echo ran > .git/own\n"})
    project.must("init", "--commit", env={} if is_installed else {"PATH": "/usr/bin:/bin"})
    assert project.run("lefthook", "install").ok
    project.commit({"a.md": "x"})
    assert project.read(".git/own") == "ran\n" and project.git("status", "--porcelain") == ""
    assert_every_gate_holds(project)
    assert "integrity/check-weakened" in project.gates("audit", project.sneak({"lefthook.yml": "{}\n"})).rules


def test_lefthook_set_up_as_the_docs_say(strict):
    need("lefthook")
    strict.must("uninstall")
    [settings], [commands] = code_blocks("docs/hooks.md", "yaml"), code_blocks("docs/hooks.md", "sh")
    assert yaml.safe_load(settings)["assert_lefthook_installed"]
    strict.write({"lefthook.yml": settings})
    assert strict.shell(commands).ok
    strict.git("add", "--all")
    strict.git("-c", "core.hooksPath=/dev/null", "commit", "--amend", "--no-edit")
    assert_every_gate_holds(strict)
    assert strict.git("status", "--porcelain") == ""


def test_husky(strict, tmp_path):
    need("npm")
    tools = Project(tmp_path)
    assert tools.run("npm", "install", "--silent", "--no-audit", "--prefix", "tools", "husky@9").ok
    husky = str(tmp_path / "tools/node_modules/.bin/husky")
    theirs = {".husky/pre-commit": "echo mine >> .git/own\n", ".husky/pre-push": "cut -d' ' -f3 >> .git/own\n"}
    strict.write(theirs)
    assert strict.run(husky).ok and len(hooks_off(strict)) == 4
    strict.must("install")
    assert strict.run(husky).ok and sys.prefix not in strict.read(".husky/pre-commit")
    strict.write({".git/own": ""})
    assert_every_gate_holds(strict)
    assert {"mine", "refs/heads/main"} == set(strict.read(".git/own").split())
    strict.must("uninstall")
    assert {path: strict.read(path) for path in theirs} == theirs and not (strict.path / ".husky/commit-msg").exists()


def test_the_kit_passes_the_projects_linters(project):
    need("markdownlint", "prettier")
    package = {"name": "shop", "description": "Sells things. " * 12, "scripts": {"test": "node --test"}}
    project.sneak({"package.json": json.dumps(package, indent=2) + "\n", ".prettierrc": "{}\n", "README.md": None})
    project.must("init", "--commit", "--source", "https://example.com/gates.git@v1", "--problem", "Long queues. " * 12)
    assert (result := project.run("markdownlint", "--dot", ".")).ok, result
    assert (result := project.run("prettier", "--check", ".")).ok, result
