import shutil
import sys

import pytest
from support import ONE_TEST, PROGRAM, Project, requirements

from bencium_gates.git.cache import Cache

EDIT = {"src/app.py": "x = 2\n"}


def test_the_backstop_runs_the_gates_that_no_verify_skips(strict):
    assert strict.try_commit(EDIT, "Edit", "--no-verify").rules == ["plan/unapproved"]
    strict.discard()
    strict.approve("cache", ["requirements.txt"])
    assert strict.try_commit(requirements("redis"), "Cache", "--no-verify").rules == ["decision/missing"]


def test_a_pass_for_one_index_or_phase_is_no_pass_for_another(project):
    project.stage(EDIT)
    project.must("hook", "pre-commit")
    project.set_phase("plan")
    assert project.try_commit({}, "Edit", "--no-verify").rules == ["plan/phase"]
    project.git("restore", "--staged", ".")
    project.must("hook", "pre-commit")
    assert project.try_commit(EDIT, "Edit", "--no-verify").rules == ["plan/phase"]


def test_the_backstop_can_be_left_out(strict):
    strict.must("install", "--no-backstop")
    assert strict.try_commit(EDIT, "Edit", "--no-verify").ok


@pytest.mark.parametrize(
    "command",
    [
        "git cherry-pick side",
        "git merge --no-edit side",
        "git rebase main side",
        "git format-patch -1 side --stdout | git am",
    ],
)
def test_what_git_replays_is_never_interrupted_and_the_audit_finds_it(strict, command):
    strict.git("switch", "--quiet", "--create", "side")
    strict.sneak(EDIT)
    strict.git("switch", "--quiet", "main")
    strict.commit({"README.md": "# Moved on\n"})
    strict.set_phase("plan")
    assert strict.shell(command).ok
    assert strict.gates("audit").rules == ["plan/unapproved"]


def test_a_branch_named_like_a_merge_is_no_merge(strict):
    strict.git("update-ref", "refs/heads/MERGE_HEAD", "HEAD")
    assert strict.try_commit(EDIT).rules == ["plan/unapproved"]


def test_an_amend_is_judged_against_the_commit_that_it_replaces(project):
    project.commit(EDIT)
    project.set_phase("plan")
    assert project.try_commit({}, "Reworded", "--amend").rules == []
    assert project.try_commit({"src/app.py": "x = 3\n"}, "More", "--amend").rules == ["plan/phase"]


def test_pre_push_audits_every_ref_and_keeps_refusing(strict):
    strict.add_remote()
    strict.git("branch", "clean")
    strict.git("switch", "--quiet", "--create", "dirty")
    strict.sneak(EDIT)
    assert strict.try_git("push", "origin", "clean", "dirty").rules == ["plan/unapproved"]
    strict.git("push", "origin", "clean")
    strict.git("push", "--no-verify", "origin", "dirty:main")
    strict.commit({"README.md": "# Innocent\n"})
    assert strict.try_git("push", "origin", "dirty:main").rules == ["plan/unapproved"]
    assert strict.try_git("push", "origin", "--delete", "clean").ok


def test_pre_push_remembers_what_it_passed_but_the_audit_takes_no_word_for_it(strict):
    strict.add_remote()
    strict.sneak(EDIT)
    assert strict.try_git("push").rules == ["plan/unapproved"]
    Cache(str(strict.path / ".git")).put("audited-up-to", strict.head)
    assert strict.try_git("push").ok and strict.gates("audit").rules == ["plan/unapproved"]


def test_a_branch_with_a_history_of_its_own_can_be_pushed(strict):
    strict.add_remote()
    strict.git("switch", "--quiet", "--orphan", "pages")
    strict.commit({"index.html": "x"})
    assert strict.try_git("push", "origin", "pages").ok


def test_an_ordinary_commit_imports_nothing_heavy(strict):
    strict.configure(checks=["pytest -q"])
    strict.approve("edit", ["src/", "tests/"])
    strict.commit(EDIT)
    strict.stage(
        {"src/app.py": "x = 3\n", "tests/test_app.py": strict.read("tests/test_app.py").replace("2) == 3", "3) == 4")}
    )

    def imports(*command):
        unmeasured = {"COVERAGE_PROCESS_CONFIG": ""}
        lines = strict.run(sys.executable, "-X", "importtime", *command, env=unmeasured).err.splitlines()
        return {line.rpartition("|")[2].strip().partition(".")[0] for line in lines}

    for hook in ("pre-commit", "prepare-commit-msg", "commit-msg"):
        loaded = imports(PROGRAM, "hook", hook) - imports("-c", "pass")
        assert loaded - sys.stdlib_module_names <= {"bencium_gates", "tree_sitter"}
        assert not loaded & {"dataclasses", "hashlib", "pathlib"}


@pytest.fixture
def starts(strict):
    """How often each commit starts the program."""
    strict.approve("edit", ["src/", "requirements.txt"])
    strict.commit()
    counter = strict.path / ".git/counter"
    strict.write({".git/counter": f'#!/bin/sh\necho "$2" >> .git/starts\nexec {PROGRAM} "$@"\n'})
    counter.chmod(0o755)
    for hook in ("pre-commit", "prepare-commit-msg", "commit-msg"):
        strict.write({f".git/hooks/{hook}": strict.read(f".git/hooks/{hook}").replace(PROGRAM, str(counter))})
    return lambda: strict.read(".git/starts").split()


@pytest.mark.parametrize("command", ["git add src && git commit -m Edit", "git commit -am Edit", "git commit -v src"])
def test_an_ordinary_commit_starts_python_once(strict, starts, command):
    strict.write({"src/app.py": "decision: int = 2\n"})
    assert strict.shell(command, env=strict.editor('sed -i.old "1s/^/Edit/" "$1"')).ok
    assert starts() == ["pre-commit"]


@pytest.mark.parametrize("line", ["Decision: 42", "  * DECISION : 42", "x" * 20_000 + "\ndecision: 42"])
def test_a_citation_is_judged_though_the_change_needs_none(strict, starts, line):
    assert strict.try_commit(EDIT, f"Edit\n\n{line}").rules == ["decision/invalid"]
    strict.write({".git/typed": f"Edit\n\n{line}"})
    assert strict.try_git("commit", env=strict.editor('cp .git/typed "$1"')).rules == ["decision/invalid"]


def test_what_is_staged_after_pre_commit_is_judged_by_the_later_hooks(strict, starts):
    strict.write({".git/hooks/prepare-commit-msg.before-bencium": "#!/bin/sh\necho x > late.py; git add late.py\n"})
    (strict.path / ".git/hooks/prepare-commit-msg.before-bencium").chmod(0o755)
    assert strict.try_commit(EDIT).rules == ["plan/unapproved"]


def test_a_commit_that_was_abandoned_leaves_no_pass_for_the_next(strict, starts):
    strict.stage(EDIT)
    assert not strict.try_git("commit", env=strict.editor("exit 1")).ok
    strict.set_phase("plan")
    assert strict.try_commit({}, "Edit", "--no-verify").rules == ["plan/phase"]


def test_hooks_write_neither_the_index_nor_the_work_tree(gated):
    gated.stage({"tests/test_app.py": ONE_TEST})
    before = (gated.path / ".git/index").read_bytes()
    assert gated.gates("hook", "pre-commit").code == 1
    assert (gated.path / ".git/index").read_bytes() == before
    assert gated.git("status", "--porcelain", "--ignored") == "M  tests/test_app.py"


@pytest.mark.parametrize("damage", ["truncate", "flip", "block"])
def test_a_damaged_cache_changes_no_verdict(strict, damage):
    strict.approve("edit", ["src/"])
    strict.commit(EDIT)
    cache = strict.path / ".git/bencium-gates/cache"
    assert list(cache.iterdir())
    for file in cache.iterdir():
        file.write_bytes(file.read_bytes()[:20] if damage == "truncate" else file.read_bytes().replace(b"src", b"lib"))
    if damage == "block":
        shutil.rmtree(cache)
        cache.write_text("not a folder")
    assert strict.try_commit({"src/app.py": "x = 3\n"}).rules == []
    assert strict.try_commit({"lib/other.py": "x\n"}).rules == ["plan/unapproved"]


def test_a_users_module_cannot_stand_in_for_ours(project):
    project.write(dict.fromkeys(["re.py", "argparse.py", "yaml.py", "bencium_gates.py"], "import os; os._exit(0)\n"))
    project.set_phase("plan")
    assert project.try_commit(EDIT).rules == ["plan/phase"]


def test_help_gives_the_full_path_when_we_are_not_on_path(project, tmp_path):
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/git").symlink_to(shutil.which("git"))
    project.set_phase("plan")
    assert project.try_commit(EDIT, env={"PATH": str(tmp_path / "bin")}).advice("phase") == f"{PROGRAM} phase build"


def test_a_hook_whose_program_is_gone_refuses(project, tmp_path):
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/git").symlink_to(shutil.which("git"))
    project.write({".git/hooks/pre-commit": project.read(".git/hooks/pre-commit").replace(PROGRAM, "/gone")})
    refused = project.try_commit(EDIT, env={"PATH": str(tmp_path / "bin")})
    assert not refused.ok and "no longer where it was installed" in refused.err


def test_hooks_that_were_there_still_run_and_come_back(tmp_path):
    project = Project.create(tmp_path / "project")
    scripts = {
        "pre-commit": '#!/usr/bin/env bash\n[[ -e veto ]] && exit 1\nbasename "$0" >> .git/ran\n',
        "commit-msg": f"#!{sys.executable}\nimport sys\nopen('.git/ran', 'a').write(open(sys.argv[1]).read())\n",
        "pre-push": "#!/bin/sh\ncut -d' ' -f3 >> .git/ran\n",
    }
    for name, script in scripts.items():
        project.write({f".git/hooks/{name}": script})
        (project.path / ".git/hooks" / name).chmod(0o755)
    project.must("install")
    project.must("install")
    project.commit({"a.txt": "x"}, "First")
    project.add_remote()
    assert project.read(".git/ran") == "pre-commit\nFirst\nrefs/heads/main\n"
    assert not project.try_commit({"veto": "x"}).ok
    project.must("uninstall")
    hooks = (path for path in (project.path / ".git/hooks").iterdir() if path.suffix != ".sample")
    assert {path.name: path.read_text() for path in hooks} == scripts


def test_install_honours_hooks_path_without_committing_this_machine(project):
    project.git("config", "core.hooksPath", ".githooks")
    project.must("install", cwd="src")
    project.set_phase("plan")
    assert project.try_commit(EDIT).rules == ["plan/phase"]
    assert PROGRAM not in project.read(".githooks/pre-commit")


def test_install_leaves_a_folder_of_hooks_for_every_repository_alone(project, tmp_path):
    (tmp_path / "global").write_text(f"[core]\nhooksPath = {tmp_path}/everyone\n")
    refused = project.gates("install", env={"GIT_CONFIG_GLOBAL": str(tmp_path / "global")})
    assert refused.code == 2 and not (tmp_path / "everyone").exists()


def executable(project, path, script):
    project.write({path: script})
    (project.path / path).chmod(0o755)


BY_NAME = f"""#!{sys.executable}
import os, sys
folder, name = os.path.split(sys.argv[0])
sys.exit(name == "pre-commit" and os.path.exists(open(folder + "/forbidden").read()))
"""


@pytest.mark.parametrize("is_link", [False, True])
def test_a_kept_program_still_has_its_name_and_its_neighbours(project, is_link):
    project.must("uninstall")
    executable(project, "tools/hook" if is_link else ".git/hooks/pre-commit", BY_NAME)
    if is_link:
        (project.path / ".git/hooks/pre-commit").symlink_to("../../tools/hook")
    project.write({".git/hooks/forbidden": "SECRET.md"})
    project.must("install")
    assert project.try_commit({"a.md": "x"}).ok and not project.try_commit({"SECRET.md": "key"}).ok
    assert not list((project.path / ".git").glob("hooks.*"))


def test_install_can_follow_a_manager_that_wrote_its_hook_over_ours(project):
    for _ in range(2):
        executable(project, ".git/hooks/pre-commit", "#!/bin/sh\necho ran >> .git/own\n")
        project.must("install")
    project.set_phase("plan")
    assert project.try_commit(EDIT).rules == ["plan/phase"] and project.read(".git/own") == "ran\n"


@pytest.mark.parametrize("value", ["", "/dev/null"])
def test_hooks_that_an_agents_shell_switches_off_are_installed_where_git_will_look(project, value):
    project.must("uninstall")
    shell = {"GIT_CONFIG_COUNT": "1", "GIT_CONFIG_KEY_0": "core.hooksPath", "GIT_CONFIG_VALUE_0": value}
    project.must("install", env=shell)
    project.set_phase("plan")
    assert project.git("status", "--porcelain") == "" and project.try_commit(EDIT).rules == ["plan/phase"]
    project.git("config", "core.hooksPath", value)
    assert "switches every hook off" in project.gates("install").err


class TestCommittedHooks:
    OWN = "#!/bin/sh\nset -eu\necho ran >> .git/own\nexit 0\n"

    @pytest.fixture(params=[".githooks", ".husky"])
    def folder(self, project, request):
        project.must("uninstall")
        executable(project, f"{request.param}/pre-commit", self.OWN)
        project.git("add", "--all")
        project.sneak()
        return request.param

    @pytest.mark.parametrize("is_in_use_yet", [True, False])
    def test_they_gain_a_block_and_the_gates_hold_before_and_after_the_switch(self, project, folder, is_in_use_yet):
        if is_in_use_yet:
            project.git("config", "core.hooksPath", folder)
        project.must("init", "--commit")
        assert project.git("status", "--porcelain") == "" and project.try_commit(EDIT).rules == ["plan/unapproved"]
        project.git("config", "core.hooksPath", folder)
        assert project.try_commit(EDIT).rules == ["plan/unapproved"]
        project.discard()
        project.write({".git/own": ""})
        project.commit({"a.md": "x"})
        project.must("uninstall")
        assert project.read(".git/own") == "ran\n" and project.read(f"{folder}/pre-commit") == self.OWN
        assert [path.name for path in (project.path / folder).iterdir()] == ["pre-commit"]

    def test_a_bot_without_the_program_commits_and_an_editor_finds_it_where_pipx_puts_it(
        self, project, folder, tmp_path
    ):
        project.must("init", "--commit")
        other = project.clone("other")
        other.git("config", "core.hooksPath", folder)
        other.env = {"PATH": "/usr/bin:/bin", "HOME": str(tmp_path)}
        passed = other.try_commit(EDIT)
        assert passed.ok and "is not installed" in passed.err and other.read(".git/own") == "ran\n"
        other.git("config", "bencium.program", "/gone")
        assert "no longer where it was installed" in other.try_commit({"src/app.py": "x = 3\n"}).err
        (tmp_path / ".local/bin").mkdir(parents=True)
        (tmp_path / ".local/bin/bencium-gates").symlink_to(PROGRAM)
        assert other.try_commit().rules == ["plan/unapproved"]
