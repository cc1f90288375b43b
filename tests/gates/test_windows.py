"""None of this runs on Windows. It takes away what Windows lacks, and tells the program that it is there."""

import sys

import pytest
from support import ONE_TEST

# The standard library and our dependencies choose their system calls on import, so they come first.
PRETEND = """
import os, pathlib, shutil, subprocess, sys, tempfile, click, git, jinja2, jsonschema, markdown_it, psutil, yaml
import bencium_gates.cli.main
sys.modules["fcntl"] = sys.modules["resource"] = None
class Elsewhere:
    def __init__(self, module, **told): self.__dict__ = vars(module) | told
sys.modules["os"], sys.modules["sys"] = Elsewhere(os, name="nt"), Elsewhere(sys, platform="win32")
bencium_gates.cli.main.os = sys.modules["os"]
{fault}
bencium_gates.cli.main.main()
"""


def on_windows(project, *words, fault=""):
    return project.run(sys.executable, "-c", PRETEND.format(fault=fault), *words)


def test_hooks_a_yes_and_the_audit_work(strict):
    strict.stage({"tests/test_app.py": ONE_TEST})
    assert on_windows(strict, "hook", "pre-commit").rules == ["integrity/test-removed", "plan/unapproved"]
    assert on_windows(strict, "waive", "Agreed", "--by", "Lead").ok and on_windows(strict, "hook", "pre-commit").ok
    strict.commit()
    assert on_windows(strict, "audit").rules == [] and on_windows(strict, "status").ok


@pytest.mark.parametrize("words", [["verify"], ["rollback", "Down", "--yes"]])
def test_what_needs_a_posix_shell_says_so(gated, words):
    gated.configure(rollback={"cmd": "true"})
    result = on_windows(gated, *words)
    assert result.code == 2 and "needs Linux or macOS" in result.err and gated.entries() == []


def test_an_internal_error_lets_a_commit_through_but_passes_no_audit(strict):
    fault = (
        "import bencium_gates.git.repository as it; it.Repository.find = None; os.environ.pop('BENCIUM_GATES_DEBUG')"
    )
    result = on_windows(strict, "hook", "pre-commit", fault=fault)
    assert result.ok and "CI will" in result.err and on_windows(strict, "audit", fault=fault).code == 2
