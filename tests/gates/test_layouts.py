"""The gates hold however git stores and checks out a repository."""

import os
import subprocess

import pytest
from support import ONE_TEST, POLICY, STRICT, TESTS, Project, requirements


def seeded(path, *options):
    project = Project.create(path, *options)
    files = {"src/app.py": "x = 1\n", "tests/test_app.py": TESTS, "lib/far.py": "x\n", ".gitignore": ".harness/state\n"}
    project.sneak(files | {POLICY: STRICT} | requirements("flask"))
    project.configure()
    return project


def configured(*settings):
    def make(tmp_path):
        project = seeded(tmp_path / "origin").clone("project", *(f"--config={setting}" for setting in settings))
        project.git("status")
        return project

    return make


def reftable(tmp_path):
    if "ref-format" not in subprocess.run(["git", "init", "-h"], capture_output=True, text=True).stdout:
        pytest.skip("reftable needs git 2.45")
    return seeded(tmp_path / "project", "--ref-format=reftable")


def partial_clone(tmp_path):
    origin = seeded(tmp_path / "origin")
    origin.git("config", "uploadpack.allowFilter", "true")
    return origin.clone("project", "--filter=tree:0")


def inside_a_submodule(tmp_path):
    outer = Project.create(tmp_path / "outer")
    outer.git("submodule", "add", "--quiet", seeded(tmp_path / "origin").path.as_uri(), "inner")
    return Project(outer.path / "inner")


def in_an_ascii_locale(tmp_path):
    project = seeded(tmp_path / "project")
    project.env = {"LC_ALL": "POSIX", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    return project


LAYOUTS = {
    "ascii locale": in_an_ascii_locale,
    "sha256": lambda tmp_path: seeded(tmp_path / "project", "--object-format=sha256"),
    "reftable": reftable,
    "autocrlf": configured("core.autocrlf=true"),
    "index v4, split": configured("index.version=4", "core.splitIndex=true"),
    "loud settings": configured(
        "color.ui=always", "diff.noprefix=true", "diff.renames=copies", "log.showSignature=true"
    ),
    "partial clone": partial_clone,
    "submodule": inside_a_submodule,
    "odd path": lambda tmp_path: seeded(tmp_path / "mon projet d'été $x"),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_from_refusals_to_an_open_gate(tmp_path, layout):
    project = LAYOUTS[layout](tmp_path)
    project.must("install")
    project.must("next", "cache")
    assert project.try_commit({"src/été 1.py": "x\n"}).rules == ["plan/phase"]
    project.approve("cache", ["src/", "tests/", "requirements.txt"])
    assert project.try_commit({"tests/test_app.py": ONE_TEST}).rules == ["integrity/test-removed"]
    assert project.try_commit({"tests/test_app.py": TESTS} | requirements("flask", "redis")).rules == [
        "decision/missing"
    ]
    project.must("decide", "Use redis", "--why", "Speed")
    project.commit()
    project.must("done", "--commit")
    assert project.gates("deploy-gate").rules == ["deploy/no-receipt"]
    project.must("verify", "--commit")
    assert project.gates("deploy-gate", "--rerun").rules == [] and project.gates("audit").rules == []
    unplanned = project.sneak({"src/app.py": "x = 2\n"})
    project.git("revert", "--no-edit", unplanned)
    assert [finding["commit"] for finding in project.gates("audit", "--json").json["findings"]] == [unplanned]


def test_a_sparse_checkout_is_gated_by_files_that_it_does_not_hold(tmp_path):
    project = seeded(tmp_path / "project")
    project.must("install")
    project.must("verify", "--commit")
    project.git("sparse-checkout", "set", "--sparse-index", "src")
    assert not (project.path / POLICY).exists() and project.gates("deploy-gate").rules == []
    assert project.try_commit({"src/app.py": "x = 2\n"}).rules == ["plan/unapproved"]
    project.approve("edit", ["src/"])
    assert project.try_commit().rules == []
    assert "git sparse-checkout disable" in project.gates("verify").err


def test_a_submodule_is_content_and_must_be_clean(tmp_path):
    project = seeded(tmp_path / "project")
    project.git("submodule", "add", "--quiet", seeded(tmp_path / "origin").path.as_uri(), "inner")
    project.sneak()
    project.must("verify", "--commit")
    project.write({"inner/src/app.py": "x = 2\n"})
    assert project.gates("verify").code == 2
    Project(project.path / "inner").sneak({"src/app.py": "x = 3\n"})
    project.git("add", "inner")
    project.sneak()
    assert project.gates("deploy-gate").rules == ["deploy/stale"]


def test_a_read_only_git_folder(tmp_path):
    project = seeded(tmp_path / "project")
    project.must("verify", "--commit")
    project.stage({"src/app.py": "x = 2\n"})
    # Root writes whatever the modes say, unless it gives that power up.
    unprivileged = "setpriv --bounding-set=-dac_override " * (os.geteuid() == 0)
    project.shell("chmod -R a-w .git")
    try:
        assert not project.shell(f"{unprivileged}touch .git/probe").ok
        assert project.shell(f"{unprivileged}bencium-gates hook pre-commit").rules == ["plan/unapproved"]
        project.write({"src/app.py": "x = 1\n"})
        for command in ("audit", "deploy-gate --rerun", "status", "verify --dry-run", "phase plan"):
            assert project.shell(f"{unprivileged}bencium-gates {command}").ok
    finally:
        project.shell("chmod -R u+w .git")
