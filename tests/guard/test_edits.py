"""What an agent may write."""

import json
import os
import sys

import pytest
from guard_support import LONG, TOOLS, Chat, draft
from hypothesis import given
from hypothesis import strategies as st
from support import POLICY, PROGRAM, STRICT, Project

from bencium_gates.hosts.agents.edits import in_patch

ROWS = "- [ ] It works\n  - Verify: `true`\n"


@pytest.mark.parametrize("name", TOOLS)
def test_source_waits_for_the_plan_in_every_agent(strict, name):
    chat = Chat(strict, name)
    draft(strict, ["src/"])
    assert "bencium-gates approve fee --by" in chat.write("src/fee.py")
    assert "error[plan/phase]" in chat.replace("src/app.py", "x = 1", "x = 2")
    assert chat.write("docs/fee.md") is None and chat.write(".harness/plans/fee.md", "# Fee\n") is None
    strict.must("approve", "--by", "Lead")
    assert chat.write(f"{strict.path}/src/fee.py", LONG) is None
    assert "error[plan/unapproved]" in chat.write("lib/other.py", LONG)


def test_what_no_commit_would_hold_passes_while_planning(strict, tmp_path):
    strict.sneak({".gitignore": ".harness/state\nbuild/\n.env\n"})
    draft(strict, ["src/"])
    (strict.path / "out").symlink_to(tmp_path)
    paths = [
        ".env",
        "build/a.js",
        "_prototype/a.py",
        "../a.py",
        f"{tmp_path}/project-2/a.py",
        "out/a.py",
        ".git/info/exclude",
    ]
    assert [path for path in paths if Chat(strict).write(path, LONG)] == []
    assert Chat(strict).write("src/app.py", "x = 1\n") is None, "it is as committed"


def test_a_path_is_judged_where_it_leads(strict):
    other = strict.worktree("other")
    draft(other, ["src/"])
    (other.path / "notes.md").symlink_to("src/app.py")
    assert Chat(strict).write("src/app.py") is None
    for path in ("../other/docs/../src/app.py", f"{other.path}/notes.md"):
        assert "src/app.py: changed" in Chat(strict).write(path)


def test_deleting_and_moving_are_edits_too(strict):
    draft(strict, ["src/"])
    codex = Chat(strict, "codex")
    for body in ("*** Delete File: src/app.py", "*** Update File: src/app.py\n*** Move to: app.md\n@@\n-x = 1\n+x = 2"):
        assert "src/app.py: deleted" in codex.use(
            "apply_patch", {"command": f"*** Begin Patch\n{body}\n*** End Patch\n"}
        )
    assert "src/app.py: deleted" in Chat(strict, "cursor").use("Delete", {"file_path": "src/app.py"})
    assert "a.ipynb: added" in Chat(strict).use("NotebookEdit", {"notebook_path": "a.ipynb", "new_source": "1"})


@pytest.mark.parametrize(
    "command",
    [
        "cd src && apply_patch <<'EOF'\n*** Begin Patch\n*** Add File: fee.py\n+x\n*** End Patch\nEOF",
        "mkdir -p src; cat > src/fee.py <<'EOF'\nx = 'it\"s'\nEOF\npytest",
        "cat <<EOF >> 'src/fee.py'\nx\nEOF",
        'bash -lc "tee -a src/fee.py <<END\nx\nEND"',
    ],
)
def test_a_file_that_is_spelled_out_in_a_command_is_an_edit(strict, command):
    draft(strict, ["src/"])
    assert "src/fee.py: added" in Chat(strict, "codex").run(command)


def test_unplanned_edits_pass_until_they_add_up(strict):
    chat, twenty = Chat(strict), LONG[: LONG.index("v20")]
    strict.write({"notes/mine.py": LONG})  # the user's own, and no reason to stop the agent
    for path in ("a.py", "a.py"):
        assert chat.write(path, twenty) is None
        strict.write({path: twenty})
    assert (
        "more than 30 lines in all" in chat.write("b.py", twenty) and chat.replace("a.py", "v1 = 0", "v1 = 1") is None
    )
    strict.git("add", "a.py")
    strict.must("approve", "--staged", "Add a", "--by", "Lead")
    assert chat.write("b.py", twenty) is None, "a person has said yes to the first"


def test_with_no_small_changes_allowed_one_line_is_denied(project):
    project.sneak({POLICY: "plan: {required: true, small: 0}\n"})
    assert "bencium-gates next" in Chat(project).write("src/app.py")


def test_the_policy_that_is_committed_decides(strict):
    strict.write({POLICY: "version: 1\n"})
    assert "plan/unapproved" in Chat(strict).write("a.py", LONG)
    strict.sneak({POLICY: STRICT + "disable: [plan/unapproved]\n"})
    assert Chat(strict).write("a.py", LONG) is None


def test_an_edited_plan_opens_nothing(strict):
    strict.approve("fee", ["src/"])
    strict.write({".harness/plans/fee.md": strict.read(".harness/plans/fee.md") + "And more.\n"})
    assert "no approval that counts" in Chat(strict).write("src/fee.py", LONG)


def test_a_request_opens_the_files_of_its_plan_on_a_branch(strict):
    strict.git("switch", "--create", "fee")
    draft(strict, ["src/"])
    assert "bencium-gates request" in Chat(strict).write("src/fee.py", LONG)
    strict.must("request", "Nobody is there")
    assert Chat(strict).write("src/fee.py", LONG) is None and Chat(strict).write("lib/a.py", LONG)
    strict.git("switch", "main")
    assert Chat(strict).write("src/fee.py", LONG)


def test_a_review_fix_after_done_passes_as_it_does_in_the_hook(strict):
    strict.git("switch", "--create", "fee")
    strict.approve("fee", ["src/"])
    strict.commit({"src/app.py": "x = 2\n"})
    strict.must("done", "--refactor", "--commit")
    assert Chat(strict).write("src/app.py", LONG) is None and Chat(strict).write("lib/a.py", LONG)
    assert strict.try_commit({"src/app.py": LONG}).rules == []


@pytest.mark.parametrize("verb", ["merge", "rebase", "cherry-pick"])
def test_a_conflict_can_be_resolved(strict, verb):
    strict.worktree("other").sneak({"src/app.py": LONG})
    strict.sneak({"src/app.py": "x = 2\n"})
    assert "CONFLICT" in strict.try_git(verb, "other").out
    assert Chat(strict).write("src/app.py", LONG * 2) is None and Chat(strict).event(2) is None


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_a_tick_needs_proof_and_a_new_row_does_not(strict, ending):
    strict.configure(rows=ROWS.replace("\n", ending))
    chat = Chat(strict)
    assert "bencium-gates verify" in chat.replace("ACCEPTANCE.md", "[ ] It works\n", "[x] It works\n")
    assert chat.write("ACCEPTANCE.md", ROWS + "- [ ] It is quick\n") is None
    strict.must("verify")
    assert (
        "[x]" in strict.read("ACCEPTANCE.md") and chat.replace("ACCEPTANCE.md", "`true`", "`true`\n- [ ] More") is None
    )


def test_receipts_and_signers_are_not_an_agents_to_write(gated):
    assert "only by our commands" in Chat(gated).write(".harness/receipts/approval/a.json", "{}")
    assert "whose signature counts" in Chat(gated).write(".harness/allowed_signers", "me ssh-ed25519 AAAA\n")


def test_an_agents_settings_may_change_while_they_keep_the_guard(gated):
    gated.must("install", "--agents", "all")
    chat, path = Chat(gated), ".claude/settings.json"
    assert chat.write(path, json.dumps(json.loads(gated.read(path)) | {"model": "any"})) is None
    assert chat.write(".claude/commands/a.md") is None
    for denial in (
        chat.write(path, "{}"),
        chat.write(".claude/settings.local.json", '{"disableAllHooks": true}'),
        chat.replace(".gemini/settings.json", "{", '{"hooksConfig": {"enabled": false},'),
        chat.replace(".opencode/plugins/bencium-gates.js", "if (denial)", "if (false)"),
    ):
        assert "would switch the guard off" in denial


@pytest.mark.parametrize("name", TOOLS)
def test_what_it_cannot_read_passes_in_silence(strict, name):
    draft(strict, ["src/"])
    chat, (tool, _), shell = Chat(strict, name), TOOLS[name][0]("a", "b"), TOOLS[name][2]
    for text in ("", "[" * 100_000, b"\xff{", '"text"', '{"hook_event_name": "Unheard", "cwd": 1}'):
        assert strict.gates("hook", "agent", name, stdin=text).text == ""
    uses = [("Read", {"file_path": "src/app.py"}), (tool, None), (tool, {"file_path": 1}), (shell, {"command": ["a"]})]
    assert [chat.use(*use) for use in uses] == [None] * 4 and chat.write("a\0.py") is None


def test_outside_an_adopted_project_and_with_a_broken_policy_it_is_silent(project, tmp_path):
    for place in (project, Project(tmp_path)):
        chat = Chat(place)
        assert (chat.write("a.py", LONG), chat.event(0), chat.event(2), chat.run("git commit -n")) == (None,) * 4
    project.sneak({POLICY: "plan: [\n"})
    assert Chat(project).write(POLICY, STRICT) is None


def test_a_call_that_passes_loads_no_library(strict, monkeypatch):
    strict.approve("fee", ["src/"])
    for name in [name for name in os.environ if name.startswith("COVERAGE_")]:  # coverage loads libraries of its own
        monkeypatch.delenv(name)
    for tool, arguments in (("Write", {"file_path": "src/a.py", "content": LONG}), ("Bash", {"command": "pytest"})):
        payload = json.dumps({"hook_event_name": "PreToolUse", "tool_name": tool, "tool_input": arguments})
        for _ in range(2):  # the first fills the cache
            result = strict.run(sys.executable, "-X", "importtime", PROGRAM, "hook", "agent", "claude", stdin=payload)
        loaded = {line.rpartition("|")[2].strip() for line in result.err.splitlines()}
        assert result.out == "" and "bencium_gates.hosts.agents.agent" in loaded
        assert not loaded & {"click", "yaml", "jsonschema", "markdown_it", "git", "hashlib"}


LINES = st.lists(st.text("ab +-*@", max_size=4), max_size=4)


@given(LINES, LINES, LINES, LINES)
def test_a_patch_gives_the_text_that_it_describes(above, old, new, below):
    def text(*parts, signs=("",) * 4):
        return "".join(f"{sign}{line}\n" for sign, lines in zip(signs, parts, strict=False) for line in lines)

    above = ["first", *above]
    [edit] = in_patch(
        f"*** Begin Patch\n*** Update File: a\n@@\n{text(above, old, new, below, signs=' -+ ')}*** End Patch\n"
    )
    assert edit.applied_to(text(above, old, below).encode()) == text(above, new, below).encode()
