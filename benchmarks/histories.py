"""Makes a repository whose history is that of a team working under the gates.

Usage: histories.py FOLDER FILES TASKS COMMITS_PER_TASK TASKS_PER_RELEASE IS_SIGNED
"""

import subprocess
import sys
from pathlib import Path

from bencium_gates.formats.json_file import canonical
from bencium_gates.formats.plans import plan_digest
from bencium_gates.formats.text import sha256
from bencium_gates.receipts import KINDS
from bencium_gates.receipts.receipt import timestamp
from bencium_gates.receipts.signing import sign

START = 1_700_000_000
ROWS = [f"Promise {number} holds" for number in range(20)]
RUN = {"cmd": "true", "exit": 0}
SETTINGS = {
    ".gitignore": ".harness/state\n",
    ".harness/gates.yaml": "plan: {required: true}\nacceptance: {require_receipt: true}\nrelayed: [approval, waiver]\n",
    ".harness/config.yaml": "verify:\n  cmd: 'true'\ndeploy:\n  cmd: 'true'\nrollback:\n  cmd: 'true'\n",
    "ACCEPTANCE.md": "".join(f"- [ ] {row}\n  - Verify: `true`\n\n" for row in ROWS)
    + "- [deployed] It is live\n  - Verify: `true`\n",
}


def plan(title, files):
    bullets = "".join(f"- `{path}`\n" for path in files)
    return f"# {title}\n## Problem\nMissing.\n## Files\n{bullets}## Approach\nWrite it.\n## Done when\nIt works.\n"


def source_path(number):
    return f"src/area{number // 1000}/part{number // 25 % 40}/module{number}.py"


def module(name, version):
    return "".join(
        f"def {name}_{n}(value):\n    return value + {n + (version if n == 0 else 0)}\n\n\n" for n in range(20)
    )


def tests(count):
    return "".join(f"def test_case_{n}():\n    assert compute({n}) == {n * 2}\n\n\n" for n in range(count))


class History:
    def __init__(self, stream, key, branch="main"):
        self.stream, self.key, self.branch, self.clock = stream, key, branch, START

    def commit(self, message, files):
        self.clock += 600
        write = self.stream.write
        write(f"commit refs/heads/{self.branch}\ncommitter Dev <dev@example.com> {self.clock} +0000\n".encode())
        write(f"data {len(message)}\n{message}\n".encode())
        for path, content in files.items():
            data = content.encode() if isinstance(content, str) else content
            write(
                f"D {path}\n".encode()
                if data is None
                else b"M 100644 inline %b\ndata %d\n%b\n" % (path.encode(), len(data), data)
            )

    def receipt(self, kind, digest, **facts):
        when = timestamp(self.clock)
        statement = KINDS[kind].statement_of(kind, digest, {"time": when, "by": "Dev", **facts})
        path, data = KINDS[kind].path_for(digest, when), canonical(statement)
        is_signed = self.key and kind in ("approval", "verify")
        return {path: data} | ({f"{path}.sig": sign(data, kind, self.key)} if is_signed else {})

    def trial(self, kind, digest, rows):
        entries = [
            {"text": row, "status": "pass", "method": "run", "proofs": ["Verify: true"], "runs": [RUN]} for row in rows
        ]
        checks = [{"name": "tests", "status": "pass", **RUN}]
        return self.receipt(kind, digest, result="PASSED", configuration=[], checks=checks, rows=entries)

    def task(self, number, file_count, commits, is_released):
        title, path, test = f"Task {number}", f".harness/plans/task-{number}.md", f"tests/test_task{number}.py"
        files = [source_path(number * 97 % file_count), test, f"db/migrations/{number:04d}_task.sql"]
        text = plan(title, files).encode()
        digest, content = plan_digest(text), sha256(title.encode())
        about = {"plan": path, "title": title}
        self.commit(
            f"docs: plan {title}",
            {path: text} | self.receipt("approval", digest, **about, files=files, alreadyChanged=[]),
        )
        record = (
            f"# {2 * number + 1:04d} - Add {files[2]}\n\n**Status:** accepted\n\n## Why\n\nThe task needs a table.\n"
        )
        decision = {
            f".harness/archive/{2 * number + 1:04d}-decision-table.md": record,
            files[2]: f"create table t{number}();\n",
        }
        self.commit("feat: add a table", decision | self.receipt("red", content, plan=path, run=RUN, tests={}))
        for step in range(commits - 4):
            edit = {files[0]: module(f"task{number}", step)} | ({test: tests(10 + step)} if step % 3 == 0 else {})
            self.commit(f"feat: step {step} of {title}", edit)
        archived = f".harness/archive/{2 * number + 2:04d}-plan-task-{number}.md"
        self.commit(
            f"chore: finish {title}",
            {path: None, archived: text} | self.receipt("done", digest, **about, archived=archived),
        )
        proof = self.trial("verify", content, ROWS)
        if is_released:
            smoke = self.trial("smoke", content, ["It is live"])
            basis = {"verify": next(iter(proof)), "smoke": next(iter(smoke))}
            proof |= smoke | self.receipt(
                "deploy", content, result="PASSED", stage="complete", gate="recorded", **basis
            )
        self.commit("chore: record a verify", proof)


def build(folder, file_count, tasks, commits_per_task, tasks_per_release, is_signed):
    key, settings = is_signed and f"{folder}.key", dict(SETTINGS)
    if key:
        subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key], check=True)
        settings[".harness/allowed_signers"] = "lead@example.com " + Path(f"{key}.pub").read_text()
        settings[".harness/gates.yaml"] += "signed: [approval, verify]\n"
    subprocess.run(["git", "init", "--quiet", "--initial-branch=main", folder], check=True)
    with subprocess.Popen(["git", "fast-import", "--quiet"], cwd=folder, stdin=subprocess.PIPE) as importer:
        history = History(importer.stdin, key)
        history.commit("feat: start", settings | {source_path(n): f"value = {n}\n" for n in range(file_count)})
        for number in range(tasks):
            history.task(number, file_count, commits_per_task, number % tasks_per_release == 0)
    # fast-import chains each tree onto the last, which no clone or gc would leave so.
    subprocess.run(["git", "repack", "-adfq"], cwd=folder, check=True)
    subprocess.run(["git", "reset", "--quiet", "--hard"], cwd=folder, check=True)


if __name__ == "__main__":
    build(sys.argv[1], *map(int, sys.argv[2:]))
