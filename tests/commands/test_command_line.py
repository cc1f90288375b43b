import sys

import pytest
from support import Project

from bencium_gates import __version__
from bencium_gates.cli.group import SECTIONS

VERBS = [verb for verbs in SECTIONS.values() for verb in verbs]


def test_help_lists_every_verb_and_the_module_runs_too(tmp_path):
    nowhere = Project(tmp_path)
    text = nowhere.must("--help").out
    assert all(f"\n  {verb} " in text for verb in VERBS) and "..." not in text.partition("\n")[2]
    assert __version__ in nowhere.run(sys.executable, "-m", "bencium_gates", "--version").out


@pytest.mark.parametrize("verb", VERBS)
def test_each_verb_explains_itself_and_offers_json(tmp_path, verb):
    assert ("--json" in Project(tmp_path).must(verb, "--help").out) == (verb not in ("hook", "completion"))


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["stauts"], "No such command"),
        (["phase", "planning"], "is not one of"),
        (["waive", " "], "blank"),
        (["hook", "post-commit"], "there is no hook"),
        (["hook", "commit-msg", "missing"], "missing: No such file"),
        (["verify", "--evidence", "missing.json"], "missing.json: No such file"),
        (["deploy-gate", "--", "--all"], "is not a commit"),
        (["decide"], "give a TITLE"),
    ],
)
def test_bad_usage_is_exit_2(project, args, cause):
    result = project.gates(*args)
    assert result.code == 2 and cause in result.err


def test_outside_a_repository_or_before_the_first_commit(tmp_path, empty):
    assert (
        "git rev-parse failed"
        in Project(tmp_path).gates("status", env={"GIT_CEILING_DIRECTORIES": str(tmp_path.parent)}).err
    )
    assert all("no commit yet" in empty.gates(verb).err for verb in ("audit", "deploy-gate", "verify", "report"))
    assert empty.must("status", "--json").json["next"]["command"] == "bencium-gates init"


def test_completion_in_bash(tmp_path):
    script = 'eval "$(bencium-gates completion bash)"; COMP_WORDS=(bencium-gates dep); COMP_CWORD=1\n'
    script += '_bencium_gates_completion bencium-gates; echo "${COMPREPLY[@]}"'
    assert Project(tmp_path).shell(script).out.split() == ["deploy-gate", "deploy"]
