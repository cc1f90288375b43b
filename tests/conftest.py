import os
import shutil
import sys
from pathlib import Path

import pytest
from github_support import serving_github
from hypothesis import settings
from site_support import serving
from support import LENIENT, POLICY, ROOT, STRICT, TESTS, Project

OUTSIDE = (
    "BENCIUM_TOKEN",
    "GIT_",
    "GITHUB_",
    "CI_",
    "PRE_COMMIT",
    "GH_",
    "CLAUDECODE",
    "AI_AGENT",
    "CODEX_",
    "GEMINI_",
    "COPILOT_",
    "CLAUDE_CODE_",
    "OPENCODE",
    "CURSOR_",
)

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def isolated(tmp_path_factory):
    """Neither the developer's git settings nor a CI service's or an agent's variables reach a test."""
    home = tmp_path_factory.mktemp("home")
    (home / "gitconfig").write_text(
        "[user]\nname = Dev\nemail = dev@example.com\n[init]\ndefaultBranch = main\n"
        "[gc]\nauto = 0\n[maintenance]\nauto = false\n[protocol.file]\nallow = always\n"
    )
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith(OUTSIDE) and not name.startswith("GIT_SSL"):
                patch.delenv(name)
        patch.setenv("GIT_CONFIG_GLOBAL", str(home / "gitconfig"))
        patch.setenv("GIT_CONFIG_NOSYSTEM", "1")
        patch.setenv("PRE_COMMIT_HOME", str(home / "pre-commit"))
        patch.setenv("PREK_HOME", str(home / "prek"))
        patch.setenv("BENCIUM_GATES_DEBUG", "1")
        patch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
        yield


@pytest.fixture(scope="session")
def hooked(tmp_path_factory, isolated):
    project = Project.create(tmp_path_factory.mktemp("template") / "project")
    project.must("install")
    return project.path


@pytest.fixture
def empty(tmp_path, hooked):
    """Native hooks, and no commit."""
    return Project(shutil.copytree(hooked, tmp_path / "project"))


@pytest.fixture
def project(empty):
    """A small project with no policy."""
    files = {"README.md": "# Shop\n", "src/app.py": "x = 1\n", "tests/test_app.py": TESTS}
    empty.sneak(files | {".gitignore": ".harness/state\n", "requirements.txt": "flask==3.0\n"}, "Start")
    return empty


@pytest.fixture
def gated(project):
    """A policy that asks for no plans."""
    project.stage({POLICY: LENIENT})
    project.git("-c", "core.hooksPath=/dev/null", "commit", "--quiet", "--amend", "--no-edit")
    return project


@pytest.fixture
def strict(project):
    """A policy that asks for plans and receipts."""
    project.stage({POLICY: STRICT})
    project.git("-c", "core.hooksPath=/dev/null", "commit", "--quiet", "--amend", "--no-edit")
    return project


@pytest.fixture(scope="session")
def published(tmp_path_factory, isolated):
    """This checkout as it stands, as a git repository that others can install from."""
    copy = Project.create(tmp_path_factory.mktemp("published") / "bencium-gates")
    for name in ("bencium_gates", "ci", "hooks", "templates"):
        shutil.copytree(ROOT / name, copy.path / name, symlinks=True, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE", ".pre-commit-hooks.yaml"):
        shutil.copy(ROOT / name, copy.path)
    copy.git("add", "--all")
    copy.sneak()
    return copy


@pytest.fixture
def site(tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with serving(tmp_path) as running:
        yield running


@pytest.fixture
def github():
    with serving_github() as running:
        yield running


@pytest.fixture
def adopted_long_ago(empty, tmp_path):
    """As 0.1.0 left it: workflows, Claude's hook, a waiver, three deploys and a rollback. It deploys to $LIVE."""
    empty.git("fast-import", "--quiet", stdin=(ROOT / "tests/fixtures/adopted-at-0.1.0.git-export").read_bytes())
    empty.discard()
    empty.env["LIVE"] = str(tmp_path / "live.html")
    return empty
