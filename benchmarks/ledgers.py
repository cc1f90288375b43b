"""Gives the repository in the current folder a ledger of releases of HEAD, with a rollback and a resume now and then.

Usage: ledgers.py ENTRIES. They go in as one commit, which reads like many: only the branch's tip is ever read.
"""

import subprocess
import sys

from histories import History

from bencium_gates.formats.text import sha256


def entries(history, total, commit):
    def add(kind, **facts):
        history.clock += 60
        [(path, data)] = history.receipt(kind, digest, environment="production", commit=commit, **facts).items()
        found[path] = data
        return path

    def act(kind, **facts):
        start = add(kind, result="STARTED", stage="started", **facts)
        return start, add(kind, result="PASSED", stage="complete", start=start, **facts)

    found, resumed = {}, {}
    for number in range(total):
        digest = sha256(str(number).encode())
        _, deploy = act("deploy", gate="recorded", **resumed)
        if len(found) >= total:
            break
        if number % 50 == 1:
            start, _ = act("rollback", reason="Slow", deploy=deploy)
            resumed = {"resume": add("resume", reason="Fixed", clears=[start], without=[])}
    return found


def build(total):
    commit = subprocess.check_output(["git", "rev-parse", "HEAD"], text=True).strip()
    with subprocess.Popen(["git", "fast-import", "--quiet", "--force"], stdin=subprocess.PIPE) as importer:
        history = History(importer.stdin, None, "bencium-receipts")
        files = entries(history, total, commit)
        history.commit("entries", files | {"environments/production": "".join(f"{path}\n" for path in files)})


if __name__ == "__main__":
    build(int(sys.argv[1]))
