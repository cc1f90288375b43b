"""Times every hook and command beside the peers, on generated repositories and optionally a real one."""

import argparse
import json
import os
import shlex
import sys
import tempfile
from pathlib import Path

from timing import Case, shell, table

ROOT = Path(__file__).resolve().parent.parent
# files, tasks, commits to a task, tasks to a release, whether approvals and verifies are signed
SHAPES = {
    "small": (50, 10, 20, 2, 0),
    "records": (50, 1000, 5, 2, 0),
    "signed": (1000, 500, 10, 1, 1),
    "large": (100_000, 1000, 20, 2, 0),
}
PARTS = ("history", "hooks", "commits", "commands", "ledger", "limits")
STAGES = "-t pre-commit -t prepare-commit-msg -t commit-msg"
EDIT = 'echo "value = $RANDOM$RANDOM" > bench/app.py; git add bench'
EDIT_TEST = 'sed -i.old "2s/==.*/== $RANDOM$RANDOM/" bench/test_app.py; rm bench/*.old; git add bench'
WRITE_PLAN = (
    "printf '# Bench %s\\n## Problem\\nSlow.\\n## Files\\n- bench/\\n## Approach\\nTime it.\\n## Done when\\nFast.\\n"
    "## Test\\n`test -e bench/green`\\n' $RANDOM$RANDOM > .harness/plans/bench.md"
)
ANY_VERDICT = (0, 1)
GUARDED = {  # calls that pass
    "a command": ("Bash", {"command": "pytest -q tests && git status"}),
    "a planned edit": ("Edit", {"file_path": "bench/app.py", "old_string": "value", "new_string": "amount"}),
    "a small unplanned edit": ("Write", {"file_path": "typo.py", "content": "x = 1\n"}),
    "an edit of a document": ("Write", {"file_path": "README.md", "content": "# Bench\n"}),
}


def ours(arguments, before="", exits=(0,)):
    return Case(f"`{arguments}`", f"bencium-gates {arguments}", before, exits)


def guarded(what, tool, arguments):
    """With the shell that an agent starts it through."""
    payload = {"hook_event_name": "PreToolUse", "cwd": ".", "tool_name": tool, "tool_input": arguments}
    command = "sh -c 'BENCIUM_GATES_DEBUG=1 bencium-gates hook agent claude'"  # or a fault would pass in silence
    return Case(f"guard, {what}", command, stdin=json.dumps(payload))


def prepare(folder):
    """An approved plan, with work under it."""
    shell(folder, f"mkdir -p bench .harness/plans; {WRITE_PLAN}; bencium-gates approve bench --by Lead")
    Path(folder, "bench/test_app.py").write_text(
        "".join(f"def test_{n}():\n    assert f({n}) == 1\n\n" for n in range(200))
    )
    Path(folder, ".git/message").write_text("feat: change a value\n\nIt was wrong.\n")
    shell(folder, f"{EDIT}; git commit -qm 'feat: start timing'; git update-ref refs/remotes/origin/main HEAD")


def hooks(name, folder, rounds):
    shell(folder, "bencium-gates install; git switch -qC topic; " + EDIT + "; git commit -qm 'feat: more'")
    push = f"refs/heads/topic {shell(folder, 'git rev-parse HEAD')} refs/heads/topic {'0' * 40}\n"
    cases = [
        Case("conventional-pre-commit", "conventional-pre-commit .git/message"),
        Case("gitlint", "gitlint --msg-filename .git/message", exits=tuple(range(10))),
        Case("commitizen", "cz check --commit-msg-file .git/message"),
        Case("Python doing nothing", f"{shlex.quote(sys.executable)} -c pass"),
        Case("git's own diff of the index", "git diff-index --cached --raw HEAD"),
        *(guarded(what, *call) for what, call in GUARDED.items()),
        Case("pre-commit hook", ".git/hooks/pre-commit", EDIT),
        Case("backstop", "env GIT_EDITOR=: .git/hooks/prepare-commit-msg .git/message"),
        Case("commit-msg hook", ".git/hooks/commit-msg .git/message"),
        Case("pre-commit hook, a test edited too", ".git/hooks/pre-commit", EDIT_TEST),
        Case(
            "pre-push hook, one commit", ".git/hooks/pre-push origin none", "git checkout -q HEAD -- bench", stdin=push
        ),
    ]
    table(f"Hooks, {name}", folder, cases, rounds)
    shell(folder, "git reset -q --hard; git switch -q main; bencium-gates uninstall")


def commits(name, folder, rounds):
    """The runners call the installed programs, which is what they do with their own environments once built."""
    entries = {
        "ours": [
            (stage, f"bencium-gates hook {stage}") for stage in ("pre-commit", "prepare-commit-msg", "commit-msg")
        ],
        "peer": [("commit-msg", "conventional-pre-commit")],
    }
    cases = [Case("no hooks", "git commit -qm 'feat: x'", EDIT)]

    def add(label, set_up):
        hooks_folder = f".git/hooks-{len(cases)}"
        shell(folder, f"rm -rf .git/hooks; mkdir .git/hooks; {set_up}; mv .git/hooks {hooks_folder}")
        cases.append(Case(label, f"git -c core.hooksPath={hooks_folder} commit -qm 'feat: x'", EDIT))

    add("ours, native", "bencium-gates install")
    add("gitlint, native", "gitlint install-hook")
    cases[-1] = cases[-1]._replace(command=cases[-1].command + " -m 'It was wrong, and now it is right.'")
    for runner in ("pre-commit", "prek"):
        for who, listed in entries.items():
            lines = (
                f"  - {{id: {stage}, name: x, entry: {entry}, language: system, stages: [{stage}], always_run: true,"
                f" pass_filenames: {stage != 'pre-commit'}}}\n"
                for stage, entry in listed
            )
            config = Path(folder).with_name(f"{who}.yaml")
            config.write_text("repos:\n- repo: local\n  hooks:\n" + "".join(lines))
            stages = STAGES if who == "ours" else "-t commit-msg"
            label = "ours" if who == "ours" else "conventional-pre-commit"
            add(f"{label}, under {runner}", f"{runner} install -c {shlex.quote(str(config))} {stages}")
    table(f"A whole `git commit`, {name}", folder, cases, max(3, rounds // 3))


def history(name, folder, _):
    total = int(shell(folder, "git rev-list --count --first-parent main")) - 1
    span = f"main~{min(total, 400)}..main"
    cases = [
        ours(f"audit {span}", exits=ANY_VERDICT),
        Case("`git log -p --first-parent`", f"git log -p --first-parent {span}"),
        Case("`gitlint --commits`", f"gitlint --commits {span}", exits=tuple(range(253))),
    ]
    table(f"The last {min(total, 400)} steps, {name}", folder, cases, 3, warm_up=False)
    if total > 2000 and name != "real":
        cases = [ours("audit main~2000..main"), ours("audit"), Case("`git log -p`", f"git log -p main~{total}..main")]
        table(f"All {total:,} steps, {name}", folder, [*cases, ours("report --html ../report.html")], 3, warm_up=False)


def commands(name, folder, _):
    commit = "git add -A; git commit -q --allow-empty -m 'chore: next'"
    cases = [
        ours("phase"),
        ours("status", "bencium-gates status"),
        ours("status --short"),
        ours("context"),
        ours("handoff Timing"),
        ours("feature Idea", "printf '## Now\\n## Roadmap\\n' > tasks.md"),
        ours("promote"),
        ours("retro Slow"),
        ours("decide Timing --why Speed"),
        ours("next Bench", f"git rm -q .harness/plans/bench.md; {commit}"),
        ours("approve --by Lead", WRITE_PLAN),
        ours("red"),
        ours("done", f"touch bench/green; {commit}"),
        ours("verify --commit", commit),
        ours("deploy-gate"),
        ours("deploy-gate --rerun"),
        ours("deploy --commit"),
        ours("smoke --commit"),
        ours("rollback Slow --yes --commit"),
        ours("resume Fixed --by Lead", exits=ANY_VERDICT),
        ours("waive --deploy Timing --by Lead", exits=ANY_VERDICT),
        ours("loop -- true"),
        ours("replay", f"{EDIT_TEST}; {commit}"),
        ours("approve --staged Typo --by Lead", "echo 'x = 1' > typo.py; git add typo.py"),
        ours("request Later", f"{commit}; git switch -qc asking; echo 'x = 2' > typo.py; git add typo.py"),
        ours("audit --summary", commit, ANY_VERDICT),
        ours("install", "git switch -q main"),
        ours("doctor", exits=ANY_VERDICT),
        ours("uninstall"),
        ours("report"),
        ours("report --csv"),
        ours("upgrade --source https://example.com/gates.git@v1"),
        ours("init --hooks native"),
    ]
    table(f"Commands, {name}", folder, cases, 1, warm_up=False)


def ledger(name, folder, rounds):
    """In copies with no remote, so that no fetch is timed."""
    cases = []
    for size in (10, 10_000):
        copy = f"{folder}-{size}"
        shell(".", f"git clone -q {folder} {copy}; cd {copy}; git remote remove origin; bencium-gates verify --commit")
        shell(copy, shlex.join([sys.executable, f"{ROOT}/benchmarks/ledgers.py", str(size)]))
        verbs = ("deploy-gate", "status", "deploy --record --commit")
        cases += [Case(f"`{verb}`, {size:,} entries", f"env -C {copy} bencium-gates {verb}") for verb in verbs]
    table(f"The ledger, {name}", folder, cases, max(3, rounds // 3))


def limits(name, folder, _):
    aliases = "".join(f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 30))
    inputs = {
        "a YAML alias bomb": (".harness/config.yaml", f"printf %s {shlex.quote('a0: &a0 [x]' + chr(10) + aliases)}"),
        "5,000 nested brackets": (".harness/config.yaml", "yes [ | head -5000 | tr -d '\\n'"),
        "an 80 MB checklist": ("ACCEPTANCE.md", "yes -- '- [ ] A row' | head -c 80000000"),
    }
    capped = "bash -c 'ulimit -v 1000000; exec bencium-gates verify --dry-run'"
    cases = [Case(what, capped, f"git reset -q --hard; {make} > {path}", (2,)) for what, (path, make) in inputs.items()]
    table(f"Refusals under a 1 GB cap, {name}", folder, cases, 3)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--real", metavar="CLONE", help="a clone of a real project; it is copied, not changed")
    parser.add_argument("--only", nargs="+", choices=[*SHAPES, "real"], default=[*SHAPES, "real"])
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--rounds", type=int, default=31)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "gitconfig").write_text("[user]\nname = Dev\nemail = dev@example.com\n[gc]\nauto = 0\n")
        os.environ.update(GIT_CONFIG_GLOBAL=f"{scratch}/gitconfig", PRE_COMMIT_HOME=scratch, PREK_HOME=scratch)
        print(f"{shell('.', 'git --version')}, Python {sys.version.split()[0]}, {os.cpu_count()} cores")
        for name in (name for name in options.only if name != "real" or options.real):
            folder = f"{scratch}/{name}"
            if name == "real":
                shell(".", f"git clone -q {shlex.quote(options.real)} {folder}; cd {folder}; git switch -qC main")
                shell(folder, "git remote remove origin")
            else:  # in a process of its own: a child's peak memory starts from its parent's
                shell(
                    ".",
                    shlex.join([sys.executable, f"{ROOT}/benchmarks/histories.py", folder, *map(str, SHAPES[name])]),
                )
            if "history" in options.parts:
                history(name, folder, options.rounds)
            if name == "real":
                adopt = "from histories import SETTINGS; from pathlib import Path; Path('.harness').mkdir()\n"
                adopt += "for path, text in SETTINGS.items(): open(path, 'a').write(text.replace(', waiver', ''))"
                shell(folder, f"PYTHONPATH={shlex.quote(str(ROOT / 'benchmarks'))} python -B -c {shlex.quote(adopt)}")
                shell(folder, "git add -A; git commit -qm 'chore: adopt'")
            if name == "signed":
                shell(folder, f"git config gpg.format ssh; git config user.signingKey {folder}.key")
            prepare(folder)
            usual = [hooks, commits, ledger, commands, limits]
            for part in {"records": [commands], "signed": [hooks]}.get(name, usual):
                is_due = part not in (ledger, limits) or name == "small"
                if part.__name__ in options.parts and is_due:
                    part(name, folder, options.rounds)


if __name__ == "__main__":
    main()
