import os
import resource
import subprocess

import pytest
from support import PROGRAM, record

MEMORY = ".harness/memory.md"
TASKS = "\ufeff# Aufgaben\r\n\r\n## NOW\r\n\r\n* [X] Alt  \r\n\r\n## Roadmap\r\n\r\n- Größe\r\n  - mit Notiz\r\n- Zwei\r\n\r\n## Sonst\r\n\r\nEnde"


def test_edits_change_only_the_lines_meant_and_keep_the_line_ends(project):
    project.write({"tasks.md": TASKS})
    project.must("feature", "Drei\n## x")
    project.must("promote", "größe")
    moved = "Größe\r\n  - mit Notiz\r\n"
    expected = TASKS.replace(f"- {moved}", "").replace("Alt  \r\n", f"Alt  \r\n\r\n- [ ] {moved}")
    assert project.read("tasks.md") == expected.replace("Zwei\r\n", "Zwei\r\n\r\n- Drei ## x\r\n")


def test_now_holds_at_most_15(project):
    project.write({"tasks.md": "## Now\n" + "".join(f"- [ ] {n}\n" for n in range(15)) + "## Roadmap\n- More\n"})
    assert "already holds 15" in project.gates("promote").err


def test_long_memory_moves_to_the_archive_and_nothing_is_lost(project):
    entries = [f"- Learned {n}\n" for n in range(150)]
    project.write({MEMORY: "# Memory\n\n## Project\n\n- A shop\n- Small\n\n## Learnings\n\n" + "".join(entries)})
    archived = project.read(project.must("promote", "--json").json["archived"])
    memory = project.read(MEMORY)
    assert memory.count("\n") < 100 and "A shop" in memory and entries[-1] in memory and entries[0] in archived
    assert all((entry in memory) != (entry in archived) for entry in entries)


def test_handoff_rewrites_its_block_alone(project):
    before, after = "# Memory\r\n\r\n## Session Handoff\r\n", "## Learnings\r\n\r\n- Kept\r\n"
    project.write({MEMORY: f"{before}Old\r\n{after}"})
    project.must("handoff", "## First\n```\n<!-- try")
    project.must("handoff", "-", stdin="Second try")
    project.must("handoff")
    memory = project.read(MEMORY)
    assert memory.startswith(f"{before}\r\nSecond try\r\n") and memory.endswith(f"\r\n\r\n{after}")
    assert "First" not in memory and "Old" not in memory


STORED = {
    MEMORY: "# Memory\n\n## Session handoff\n\nStored note\n\n- Phase: build\n\n## Learnings\n\n- Kept\n",
    "tasks.md": "## Now\n\n## Roadmap\n\n- Stored idea\n",
}


def leave_notes(project, branch, *ideas):
    for command in (("handoff", f"From {branch}."), *(("feature", idea) for idea in ideas), ("retro", ideas[0])):
        project.must(*command)
    project.commit()


def forge_merge(project, branch):
    project.git("switch", "--quiet", "main")
    project.git("-c", "core.hooksPath=/dev/null", "merge", "--no-ff", "--no-edit", branch)


def test_notes_of_branches_merge_without_a_driver_and_all_are_read(strict):
    strict.commit(STORED)
    start = strict.head
    for branch, idea in (("fix/a", "First"), ("fix-a", "Second")):
        strict.git("switch", "--quiet", "--create", branch, start)
        leave_notes(strict, branch, idea, "Shared thought")
        assert strict.must("context", "--json").json["parts"][0]["text"].startswith(f"From {branch}.")
        assert "Stored note" in strict.must("context").out
    strict.git("switch", "--quiet", "main")
    leave_notes(strict, "main", "Own idea")
    forge_merge(strict, "fix/a")
    forge_merge(strict, "fix-a")
    context = strict.must("context").out
    assert context.index("From main.") < context.index("From fix-a.") < context.index("From fix/a.")
    assert strict.must("audit", f"{start}..HEAD").rules == []
    assert "already listed" in strict.must("feature", "second").out
    assert strict.must("promote", "shared", "--json").json["task"] == "Shared thought"
    promoted = [strict.must("promote", "--json").json["task"] for _ in range(4)]
    assert promoted == ["Stored idea", "Own idea", "First", "Second"]
    assert "the roadmap is empty" in strict.gates("promote").err
    assert strict.git("show", ":tasks.md").count("- [ ] ") == 5 and not strict.git(
        "ls-files", ".harness/archive/roadmap"
    )


def test_a_branch_keeps_one_handoff_and_its_last_note(project):
    project.commit(STORED)
    project.git("switch", "--quiet", "--create", "side")
    assert project.must("handoff", "--json").json["handoff"].startswith("Stored note\n")
    project.must("handoff", "Mine")
    project.commit()
    path = project.must("handoff", "--json").json["path"]
    assert project.read(path).startswith("Mine\n") and project.git("ls-files", ".harness/archive") == path
    assert project.read(MEMORY) == STORED[MEMORY]


def test_two_people_who_reuse_a_branch_name_do_not_conflict(project):
    for person in ("before", "one", "two"):
        project.git("switch", "--quiet", "--create", "patch", "main")
        project.must("handoff", f"From {person}")
        project.commit()
        project.git("branch", "--move", person)
        if person == "before":
            forge_merge(project, person)
    forge_merge(project, "one")
    forge_merge(project, "two")
    assert "From two" in project.must("context").out


def test_an_idea_is_promoted_before_it_was_ever_committed(project):
    project.git("switch", "--quiet", "--create", "side")
    project.must("feature", "Soon")
    project.must("promote")
    assert project.read("tasks.md") == "# Tasks\n\n## Now\n\n- [ ] Soon\n" and project.staged == ["tasks.md"]


def test_notes_that_are_kept_out_of_git_stay_out_on_a_branch(project):
    project.commit({".gitignore": f"tasks.md\n{MEMORY}\n"})
    project.write(STORED)
    project.git("switch", "--quiet", "--create", "side")
    project.must("feature", "Private")
    project.must("handoff", "Private")
    assert project.staged == [] and all("Private" in project.read(path) for path in STORED)


def test_context_is_in_reading_order_and_bounded(project):
    project.write({f".harness/archive/{n:04d}-decision-x.md": record(f"Choice {n}.") for n in range(1, 6)})
    project.write(
        {MEMORY: "## Project\n\nA shop\n\n## Session handoff\n\nResume here\n", "tasks.md": "## Now\n- [ ] Pay\n"}
    )
    project.write(
        {".harness/rules.md": "- A rule \x1b[2J\n" * 50_000, "ACCEPTANCE.md": "- [x] Proved\n- [ ] Unproved\n"}
    )
    text = project.must("context").out
    order = [
        text.index(part)
        for part in ("Resume here", "A shop", "A rule", "Choice 5.", "Choice 3.", "Pay", "Unproved", "next ")
    ]
    assert order == sorted(order) and len(text) <= 10_000
    assert "Choice 2." not in text and "- Proved" not in text and "\x1b" not in text


def test_commands_at_once_lose_nothing(project):
    commands = [["feature", f"Idea {n}"] for n in range(5)] + [
        ["decide", f"Choice {n}", "--why", "So"] for n in range(4)
    ]
    running = [subprocess.Popen([PROGRAM, *args], cwd=project.path, stdin=subprocess.DEVNULL) for args in commands]
    assert [process.wait() for process in running] == [0] * 9
    assert project.git("show", ":tasks.md").count("- Idea") == 5
    assert [path.split("/")[-1][:4] for path in project.staged[:4]] == ["0001", "0002", "0003", "0004"]


def test_a_write_that_fails_leaves_the_old_file_whole(project):
    project.write({"tasks.md": (tasks := "## Roadmap\n" + "- An idea\n" * 1000)})

    def fill_the_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))

    environment = {**os.environ, "PYTHONDONTWRITEBYTECODE": "1"}
    options = {"cwd": project.path, "env": environment, "capture_output": True, "preexec_fn": fill_the_disk}
    result = subprocess.run([PROGRAM, "feature", "One more"], **options)
    assert result.returncode == 2 and b"tasks.md: cannot be written" in result.stderr
    assert project.read("tasks.md") == tasks and project.git("status", "--porcelain") == "?? tasks.md"


@pytest.mark.parametrize(
    ("link", "command"),
    [
        (".harness", ["phase", "plan"]),
        (".harness", ["init"]),
        (".harness/archive", ["decide", "X", "--why", "So"]),
        (".harness/plans", ["next", "X"]),
        (".harness/receipts", ["verify"]),
        ("tasks.md", ["feature", "X"]),
        (MEMORY, ["handoff"]),
        ("report.html", ["report", "--html", "report.html"]),
    ],
)
def test_nothing_is_written_through_a_link(project, tmp_path, link, command):
    outside = tmp_path / "outside"
    outside.mkdir()
    (project.path / link).parent.mkdir(exist_ok=True)
    (project.path / link).symlink_to(outside / "file" if "." in link[1:] else outside)
    result = project.gates(*command)
    assert result.code == 2 and "symbolic link" in result.err and list(outside.iterdir()) == []
