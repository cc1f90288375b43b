"""The program as a new user gets it: installed outside the checkout."""

import sys

import pytest
from support import ROOT, Project

pytestmark = pytest.mark.tools


@pytest.mark.parametrize("origin", ["wheel", "git URL"])
def test_from_init_to_an_open_gate(project, published, tmp_path, origin):
    shelf, requirement = Project(tmp_path), f"git+{published.path.as_uri()}@{published.head}"
    if origin == "wheel":
        assert shelf.run(sys.executable, "-m", "build", "--outdir", "dist", str(published.path)).ok
        requirement = str(next(tmp_path.glob("dist/*.whl")))
    assert shelf.run(sys.executable, "-m", "venv", "--without-pip", "venv").ok
    assert shelf.run(sys.executable, "-m", "pip", "--python", "venv/bin/python", "install", "--quiet", requirement).ok

    def installed(*args):
        result = project.run(str(tmp_path / "venv/bin/bencium-gates"), *args)
        assert result.ok, result
        return result.out

    told = installed("init", "--commit", "--hooks", "native", "--test", "true")
    assert (
        "does not say where it came from" if origin == "wheel" else f"CI cannot reach {published.path.as_uri()}"
    ) in told
    assert str(tmp_path / "venv") in project.read(".git/hooks/pre-commit")
    assert project.try_commit({"src/app.py": "x = 2\n"}).rules == ["plan/unapproved"]
    project.discard()
    installed("verify", "--commit")
    assert "passed" in installed("deploy-gate") and installed("report", "--html", "../report.html")


def test_the_tour(tmp_path):
    result = Project(tmp_path).run(str(ROOT / "examples/tour.sh"), env={"VENV": str(tmp_path / "venv")})
    assert result.ok and result.labelled("error") == ["decision/missing", "deploy/no-receipt", "plan/phase"]
    assert "passed (recorded)" in result.out.splitlines()[-1]
