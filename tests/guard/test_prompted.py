"""A person's yes at the agent's own permission prompt."""

import json

import pytest
from guard_support import Chat, draft
from support import ONE_TEST, POLICY

WAIVE = "bencium-gates waive 'The feature is gone'"
CHANGING = "\n## Tests that change\n\n- `tests/test_app.py`: the feature is gone\n"


@pytest.fixture
def shop(project):
    """A test is removed, and no agent may relay a waiver."""
    project.sneak({POLICY: "version: 1\n"})
    project.stage({"tests/test_app.py": ONE_TEST})
    return project


def test_a_yes_is_recorded_as_prompted_and_works_once(shop):
    shown, command = Chat(shop).asks(WAIVE)
    assert "integrity/test-removed" in shown and "test_refuses_text" in shown and shop.receipts("waiver") == []
    assert shop.shell(command).ok
    assert (shop.facts("waiver")["how"], shop.facts("waiver")["relayed"]) == ("prompted", False)
    assert shop.gates("hook", "pre-commit").ok
    shop.git("rm", "--force", *shop.receipts("waiver"))
    assert "is spent" in shop.shell(command).err and shop.receipts("waiver") == []


def test_a_no_leaves_nothing_that_a_later_command_could_use(shop):
    chat = Chat(shop)
    _, refused = chat.asks(WAIVE)
    secret = refused.split()[0].rpartition(".")[2].encode()
    assert not [path for path in shop.path.rglob("*") if path.is_file() and secret in path.read_bytes()]
    assert "needs a person" in shop.shell(WAIVE).err
    # Even an agent that finds the refused command in its own log has to run it with a later call.
    shop.write({"../again.sh": refused})
    assert chat.run("sh ../again.sh") is None and "is spent" in shop.shell("sh ../again.sh").err
    assert chat.asks(refused)[1] != refused and not shop.shell(refused).ok
    assert shop.receipts("waiver") == []


def test_another_chat_does_not_cancel_the_question(shop):
    _, command = Chat(shop).asks(WAIVE)
    assert Chat(shop, session="two").run("ls") is None
    assert Chat(shop).event(1, tool_name="Bash", tool_input={"command": "ls"}, agent_id="helper") is None
    assert shop.shell(command).ok


@pytest.mark.parametrize(
    "later",
    [
        lambda command: command.replace("is gone", "is dull"),
        lambda command: f"{command} --by Lead",
        lambda command: f"git reset --quiet; {command} --deploy",
        lambda command: f"echo > tests/test_app.py; git add tests; {command}",
    ],
)
def test_a_yes_covers_only_the_command_and_the_content_that_were_shown(shop, later):
    _, command = Chat(shop).asks(WAIVE)
    assert "another command or other content" in shop.shell(later(command)).err
    assert not shop.shell(command).ok and shop.receipts("waiver") == []


def test_the_command_that_runs_is_the_one_that_was_rehearsed(shop):
    _, command = Chat(shop).asks('cd src && python -m bencium_gates waive "$(touch ../../ran)" 2>&1')
    assert shop.shell(command).ok and shop.facts("waiver")["reason"] == "$(touch ../../ran)"
    assert not (shop.path.parent / "ran").exists()


def test_it_is_asked_for_by_itself(shop):
    assert "call of its own" in Chat(shop).run(f"{WAIVE} && git commit -m Remove")


@pytest.mark.parametrize(
    ("name", "env"),
    [
        *((name, {}) for name in ("codex", "gemini", "copilot", "opencode", "cursor")),
        ("claude", {"CLAUDE_CODE_SESSION_ATTENDED": "0"}),
        ("claude", {"CLAUDE_CODE_SESSION_ID": "of the chat that started another agent"}),
    ],
)
def test_an_agent_that_cannot_ask_safely_is_told_of_request(shop, name, env):
    chat = Chat(shop, name)
    chat.env |= env
    assert "bencium-gates request" in chat.run(WAIVE)
    shop.discard()
    assert "request" not in chat.run(f"{WAIVE} --deploy")
    assert not list(shop.path.glob(".git/bencium-gates/asked-*"))


def test_what_an_agent_may_relay_is_not_asked(gated):
    gated.stage({"tests/test_app.py": ONE_TEST})
    draft(gated, ["src/"])
    for command in (
        f"{WAIVE} --by Lead",
        "bencium-gates approve --by Lead",
        "bencium-gates waive --help",
        "bencium-gates waive",
    ):
        assert Chat(gated).run(command) is None
    assert gated.receipts("waiver") == gated.receipts("approval") == []


def test_a_plan_that_lets_tests_go_is_asked_and_its_yes_is_enough(strict):
    draft(strict, ["tests/"], CHANGING)
    assert Chat(strict, "codex").run("bencium-gates approve --by Lead") is None, "there it is merely relayed"
    shown, command = Chat(strict).asks("bencium-gates approve --by Lead")
    assert "# Charge a fee" in shown and shown.splitlines()[2].endswith("or go (1): tests/test_app.py")
    draft(strict, ["tests/"], CHANGING + "\nAnd more.\n")
    assert not strict.shell(command).ok
    assert strict.shell(Chat(strict).asks("bencium-gates approve --by Lead")[1]).ok
    assert strict.try_commit({"tests/test_app.py": ONE_TEST}).rules == []


def test_a_small_change_is_shown_line_by_line(project):
    project.sneak({POLICY: json.dumps({"plan": {"required": True}, "relayed": []})})
    project.stage({"src/app.py": "x = '\x1b[2J'\n"})
    shown, command = Chat(project).asks("bencium-gates approve --staged Typo")
    assert "-x = 1\n+x = '\\x1b[2J'" in shown and project.shell(command).ok and project.try_commit().rules == []


def test_a_resume_is_asked_for_and_covers_only_the_rollback_that_was_shown(project):
    project.sneak({POLICY: "version: 1\n"})
    project.configure(deploy={"cmd": "true"}, rollback={"cmd": "true"})
    for command in ("verify --commit", "deploy", "rollback Broken --yes"):
        project.must(*command.split())
    resume = "bencium-gates resume 'It was the network'"
    by_hand = Chat(project, "codex")
    by_hand.env = {"GITHUB_ACTIONS": "true", "GITHUB_EVENT_NAME": "workflow_dispatch", "GITHUB_ACTOR": "lead"}
    assert "request" not in by_hand.run(resume)
    shown, command = Chat(project).asks(resume)
    assert "Broken" in shown and project.gates("deploy-gate").rules == ["deploy/rolled-back"]
    project.must("rollback", "Worse", "--yes")
    assert not project.shell(command).ok
    assert project.shell(Chat(project).asks(resume)[1]).ok and project.gates("deploy-gate").ok
