"""Measures what replay flags, and what it adds to verify's time, on a real project's commits that edit tests.

Run it with the Python that has bencium-gates installed, and with the project's own tools first on PATH. It rewrites the
clone's work tree as it goes, so use a spare clone. Each commit's two-step history stays as the branch replays/<id>.
"""

import argparse
import json
import resource
import statistics
import subprocess
import sys
from contextlib import chdir
from pathlib import Path
from typing import NamedTuple

from bencium_gates.readers.test_side import is_test_side

PROGRAM = Path(sys.executable).with_name("bencium-gates")
GIT = ("git", "-c", "core.hooksPath=/dev/null", "-c", "user.name=Bench", "-c", "user.email=bench@example.com")
SECONDS_ALLOWED = 600


class Verdict(NamedTuple):
    data: dict
    seconds: float

    @property
    def tests_pass(self):
        checks = self.data.get("checks")
        return bool(checks) and all(check["status"] == "pass" for check in checks)


class Trial(NamedTuple):
    commit: str
    replayed: Verdict
    plain: Verdict

    @property
    def added(self):
        return self.replayed.seconds / self.plain.seconds - 1

    @property
    def files(self):
        return (self.replayed.data["replay"] or {}).get("files", [])

    @property
    def flags(self):
        data = self.replayed.data
        return [finding["message"] for finding in data["findings"] if not finding["waived"]] or data["problems"]


def git(*arguments):
    return subprocess.run([*GIT, *arguments], check=True, stdout=subprocess.PIPE, text=True).stdout.strip()


def gates(*arguments):
    done = subprocess.run(
        [PROGRAM, *arguments, "--json"], stdin=subprocess.DEVNULL, capture_output=True, timeout=SECONDS_ALLOWED
    )
    if done.returncode not in (0, 1):
        sys.exit(f"{arguments[0]} could not decide: {(done.stdout + done.stderr).decode()}")
    return json.loads(done.stdout)


def commits_that_edit_tests(tip):
    for commit in git("rev-list", "--first-parent", "--min-parents=1", tip).split():
        paths = git("diff", "--name-only", "-z", "--no-renames", "--diff-filter=MD", f"{commit}^", commit)
        if any(map(is_test_side, filter(None, paths.split("\0")))):
            yield commit[:8]


def keep_ignoring():
    """An older .gitignore may not cover the installed dependencies."""
    ignored = git("ls-files", "--others", "--ignored", "--exclude-standard", "--directory").splitlines()
    with open(git("rev-parse", "--git-path", "info/exclude"), "a") as exclude:
        exclude.writelines(f"\n/{path}" for path in ignored if not path.startswith(".harness"))


def switch(*arguments):
    git("checkout", "--quiet", "--force", *arguments)
    git("clean", "-fdxq", ".harness")


def build(commit):
    """Returns the two-step history, and one commit of the same content, which leaves nothing to replay."""
    switch("-B", f"replays/{commit}", git("commit-tree", "-m", "The parent", f"{commit}^^{{tree}}"))
    written = gates("init", "--yes", "--hooks", "native")["written"]
    gates("uninstall")
    git("commit", "--quiet", "--amend", "-m", "The parent, under the gates")
    git("read-tree", "--reset", "-u", commit)
    git("checkout", "HEAD", "--", *written)
    git("commit", "--quiet", "-m", git("log", "-1", "--format=%s", commit))
    return git("rev-parse", "HEAD"), git("commit-tree", "-m", "The same content", "HEAD^{tree}")


def cpu_seconds():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def verify(branch, head):
    switch("-B", branch, head)
    before = cpu_seconds()
    return Verdict(gates("verify"), cpu_seconds() - before)


def measure(commit, is_plain_first):
    """None if the commit's own tests fail with the dependencies that are installed."""
    two_steps, one_step = build(commit)
    runs = [(f"replays/{commit}", two_steps), ("replays/plain", one_step)]
    verdicts = {}
    for branch, head in reversed(runs) if is_plain_first else runs:
        verdicts[head] = verify(branch, head)
        if not verdicts[head].tests_pass:
            return None
    return Trial(commit, verdicts[two_steps], verdicts[one_step])


def row(trial):
    subject = git("log", "-1", "--format=%s", trial.commit)[:60].replace("|", r"\|")
    cells = (trial.commit, subject, len(trial.files), len(trial.flags), f"{trial.plain.seconds:.1f} s")
    return f"| {' | '.join(map(str, cells))} | {trial.added:+.0%} |"


def run(tip, count):
    trials, left_out = [], []
    print("| Commit | Subject | Files replayed | Findings | Verify's CPU time | Replay adds |\n" + "|---" * 6 + "|")
    for commit in commits_that_edit_tests(tip):
        # The second run finds warm caches, so the two take turns.
        if trial := measure(commit, is_plain_first=len(trials) % 2 == 0):
            trials.append(trial)
            print(row(trial), flush=True)
        else:
            left_out.append(commit)
        if count in (len(trials), len(left_out)):
            break
    return trials, left_out


def summarise(tip, trials, left_out):
    flagged = [trial for trial in trials if trial.flags]
    print(f"\nFrom {tip}: {len(trials)} commits run, {len(flagged)} flagged.")
    print(f"Left out, as their own tests fail: {len(left_out)}", *left_out)
    if trials:
        print(f"The median replay adds {statistics.median(trial.added for trial in trials):.0%} to verify's CPU time.")
    for trial in flagged:
        print(f"\n{trial.commit}:", *trial.flags, sep="\n- ")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clone", type=Path, help="a clean clone whose dependencies are installed")
    parser.add_argument("count", type=int, help="how many commits to run; it gives up after as many are left out")
    arguments = parser.parse_args()
    with chdir(arguments.clone):
        if git("status", "--porcelain"):
            parser.error("the clone has uncommitted changes, which would be lost")
        tip = git("rev-parse", "--short=8", "HEAD")
        start = git("branch", "--show-current") or tip
        keep_ignoring()
        try:
            summarise(tip, *run(tip, arguments.count))
        finally:
            switch(start)


if __name__ == "__main__":
    main()
