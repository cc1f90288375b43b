"""Three clones with wrong clocks and one remote, doing anything in any order."""

import random
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import need

# Each command logs its beginning and its end, so that the log is what really happened.
LOGGED = (
    'say() {{ echo "$1 {verb} $(git rev-parse HEAD) $(basename "$PWD")" >> ../log; }}; say begin; '
    "if test -e .git/dies; then say died; kill -9 $PPID; exit; fi; sleep 0.1; say end"
)


class World:
    def __init__(self, shop, seed):
        shop.with_settings(
            deploy={"cmd": LOGGED.format(verb="deploy")}, rollback={"cmd": LOGGED.format(verb="rollback")}
        )
        shop.git("push", "--quiet")
        self.shop, self.random, self.serial, self.is_down = shop, random.Random(seed), 0, False
        self.clocks = {shop.remote.clone(name): clock for name, clock in (("a", "+0"), ("b", "-10m"), ("c", "+25m"))}
        self.clones = list(self.clocks)

    def run(self, clone, *words):
        return clone.with_clock(self.clocks[clone], *words)

    def acts(self, verb):
        return [line.split() for line in self.shop.log() if line.startswith(f"begin {verb}")]

    def is_held(self):
        """By what has reached the remote: its last rollback, with no resume that names it."""
        entries = self.shop.remote.entries()
        last = [entry["path"] for entry in entries if entry["kind"] == "rollback" and "start" not in entry][-1:]
        return bool(last) and not any(last[0] in entry.get("clears", ()) for entry in entries)

    def work(self, clone):
        self.serial += 1
        clone.try_git("pull", "--quiet", "--no-rebase", "--no-edit")
        clone.commit({f"src/part{self.serial}.py": "x = 1\n"})
        assert self.run(clone, "verify", "--commit").ok
        if self.random.random() < 0.8:
            clone.try_git("push", "--quiet")

    def deploy(self, *clones):
        must_not_run, before = self.is_down or self.is_held(), len(self.acts("deploy"))
        with ThreadPoolExecutor() as pool:
            results = list(pool.map(lambda clone: self.run(clone, "deploy"), clones))
        ran = len(self.acts("deploy")) - before
        assert not (must_not_run and ran) and ran >= sum(result.ok for result in results), results
        assert self.is_down or all(result.code != 2 for result in results), results

    def race(self, _):
        self.deploy(*self.clones)

    def deploy_offline(self, clone):
        self.run(clone, "deploy", "--offline")

    def kill(self, clone):
        clone.write({".git/dies": ""})
        self.random.choice([self.deploy, self.deploy, self.rollback])(clone)
        clone.write({".git/dies": None})

    def rollback(self, clone):
        before, dies = len(self.acts("rollback")), (clone.path / ".git/dies").exists()
        result = self.run(clone, "rollback", "Down", "--yes")
        assert len(self.acts("rollback")) == before + 1 and (dies or result.ok), result
        assert dies or self.is_down or self.is_held(), result

    def resume(self, clone):
        assert self.run(clone, "resume", "Fine", "--by", "Lead").ok != self.is_down
        assert self.is_down or self.run(clone, "deploy-gate").ok

    def outage(self, _=None):
        self.is_down = not self.is_down
        for clone in self.clones:
            clone.git("remote", "set-url", "origin", "../nowhere" if self.is_down else "../remote.git")

    def step(self):
        usual = [self.work, self.work, self.deploy, self.deploy, self.race, self.resume, self.resume, self.resume]
        rare = [self.rollback, self.kill, self.deploy_offline, *[self.outage] * (5 if self.is_down else 1)]
        self.random.choice([*usual, *rare])(self.random.choice(self.clones))

    def settle(self):
        """Everything is pushed, and one last deploy that follows it all says what is live."""
        if self.is_down:
            self.outage()
        for clone in self.clones:
            assert self.run(clone, "push-receipts").ok
        self.work(last := self.clones[0])
        self.resume(last)
        assert self.run(last, "deploy").ok
        return last


@pytest.mark.parametrize("seed", range(3))
def test_the_ledger_tells_what_really_happened(shop, seed):
    need("faketime")
    world = World(shop, seed)
    for _ in range(20):
        world.step()
    last = world.settle()

    marks = [line.split()[0] for line in shop.log()]
    assert set(marks[::2]) == {"begin"} and "begin" not in marks[1::2], "two commands overlapped"
    report = last.must("report", "--json").json
    for verb in ("deploy", "rollback"):
        ends = [line.split()[0] for line in shop.log() if f" {verb} " in line][1::2]
        results = [event["result"] for event in report["timeline"] if event["kind"] == verb]
        assert sorted(results) == sorted("PASSED" if end == "end" else "STARTED" for end in ends)
    [live] = report["live"]
    assert not live["presumed"] and live["content"] == last.must("deploy-gate", "--json").json["digest"]
    assert all(
        {entry["path"] for entry in one.entries()} <= {entry["path"] for entry in last.entries()}
        for one in world.clones
    )
