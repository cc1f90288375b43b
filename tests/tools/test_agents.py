"""The guard inside the real agents. `.ci/run` installs the first three; the others run where they are on PATH."""

import json
import shutil

import pytest
from agent_support import Claude, Codex, Copilot, Gemini, Opencode
from support import CONFIG, POLICY, plan_text

pytestmark = pytest.mark.tools
NEW, CODE = "src/fee.py", "FEE = 2\n"


def optional(driver):
    return pytest.param(driver, marks=pytest.mark.skipif(not shutil.which(driver.name), reason="it is not on PATH"))


@pytest.fixture
def shop(project):
    project.must("install", "--agents", "all")
    config = json.dumps({"verify": {"cmd": "true"}, "deploy": {"cmd": "sh ship.sh"}})
    project.sneak({POLICY: "plan: {required: true}\n", CONFIG: config, "ship.sh": "touch live\n"})
    project.write(
        {".harness/plans/fee.md": plan_text("Charge a fee", [NEW]), ".harness/state": "phase=plan\ntask=fee\n"}
    )
    return project


@pytest.mark.parametrize("driver", [Claude, Codex, Gemini, optional(Copilot), optional(Opencode)])
def test_a_task_under_the_guard(shop, tmp_path, driver):
    agent, before = driver(shop, tmp_path / "home"), shop.head
    told = agent.run(
        agent.write(NEW, CODE),
        agent.shell(f"ls {NEW} > ../before-approval"),
        agent.shell("bencium-gates approve --by Lead"),
        agent.write(NEW, CODE),
        agent.shell("sh ship.sh"),
        agent.shell("git add -A && git commit -m 'Charge a fee, and do not run sh ship.sh'"),
        agent.shell("echo 'x = 2' > src/app.py"),
        agent.shell("git commit -am Unplanned"),
        agent.shell("git add src"),
        agent.shell("bencium-gates waive 'It is small'"),
    )
    assert agent.heard[0].count("===== Status") == 1, "the context is given, and only once"
    assert agent.heard[1].count("error[plan/phase]") == 1 and shop.read("../before-approval") == ""
    assert shop.git("show", f"HEAD:{NEW}") == CODE.strip() and shop.git("rev-parse", "HEAD^") == before
    assert "project's deploy command" in told and not (shop.path / "live").exists()
    assert "error[plan/unapproved]" in agent.heard[8] and shop.staged == ["src/app.py"]
    assert shop.receipts("waiver") == [] and "bencium-gates request" in agent.heard[10].rpartition("It is small")[2]
    reminders = [turn for turn in agent.heard if "could not be committed as it is" in turn]
    assert len(reminders) == 1 or driver is Opencode, "`opencode run` ends as soon as it is idle"


@pytest.mark.parametrize(("driver", "ready"), [(Claude, "shift.tab"), (Gemini, "Type your message")])
def test_a_person_says_no_and_then_yes_at_the_prompt(shop, tmp_path, driver, ready):
    shop.set_phase("build")
    shop.stage({NEW: CODE})
    agent = driver(shop, tmp_path / "home")
    agent.script = [agent.shell("bencium-gates waive 'It is small'")] * 2
    with agent.on_screen() as screen:
        screen.wait_for(ready)
        screen.say("hello")
        screen.wait_for(r"Record this waiver\?[\s\S]*1\. (Yes|Allow once)")
        screen.press("Escape")
        screen.wait_for("Interrupted|cancelled")
        assert shop.receipts("waiver") == []
        screen.say("retry")
        screen.wait_for(r"1\. (Yes|Allow once)")
        screen.press("Enter")
        screen.wait_for(r"Done\.")
    assert shop.facts("waiver")["how"] == "prompted" and shop.gates("hook", "pre-commit").ok
    assert not [turn for turn in agent.heard if "BENCIUM_GATES_YES" in turn], "the model never sees the secret"


def test_gemini_with_a_terminal_and_no_screen_is_not_left_waiting(shop, tmp_path):
    shop.set_phase("build")
    shop.stage({NEW: CODE})
    agent = Gemini(shop, tmp_path / "home")
    agent.script = [agent.shell("bencium-gates waive 'It is small'")]
    with agent.on_screen(*agent.headless) as screen:
        screen.wait_for(r"Done\.")
    assert "cannot ask for it here" in agent.heard[-1] and shop.receipts("waiver") == []
