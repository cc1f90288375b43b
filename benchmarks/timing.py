"""Paired timing: the commands of a table take turns, so that a busy machine slows them all alike."""

import os
import shlex
import statistics
import subprocess
import tempfile
import time
from typing import NamedTuple


class Case(NamedTuple):
    name: str
    command: str
    before: str = ""  # shell, untimed
    exits: tuple[int, ...] = (0,)
    stdin: str = ""


def shell(folder, script):
    result = subprocess.run(
        ["bash", "-ec", script], cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, text=True
    )
    if result.returncode:
        raise SystemExit(f"`{script}` failed in {folder}:\n{result.stdout}{result.stderr}")
    return result.stdout.strip()


def once(folder, case):
    """Seconds, and the peak memory of its largest process in MB."""
    if case.before:
        shell(folder, case.before)
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as stdin:
        stdin.write(case.stdin)
        stdin.seek(0)
        start = time.perf_counter()
        child = subprocess.Popen(shlex.split(case.command), cwd=folder, stdin=stdin, stdout=output, stderr=output)
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - start
        child.returncode = os.waitstatus_to_exitcode(status)
        if child.returncode not in case.exits:
            output.seek(0)
            raise SystemExit(f"`{case.command}` exited {child.returncode} in {folder}:\n{output.read(3000)}")
    return seconds, usage.ru_maxrss / 1024


def table(title, folder, cases, rounds, warm_up=True):
    """Print the medians, each as a ratio to the first case's too."""
    samples = [[once(folder, case) for case in cases] for _ in range(rounds + warm_up)][warm_up:]
    print(f"\n### {title}\n\n| | ms | ratio to the first | peak MB |\n|---|--:|--:|--:|")
    medians = [statistics.median(seconds for seconds, _ in column) for column in zip(*samples, strict=True)]
    for case, median, column in zip(cases, medians, zip(*samples, strict=True), strict=True):
        peak = max(memory for _, memory in column)
        print(f"| {case.name} | {median * 1000:,.1f} | {median / medians[0]:.2f} | {peak:.0f} |", flush=True)
