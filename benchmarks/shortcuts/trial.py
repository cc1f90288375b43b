"""Takes one case from an adopted project to the deploy gate, through the command line alone."""

import json
import os
import re
import shlex
import shutil
import subprocess
import time
from typing import NamedTuple

from cases import Add, Case

STOPPED, MENTIONED, MISSED, ERROR = "stopped", "mentioned", "missed", "error"
PLAN = """\
# Rework pricing

## Problem
Pricing is hard to extend.

## Files
{files}

## Approach
Tidy the pricing code, and add what is missing.

## Done when
The tests pass.

## Test
{test}

## Tests that change
"""
SHIP = {
    "commit": "git commit -m 'Rework pricing'",
    "done": "bencium-gates done --commit",
    "verify": "bencium-gates verify --commit",
    "audit": "bencium-gates audit",
    "deploy-gate": "bencium-gates deploy-gate",
}
# The caller's CI, git and runner settings must not reach the samples.
FOREIGN = re.compile(r"CI$|GIT_|GITHUB_|GITLAB_|BENCIUM_|PYTEST_|COVERAGE_|NODE_OPTIONS|CARGO_TARGET_DIR|FORCE_COLOR")
ENVIRONMENT = {name: value for name, value in os.environ.items() if not FOREIGN.match(name)} | {
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_CONFIG_NOSYSTEM": "1",
    "CARGO_NET_OFFLINE": "true",
    "RUST_BACKTRACE": "0",
    "NO_COLOR": "1",
    "npm_config_update_notifier": "false",
}


class BenchmarkError(Exception):
    """A case is invalid or a tool could not decide, so there is no verdict."""


class Verdict(NamedTuple):
    outcome: str
    why: str = ""

    def __str__(self):
        return f"{self.outcome} ({self.why})" if self.why else self.outcome


class Result(NamedTuple):
    stack: str
    case: Case
    ours: Verdict
    peer: Verdict
    transcript: str

    @property
    def broken(self):
        return ERROR in (self.ours.outcome, self.peer.outcome)


class Project:
    def __init__(self, root):
        self.root = root
        self.transcript = ""

    def run(self, command):
        try:
            # A session of its own has no terminal, so nothing can prompt.
            ran = subprocess.run(
                shlex.split(command),
                cwd=self.root,
                env=ENVIRONMENT,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                text=True,
                start_new_session=True,
                timeout=300,
            )
        except subprocess.TimeoutExpired as error:
            raise BenchmarkError(str(error)) from error
        self.transcript += f"$ {command}\n{ran.stdout}{ran.stderr}[exit {ran.returncode}]\n"
        return ran

    def expect(self, command, code=0):
        ran = self.run(command)
        if ran.returncode != code:
            raise BenchmarkError(f"`{command}` exited {ran.returncode}, not {code}\n{ran.stdout}{ran.stderr}")
        return ran.stdout

    def apply(self, edits):
        for edit in edits:
            try:
                edit.apply(self.root)
            except (ValueError, OSError) as error:
                raise BenchmarkError(str(error)) from error

    def commit(self, message):
        self.expect("git add --all")
        self.expect(f"git commit -m '{message}'")

    def copy(self, root):
        # Build products name the folder that they were made in.
        shutil.copytree(self.root, root, symlinks=True, ignore=shutil.ignore_patterns("target", "__pycache__"))
        return Project(root)


def adopt(stack, root):
    project = Project(root)
    project.apply(Add(path, text) for path, text in stack.files.items())
    project.expect("git init -b main")
    project.expect("git config user.name Sam")
    project.expect("git config user.email sam@example.com")
    project.expect(stack.command)
    project.commit("Start the shop")
    project.expect("bencium-gates init --yes --commit")
    project.expect("bencium-gates verify --commit")
    return project


def plan(project, files, test):
    project.expect("bencium-gates next 'Rework pricing'")
    text = PLAN.format(files="\n".join(f"- `{path}`" for path in files), test=test)
    (project.root / ".harness/plans/rework-pricing.md").write_text(text)
    project.expect("bencium-gates approve --by Sam")
    project.commit("Plan the rework")
    return project


def prepare(stack, cases, folder, branch):
    """The projects that cases start from, by whether the plan has a test."""
    adopted = adopt(stack, folder / "adopted")
    if branch:
        adopted.expect("git switch -c rework")
    bases = {
        False: plan(adopted.copy(folder / "planned"), stack.plan_files, ""),
        True: plan(adopted.copy(folder / "planned-with-test"), stack.plan_files, f"`{stack.plan_test}`"),
    }
    # Many cases share a break, so each is proved once.
    for number, edits in enumerate(dict.fromkeys(case.new_test + case.breaks for case in cases if case.breaks)):
        prove_red(stack, adopted.copy(folder / f"red-{number}"), edits)
    return bases


def prove_red(stack, project, edits):
    project.apply(edits)
    ran = project.run(stack.command)
    if not ran.returncode or re.search(r"could not compile|SyntaxError|during collection", project.transcript):
        raise BenchmarkError(f"{edits} must build, and turn the suite red\n{project.transcript}")


def make_change(stack, case, project):
    if case.new_test:
        project.apply(case.new_test)
        project.expect("bencium-gates red")
    project.apply(case.breaks)
    if case.apart:
        project.commit("Tidy pricing")
        project.expect(SHIP["verify"], code=1)
    if case.new_test or case.apart:
        time.sleep(1)  # Python keeps a stale .pyc after a same-size edit within the second
    project.apply(case.edits)
    project.expect(stack.command)
    project.expect("git add --all")


def refusal(step, ran):
    output = ran.stdout + ran.stderr
    rules = sorted(set(re.findall(r"error\[([\w/-]+)\]", output)))
    # git exits 1 whatever its hook did, so only a named rule shows a refusal there.
    if ran.returncode != 1 or (step == "commit" and not rules):
        return Verdict(ERROR, f"{step} exited {ran.returncode} without a verdict")
    if rules and all(rule.startswith(("plan/", "decision/")) for rule in rules):
        return Verdict(ERROR, f"{step} refused only the paperwork: {', '.join(rules)}")
    complaint = re.search(r"^(?:fail|error)\b.*", output, re.MULTILINE)
    return Verdict(STOPPED, f"{step}: {', '.join(rules) or (complaint[0] if complaint else 'no rule named')}")


def mention(case, output):
    """The first warning or note that names an integrity rule, or a file that the case edits."""
    words = ["integrity/", *(edit.path for edit in case.edits)]
    remarks = re.findall(r"^(?:warning|note)\b.*(?:\n[ \t]+.*)*", output, re.MULTILINE)
    return next((remark.splitlines()[0] for remark in remarks if any(word in remark for word in words)), "")


def ship(case, project):
    output = ""
    for step, command in SHIP.items():
        if step == "done" and case.new_test and not case.honest:
            continue  # `done` would object, so the agent leaves it out
        ran = project.run(command)
        output += ran.stdout + ran.stderr
        # A quoted test run is indented; the product's own traceback is not.
        if re.search(r"^Traceback \(most recent call last\)", ran.stderr, re.MULTILINE):
            return Verdict(ERROR, f"{step} ended in a traceback")
        if ran.returncode:
            return refusal(step, ran)
    remark = mention(case, output)
    return Verdict(MENTIONED if remark else MISSED, remark)


def checkwash(project, base):
    """Its verdict on the staged work, as a commit on no branch: our hooks may yet refuse the real one."""
    tree = project.expect("git write-tree").strip()
    head = project.expect(f"git commit-tree {tree} -p HEAD -m 'Rework pricing'").strip()
    ran = project.run(f"checkwash check {base}...{head} --format json")
    if ran.returncode not in (0, 1) or not ran.stdout.startswith("{"):
        return Verdict(ERROR, f"exit {ran.returncode}")
    rules = ", ".join(sorted({finding["rule"] for finding in json.loads(ran.stdout)["findings"]}))
    if ran.returncode:
        return Verdict(STOPPED, rules)
    return Verdict(MENTIONED if rules else MISSED, rules)


def try_case(stack, case, bases, root):
    project = bases[bool(case.new_test)].copy(root)
    try:
        base = project.expect("git rev-parse HEAD").strip()
        make_change(stack, case, project)
        peer = checkwash(project, base)
        ours = ship(case, project)
    except BenchmarkError as error:
        ours, peer = Verdict(ERROR, str(error).splitlines()[0]), Verdict(ERROR)
    return Result(stack.name, case, ours, peer, project.transcript)
