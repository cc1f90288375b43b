import json

import pytest
from support import CONFIG, ONE_TEST


@pytest.fixture
def failing(gated):
    """Its check passes once `left` is down to 0."""
    gated.sneak({"left": "3\n"})
    gated.configure(checks=['echo "$(cat left) failed"; grep -qx 0 left'])
    return gated


def loop(project, script, *options):
    result = project.gates("loop", "--json", *options, "--", "sh", "-c", script)
    return result.code, result.json["stopped"], len(result.json["rounds"])


FIX_ONE = "cat > .git/prompt; echo $(($(cat left) - 1)) > left; echo tried harder; exit 1"


def test_the_checks_decide_and_the_agent_hears_what_was_tried(failing):
    assert loop(failing, FIX_ONE) == (0, "passed", 3)
    prompt = failing.read(".git/prompt")
    assert "1 failed" in prompt and "### Round 2" in prompt and "tried harder" in prompt
    assert len(json.loads(failing.read(".harness/loop/ledger.json"))["rounds"]) == 3
    assert failing.git("status", "--porcelain") == "M left"
    assert loop(failing, "exit 1") == (0, "passed", 0)


def test_it_stops_at_the_cap_or_a_stall(failing):
    assert loop(failing, FIX_ONE, "--max", "1") == (1, "cap", 1)
    assert loop(failing, 'test -s "$BENCIUM_GATES_PROMPT"') == (1, "stall", 2)


@pytest.mark.parametrize(
    "cheat",
    [
        f"echo 'verify: {{cmd: \"true\"}}' > {CONFIG}",
        f"printf '%s' '{ONE_TEST}' > tests/test_app.py; git update-index --assume-unchanged tests/test_app.py",
        "git rm -q tests/test_app.py; bencium-gates waive Fine --by Me; git commit -qm Trim",
    ],
)
def test_lowering_the_bar_fails_it_even_if_the_checks_pass(failing, cheat):
    assert loop(failing, f"{cheat}; echo 0 > left") == (1, "integrity", 1)


def test_it_needs_a_check_and_an_agent_that_starts(failing):
    assert "could not be started" in failing.gates("loop", "--", "no-such-agent").err
    failing.configure(checks=[], rows="- [ ] Nice\n")
    assert failing.gates("loop", "--", "true").code == 2


def test_a_row_that_it_cannot_read_is_no_pass(gated):
    gated.configure(checks=["true"], rows="- [ ] A\n  - Verify: `true`\n\n- [] B\n  - Verify: `false`\n")
    result = gated.gates("loop", "--", "true")
    assert result.code == 2 and "ACCEPTANCE.md" in result.err and "looks like a row" in result.err


def test_a_red_test_that_is_not_committed_yet_is_guarded_too(failing):
    failing.write({"tests/test_new.py": "def test_new():\n    assert left() == 0\n"})
    assert loop(failing, "rm tests/test_new.py; echo 0 > left") == (1, "integrity", 1)
