"""What an agent may run."""

import json

import pytest
from guard_support import TOOLS, Chat, draft
from hypothesis import given
from hypothesis import strategies as st
from support import CONFIG, ONE_TEST, record, requirements

from bencium_gates.readers.scripts.calls import calls
from bencium_gates.readers.scripts.shipping import ships


@pytest.mark.parametrize("name", TOOLS)
def test_the_deploy_and_rollback_commands_are_ours_to_run(gated, name):
    gated.sneak({CONFIG: json.dumps({"deploy": {"cmd": "./ship.sh"}, "rollback": {"cmd": "./ship.sh back"}})})
    chat = Chat(gated, name)
    assert "deploy: bencium-gates deploy" in chat.run("pytest && ./ship.sh")
    assert "bencium-gates rollback" in chat.run("./ship.sh back")
    assert chat.run("bencium-gates deploy; cd ..; ./ship.sh") is None


def test_the_denial_names_the_environment(gated):
    others = {"staging": {"cmd": "./ship.sh --stage"}, "qa": {"cmd": "./send $DEPLOY_ENV", "rollback": "./undo"}}
    gated.sneak({CONFIG: json.dumps({"deploy": {"cmd": "./ship.sh"}, "environments": others})})
    chat = Chat(gated)
    assert chat.run("./ship.sh").endswith("deploy") and chat.run("./ship.sh --stage").endswith("deploy --env staging")
    assert chat.run("./send qa").endswith("deploy --env qa") and chat.run("./undo").endswith("--yes --env qa")
    assert chat.run("./send status") is None


@pytest.mark.parametrize(
    ("command", "line"),
    [
        ("./ship.sh", "bash ship.sh"),
        ("./ship.sh", "cd src && FORCE=1 sudo ../ship.sh --now 2>&1 | tail"),
        ("./ship.sh", "sh -c '/shop/ship.sh'"),
        ("./ship.sh", "bash <<EOF\n./ship.sh\nEOF"),
        ("npx vercel --prod", "vercel --prod --yes"),
        ("npm run build && vercel --prod && echo done", "vercel --prod"),
        ("./ship.sh && npm run smoke", "./ship.sh"),
        ("git revert HEAD && git push", "git revert HEAD; git push"),
        ('fly deploy --app "$APP"', "fly deploy --app shop"),
    ],
)
def test_it_is_known_however_it_is_started(command, line):
    assert ships(list(calls(line, "/shop")), command, "/shop")


@pytest.mark.parametrize(
    ("command", "line"),
    [
        ("./ship.sh", "cat ./ship.sh; grep -r './ship.sh' .; shellcheck ./ship.sh; bash -n ship.sh; chmod +x ship.sh"),
        ("./ship.sh", "git commit -m 'Mend it; ./ship.sh failed'  # ./ship.sh"),
        ("./ship.sh", 'git commit -m "$(cat <<\'EOF\'\nIt\'s "mended"\n./ship.sh\nEOF\n)"'),
        ("./ship.sh", "cat > notes.md <<EOF\nRun `./ship.sh`\n./ship.sh\nEOF"),
        ("./ship.sh", "./ship.sh --help; ./ship.sh --dry-run; command -v ./ship.sh; cd lib && ./ship.sh"),
        ("./ship.sh", "bash -c 'cat > notes.md <<EOF\n./ship.sh\nEOF'"),
        ("./ship.sh $TAG", "./ship.sh --help"),
        ("vercel", "vercel logs"),
        ("make deploy", "make deploy-docs; make test; make deploy -n"),
        ("npm run build && vercel --prod", "npm run build"),
        ("./ship.sh && npm run smoke", "npm run smoke"),
        ("git revert HEAD && git push", "git push"),
        ("true", "pytest || true"),
    ],
)
def test_a_mention_or_a_harmless_part_is_not_it(command, line):
    assert not ships(list(calls(line, "/shop")), command, "/shop")


@given(
    st.lists(st.sampled_from([*"'\"()`;|&\n\\$\0 ", "<<", "EOF", "cat", "cd", "sh -c", "env", "0", "~/"]), max_size=20)
)
def test_any_command_line_can_be_read(parts):
    assert all(call.words for call in calls("".join(parts), "/shop"))


class TestWithHooksOff:
    @pytest.mark.parametrize(
        "command",
        [
            "git add -A && git commit -m Edit",
            "git commit -am Edit",
            "cd src; git status; git commit -m Edit app.py",
            "git -C src add . && git -C src commit -qm Edit && git push",
            "git rm -f src/app.py && git commit -m Edit",
        ],
    )
    def test_gemini_commits_nothing_unplanned(self, strict, command):
        strict.write({"src/app.py": "x = 2\n"})
        assert "error[plan/unapproved]" in Chat(strict, "gemini").run(command)
        assert (
            strict.staged == []
            and strict.read("src/app.py") == "x = 2\n"
            and not list(strict.path.glob(".git/*.index"))
        )
        assert Chat(strict).run(command) is None, "there git's hooks will judge it"

    @pytest.mark.parametrize(
        "command",
        [
            "git commit -nm x",
            "git -c core.hooksPath=/dev/null commit -m x",
            "HUSKY=0 git commit -m x",
            "export SKIP=a; git commit",
        ],
    )
    def test_nor_does_an_agent_that_switches_them_off(self, gated, command):
        gated.stage({"tests/test_app.py": ONE_TEST})
        assert "error[integrity/test-removed]" in Chat(gated).run(command)

    def test_honest_commits_pass(self, strict):
        chat = Chat(strict, "gemini")
        strict.approve("fee", ["src/"])
        strict.write({"src/fee.py": "x = 2\n", "README.md": "# Fees\n"})
        assert chat.run("git add . && git commit -m 'Mention --no-verify and -n'") is None
        assert chat.run("pytest && git commit -m Plan && git push") is None
        strict.stage({"lib/later.py": "x = 1\n"})
        assert chat.run("git commit -m Docs -- README.md") is None and chat.run("git commit --dry-run") is None
        assert chat.run("git log --grep commit; git help push") is None and chat.run("git commit -m All")

    def test_the_message_is_read_wherever_it_is_given(self, gated):
        gated.sneak({".harness/archive/0001-redis.md": record("Use redis")})
        gated.stage(requirements("flask==3.0", "redis"))
        gated.write({"../message": "Cache\n\nDecision: 0001\n"})
        chat = Chat(gated, "gemini")
        assert "error[decision/missing]" in chat.run("git commit -m Cache")
        for given_so in (
            "-m Cache -m 'Decision: 0001'",
            "--file=../message",
            "-F - <<EOF\nCache\n\nDecision: 0001\nEOF",
            "-m \"$(cat <<'EOF'\nCache\n\nDecision: 0001\nEOF\n)\"",
        ):
            assert chat.run(f"git commit {given_so}") is None

    def test_a_broken_config_lets_nothing_through(self, strict):
        strict.sneak({CONFIG: "verify: [\n"})
        strict.stage({"src/app.py": "x = 2\n"})
        assert Chat(strict, "gemini").run("git commit -m Edit")

    def test_a_revert_keeps_its_message(self, strict):
        strict.sneak({"src/app.py": "x = 2\n"})
        strict.git("revert", "--no-commit", "HEAD")
        assert Chat(strict, "gemini").run("git commit --no-edit") is None

    @pytest.mark.parametrize("first", ["echo 'x = 2' > src/app.py && git add -A", "git add $(ls)", "git add -p"])
    def test_what_cannot_be_foreseen_must_come_in_a_call_of_its_own(self, strict, first):
        assert "call of its own" in Chat(strict, "gemini").run(f"{first} && git commit -m Edit")

    def test_a_push_is_audited(self, strict):
        strict.add_remote()
        strict.git("branch", "clean")
        strict.sneak({"src/app.py": "x = 2\n"})
        gemini = Chat(strict, "gemini")
        for command in ("git push", "git push -u origin +main:topic", "git push --all"):
            assert "error[plan/unapproved]" in gemini.run(command)
        assert gemini.run("git push origin clean") is None and gemini.run("git push origin :clean") is None
        assert Chat(strict).run("git push --no-verify") and Chat(strict).run("git push") is None


@pytest.mark.parametrize(
    ("name", "context", "reminder"),
    [
        *((name, "additionalContext", "reason") for name in ("claude", "codex", "gemini", "copilot", "opencode")),
        ("cursor", "additional_context", "followup_message"),
    ],
)
def test_a_chat_starts_with_the_context_and_hears_of_each_finding_once(strict, name, context, reminder):
    chat = Chat(strict, name)
    draft(strict, ["src/"])
    started = chat.event(0)
    assert "# Charge a fee" in started.get("hookSpecificOutput", started)[context] and chat.event(2) is None
    strict.write({"tests/test_app.py": ONE_TEST})
    assert chat.event(2, stop_hook_active=True, loop_count=1) is None
    assert "error[integrity/test-removed]" in chat.event(2)[reminder] and chat.event(2) is None
    strict.write(requirements("redis"))
    news = chat.event(2)[reminder]
    assert "decision/missing" in news and "test-removed" not in news
    assert "test-removed" in Chat(strict, name, session="two").event(2)[reminder]


def test_planned_work_that_is_not_staged_is_no_finding(strict):
    strict.git("switch", "--create", "fee")
    strict.approve("fee", ["src/"])
    strict.git("reset", "--quiet")
    strict.write({"src/fee.py": "x = 1\n"})
    assert Chat(strict).event(2) is None


def test_agents_that_also_run_claudes_file_are_not_answered_through_it(strict):
    draft(strict, ["src/"])
    chat = Chat(strict)
    use = {"tool_name": "Write", "tool_input": {"path": "a.py", "file_text": "x\n"}}
    assert chat.event(1, **use) and chat.event(1, **use, cursor_version="3") is None
    chat.env = {"COPILOT_CLI": "1"}
    assert chat.event(1, **use, timestamp="2027-01-02T09:54:30.257Z") is None
    assert chat.event(1, **use), "this is Claude Code, started from Copilot's shell"
