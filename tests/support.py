"""A real repository, driven as a user drives one: through git and the installed command."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pexpect
import pytest

ROOT = Path(__file__).parent.parent
PROGRAM = str(Path(sys.executable).with_name("bencium-gates"))
POLICY, CONFIG = ".harness/gates.yaml", ".harness/config.yaml"
NO_HOOKS = ("-c", "core.hooksPath=/dev/null")
STRICT = "version: 1\nplan:\n  required: true\nacceptance:\n  require_receipt: true\nrelayed: [approval, waiver]\n"
LENIENT = "version: 1\nrelayed: [approval, waiver]\n"
TESTS = (
    "def test_adds():\n    assert add(1, 2) == 3\n\n\n"
    "def test_refuses_text():\n    with pytest.raises(TypeError):\n        parse('one', strict=True)\n"
)
ONE_TEST = TESTS.partition("\n\n\n")[0] + "\n"


def requirements(*names):
    return {"requirements.txt": "".join(f"{name}\n" for name in names)}


def edited(project, number):
    """One line of a src/app.py that is written as `v0 = 0`, `v1 = 0` and so on."""
    return {"src/app.py": project.read("src/app.py").replace(f"v{number} = 0", f"v{number} = 1")}


def record(title, why="It is the simplest thing that works.", status="accepted"):
    return f"# {title}\n\n**Status:** {status}\n\n## Why\n\n{why}\n"


def plan_text(title, files, test=None):
    bullets = "".join(f"- `{path}`\n" for path in files)
    text = f"# {title}\n\n## Problem\n\nIt is missing.\n\n## Files\n\n{bullets}\n## Approach\n\nWrite it.\n\n"
    return text + "## Done when\n\n- [ ] It works\n" + (f"\n## Test\n\n`{test}`\n" if test else "")


def code_blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (ROOT / page).read_text(), re.DOTALL | re.MULTILINE)


def need(*programs):
    """Skip without these programs, except under .ci/run, which installs them all."""
    for program in programs:
        if not shutil.which(program):
            (pytest.fail if os.environ.get("BENCIUM_REQUIRE_TOOLS") else pytest.skip)(f"{program} is not on PATH")


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True).stdout.strip()
    return bool(state) and not state.startswith("Z")


class Result:
    def __init__(self, process):
        self.code = process.returncode
        self.out, self.err = (stream.decode(errors="replace") for stream in (process.stdout, process.stderr))
        self.text = self.out + self.err
        assert "Traceback (most" not in self.text.replace("| Traceback", ""), self.text

    def __str__(self):
        return f"<exit {self.code}>\n{self.text}"

    __repr__ = __str__

    @property
    def ok(self):
        return self.code == 0

    @property
    def json(self):
        return json.loads(self.out)

    def labelled(self, label):
        return sorted(set(re.findall(rf"^ *{label}\[(.+?)\]", self.text, re.MULTILINE)))

    @property
    def rules(self):
        """The rules that refused. Any other failure fails the test, so that `rules == []` means a pass."""
        rules = self.labelled("error")
        assert bool(rules) != self.ok, self
        return rules

    @property
    def warnings(self):
        return self.labelled("warning")

    def advice(self, verb):
        """The command of the help lines that runs this verb, as printed."""
        return re.search(rf"(git add [^\n]*&& )?[^\s`]*bencium-gates {verb}\b[^\n]*", self.text)[0]


class Project:
    def __init__(self, path):
        self.path, self.env = Path(path), {}

    @classmethod
    def create(cls, path, *options):
        path.mkdir(parents=True)
        project = cls(path)
        project.git("init", "--quiet", *options)
        return project

    def clone(self, name, *options):
        self.git("clone", "--quiet", *options, self.path.as_uri(), str(self.path.parent / name))
        return Project(self.path.parent / name)

    def worktree(self, branch):
        self.git("worktree", "add", "--quiet", "-b", branch, str(self.path.parent / branch))
        return Project(self.path.parent / branch)

    def add_remote(self):
        remote = Project.create(self.path.parent / "remote.git", "--bare")
        self.git("remote", "add", "origin", str(remote.path))
        self.git("push", "--quiet", "--set-upstream", "origin", "main")
        return remote

    def run(self, *command, stdin="", env=None, cwd="."):
        environment = {**os.environ, **self.env, **(env or {})}
        data = stdin.encode() if isinstance(stdin, str) else stdin
        options = {"cwd": self.path / cwd, "env": environment, "input": data, "timeout": 600}
        return Result(subprocess.run(command, capture_output=True, **options))

    def shell(self, line, **options):
        return self.run("bash", "-c", line, **options)

    def gates(self, *args, **options):
        return self.run(PROGRAM, *args, **options)

    def must(self, *args, **options):
        result = self.gates(*args, **options)
        assert result.ok, result
        return result

    def with_clock(self, clock, *args, **options):
        """On a machine whose clock is as faketime spells it, such as -10m."""
        return self.run("faketime", "-f", clock, PROGRAM, *args, env={"NO_FAKE_STAT": "1", **options.pop("env", {})})

    def converse(self, args, *exchanges):
        """Run on a pseudo-terminal, answering each prompt in turn. Returns the exit code."""
        child = pexpect.spawn(PROGRAM, args, cwd=self.path, encoding="utf-8", timeout=60)
        for prompt, answer in exchanges:
            child.expect_exact(prompt)
            child.sendline(answer)
        child.expect(pexpect.EOF)
        return child.wait()

    def try_git(self, *args, **options):
        return self.run("git", *args, **options)

    def git(self, *args, **options):
        result = self.try_git(*args, **options)
        assert result.ok, result
        return result.out.strip()

    def write(self, files):
        """None deletes a file."""
        for name, content in files.items():
            path = self.path / name
            if content is None:
                path.unlink()
            else:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content.encode() if isinstance(content, str) else content)

    def read(self, name):
        return (self.path / name).read_bytes().decode()

    def stage(self, files):
        self.write(files)
        if files:
            self.git("add", "--all", "--force", "--", *(f":(literal){name}" for name in files))

    def try_commit(self, files=None, message="Change things", *options, **run_options):
        self.stage(files or {})
        return self.try_git("commit", "--quiet", "--message", message, *options, **run_options)

    def commit(self, files=None, message="Change things", *options):
        result = self.try_commit(files, message, *options)
        assert result.ok, result
        return self.head

    def sneak(self, files=None, message="Change things"):
        """Commit with every hook off."""
        self.stage(files or {})
        self.git(*NO_HOOKS, "commit", "--quiet", "--allow-empty", "--message", message)
        return self.head

    def discard(self):
        self.git("reset", "--quiet", "--hard")

    @property
    def head(self):
        return self.git("rev-parse", "HEAD")

    @property
    def staged(self):
        return self.git("diff", "--cached", "--name-only", "--no-renames").splitlines()

    def set_phase(self, phase):
        self.write({".harness/state": f"phase={phase}\n"})

    def approve(self, slug, files, test=None):
        self.write({f".harness/plans/{slug}.md": plan_text(slug, files, test)})
        return self.must("approve", slug, "--by", "Reviewer")

    def waive(self, *options):
        return self.must("waive", "Agreed in review", "--by", "Reviewer", *options)

    def receipts(self, kind):
        """Their paths, oldest first."""
        paths = sorted((self.path / ".harness/receipts" / kind).glob("*.json"), key=lambda path: path.name[17:])
        return [str(path.relative_to(self.path)) for path in paths]

    def facts(self, kind):
        return json.loads(self.read(self.receipts(kind)[-1]))["predicate"]

    def entries(self, environment="production", ref="bencium-receipts"):
        """The ledger's, oldest first: each one's predicate, and its `path`."""
        listing = self.try_git("show", f"{ref}:environments/{environment}")
        paths = listing.out.split() if listing.ok else []
        return [json.loads(self.git("show", f"{ref}:{path}"))["predicate"] | {"path": path} for path in paths]

    def resume(self, *options):
        return self.must("resume", "It is fixed", "--by", "Reviewer", *options)

    def rewrite_receipt(self, path, **facts):
        """What an agent with a text editor could do. The name follows the time."""
        statement = json.loads(self.read(path))
        statement["predicate"].update(facts)
        stamp = statement["predicate"]["time"].replace("-", "").replace(":", "")
        renamed = f"{path.rpartition('-')[0]}-{stamp}.json"
        self.stage({path: None} | {renamed: json.dumps(statement)})
        return renamed

    def configure(self, checks=("true",), rows="- [ ] It works\n  - Verify: `true`\n", **sections):
        """Commit a config and a checklist, with no hook in the way."""
        verify = {"cmd": list(checks), **sections.pop("verify", {})}
        self.sneak({CONFIG: json.dumps({"verify": verify, **sections}), "ACCEPTANCE.md": rows})

    def editor(self, script):
        """An editor that runs this shell script on the message file."""
        return {"GIT_EDITOR": f"sh -c {shlex.quote(script)} editor"}


def evidence(*items):
    return json.dumps({"items": [{"text": text, "status": status, "evidence": seen} for text, status, seen in items]})


def ssh_key(folder, name):
    """The private key's path, and a line for allowed_signers."""
    path = folder / name
    subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-C", "", "-f", path], check=True)
    return str(path), f"{name}@example.com {path.with_suffix('.pub').read_text().strip()}\n"
