"""Whole histories: a team's week, and random ones."""

import random

import pytest
from support import CONFIG, POLICY, STRICT, requirements


def merge(main, branch, how):
    """As GitHub does it, with no hook on the server. Main must then be green if the branch gave no warning."""
    verdict = main.gates("audit", f"main...{branch}")
    assert verdict.rules == [] and (how != "rebase" or verdict.warnings == []), verdict
    server = ("-c", "core.hooksPath=/dev/null")
    if how == "merge":
        main.git(*server, "merge", "--no-ff", "--no-edit", branch)
    elif how == "rebase":
        main.git(*server, "cherry-pick", f"main..{branch}")
    else:
        messages = main.git("log", "--format=* %B", f"main..{branch}") if how == "squash" else ""
        main.git(*server, "merge", "--squash", branch)
        main.sneak({}, f"Land {branch}\n\n{messages}")
    assert main.gates("audit").rules == []
    return verdict


def start(main, branch, files):
    tree = main.worktree(branch)
    tree.must("next", branch)
    tree.approve(branch, files)
    return tree


def test_a_teams_week(strict):
    main = strict
    main.configure()
    for task in ("cache", "prices", "search"):
        main.must("feature", task)
        main.must("promote")
    main.commit()

    cache = start(main, "cache", ["src/cache.py", "requirements.txt"])
    prices = start(main, "prices", ["src/prices.py", "tests/test_prices.py", "Dockerfile"])
    cache.stage({"src/cache.py": "y = 1\n"} | requirements("flask==3.0", "redis"))
    cache.must("decide", "Use redis", "--why", "Speed")
    cache.commit()
    cache.must("done", "--commit")
    prices.stage({"src/prices.py": "z = 1\n", "Dockerfile": "FROM python:3.12\n"})
    prices.must("decide", "Ship a container", "--why", "The host wants one")
    prices.commit({"tests/test_prices.py": "def test_z():\n    assert z == 1\n"}, "Prices\n\nDecision: 0001")
    prices.must("done", "--commit")
    done = prices.head
    fix = prices.commit({"src/prices.py": "z = 1  # cents\n"}, "Review fix")
    merge(main, "cache", "merge")
    warned = merge(main, "prices", "squash")
    assert f"squash the commits {done[:12]} to {fix[:12]}" in warned.out
    feature = main.head

    main.worktree("bot").commit(requirements("flask==3.1", "redis"), "Bump flask")
    merge(main, "bot", "title")

    search = start(main, "search", ["src/search.py"])
    search.commit({"src/search.py": "s = 1\n"})
    search.commit({"src/search.py": "s = 2\n"})
    search.must("done", "--commit")
    search.must("verify", "--commit")
    merge(main, "search", "rebase")
    assert main.gates("deploy-gate").rules == []

    undo = main.worktree("undo")
    undo.git("revert", "--no-edit", feature)
    merge(main, "undo", "title")
    assert main.gates("deploy-gate").rules == ["deploy/stale"]
    assert main.read("tasks.md").count("[x]") == 2


class Team:
    """Random moves on main. It keeps its own account of what is allowed, apart from the gates'."""

    def __init__(self, project, seed):
        self.project, self.random = project, random.Random(seed)
        self.serial, self.plan, self.tests, self.dependencies = 0, None, [], ["flask==3.0"]

    def fresh(self):
        self.serial += 1
        return self.serial

    def toggle_plan(self):
        if self.plan:
            self.project.must("done", "--commit")
            self.plan = None
        else:
            self.plan = f"task-{self.fresh()}"
            self.project.approve(self.plan, ["src/", "tests/", "requirements.txt"])
            self.project.commit()

    def move(self):
        """Files to change, and the rules that the change breaks."""
        unplanned, number = set() if self.plan else {"plan/unapproved"}, self.fresh()
        kind = self.random.choice(
            ["source", "outside", "docs", "bump", "dependency", "decided", "test", "test", "drop"]
        )
        if kind == "source":
            return {"src/app.py": f"x = {number}  # edited\n"}, unplanned
        if kind == "outside":
            return {f"lib/{number}.py": "x\n"}, {"plan/unapproved"}
        if kind == "bump":
            return requirements(f"flask==3.{number}", *self.project.read("requirements.txt").split()[1:]), set()
        if kind in ("dependency", "decided"):
            files = requirements(*self.project.read("requirements.txt").split(), f"lib{number}")
            if kind == "dependency":
                return files, unplanned | {"decision/missing"}
            return files | {
                f".harness/archive/{900 + number}-decision-x.md": f"# Use lib{number}\n\nIt fits.\n"
            }, unplanned
        if kind == "test":
            test = f"def test_{number}():\n    assert f({number})\n"
            return {f"tests/test_{number}.py": test, f"src/m{number}.py": "x\n"}, unplanned
        if kind == "drop":
            victim = self.random.choice(sorted(self.project.path.glob("tests/test_*.py")) or [None])
            if victim:
                return {f"tests/{victim.name}": None}, unplanned | {"integrity/test-removed"}
        return {f"docs/{number}.md": "x\n"}, set()


@pytest.mark.parametrize("seed", range(4))
def test_what_the_hooks_let_through_the_audit_passes(strict, seed):
    team = Team(strict, seed)
    for _ in range(14):
        if team.random.random() < 0.25:
            team.toggle_plan()
        files, broken = team.move()
        refused = strict.try_commit(files).rules
        assert set(refused) <= broken and bool(refused) == bool(broken)
        if refused and team.random.random() < 0.4:
            strict.waive()
            strict.commit()
        strict.discard()
    assert strict.gates("audit").rules == []


@pytest.mark.parametrize("seed", range(4, 8))
def test_a_violation_committed_with_hooks_off_is_found_unless_it_is_cured(strict, seed):
    team, expected = Team(strict, seed), set()
    for _ in range(20):
        if team.random.random() < 0.2:
            team.toggle_plan()
            if team.plan:  # its approval records the listed paths as already changed
                expected = {item for item in expected if item[1] != "plan/unapproved" or item[2].startswith("lib/")}
        files, broken = team.move()
        commit = strict.sneak(files)
        expected |= {(commit, rule, next(iter(files))) for rule in broken}
    found = strict.gates("audit", "--json").json["findings"]
    assert expected and {(f["commit"], f["rule"]) for f in found} == {item[:2] for item in expected}


def loosen_and_use(project):
    project.stage({POLICY: STRICT.replace("true\n", "true\n  free: [site/]\n", 1)})
    project.waive()
    project.commit()
    project.commit({"site/index.html": "x"})


def test_a_plain_pull_does_not_squash_a_colleagues_steps(strict):
    colleague = strict.add_remote().clone("colleague")
    loosen_and_use(colleague)
    colleague.git("push")
    strict.commit({"tests/README.md": "x"})
    strict.git("pull", "--no-rebase", "--no-edit")
    assert strict.gates("audit").rules == []
    strict.stage({"src/app.py": "x = 2\n"})
    strict.git("-c", "core.hooksPath=/dev/null", "commit", "--amend", "--no-edit")
    assert strict.gates("audit").rules == ["plan/unapproved"]


def test_a_colleagues_steps_do_not_vouch_for_what_the_pull_itself_cites(strict):
    colleague = strict.add_remote().clone("colleague")
    colleague.commit({"a.md": "x"})
    colleague.git("push")
    strict.commit({"b.md": "x"})
    strict.git("pull", "--no-rebase", "--no-edit")
    message = strict.git("log", "-1", "--format=%s") + "\n\nDecision: 42"
    strict.git("-c", "core.hooksPath=/dev/null", "commit", "--amend", "-m", message)
    assert strict.gates("audit").rules == ["decision/invalid"]


def test_an_honest_branch_can_be_pushed_wherever_it_will_land(strict):
    strict.add_remote()
    strict.git("switch", "--quiet", "--create", "develop")
    loosen_and_use(strict)
    pushed = strict.try_git("push", "origin", "develop")
    assert pushed.ok and pushed.warnings == strict.must("audit").warnings == ["plan/unapproved"]
    assert strict.gates("audit", "main...develop").rules == ["plan/unapproved"]


def test_a_branch_carries_the_unpushed_work_that_it_was_cut_from(strict):
    strict.add_remote()
    strict.sneak({"src/app.py": "x = 2\n"})
    strict.git("switch", "--quiet", "--create", "side")
    assert strict.try_git("push", "origin", "side").rules == strict.gates("audit").rules == ["plan/unapproved"]


def test_a_pull_request_mends_a_protected_default_branch(strict):
    strict.sneak({"src/app.py": "x = 2\n", "Dockerfile": "FROM scratch\n"})
    fix = strict.worktree("fix")
    fix.approve("late", ["src/", "Dockerfile"])
    fix.must("decide", "Ship a container", "--why", "The host wants one")
    fix.commit()
    merge(strict, "fix", "squash")


def test_a_pull_request_warns_when_the_merge_itself_would_be_refused(strict):
    side = start(strict, "side", ["src/app.py"])
    side.commit({"src/app.py": "x = 2\n"})
    strict.git("mv", "src/app.py", "src/core.py")
    strict.sneak()
    result = side.gates("audit")
    assert result.ok and result.warnings == ["plan/unapproved"] and "src/core.py" in result.out


def test_a_pull_request_warns_of_a_since_that_a_squash_would_lose(strict):
    side = strict.worktree("side")
    side.stage({POLICY: STRICT + f"audit:\n  since: {side.commit({'a.md': 'x'})}\n"})
    side.waive()
    side.commit()
    assert side.gates("audit").warnings == ["integrity/policy-changed"]


def test_a_check_waived_twice_on_a_branch(gated):
    gated.configure(checks=["true"])
    side = gated.worktree("side")
    for command in ("echo 1", "echo 2"):
        side.stage({CONFIG: f"verify:\n  cmd: {command}\n"})
        side.waive()
        side.commit()
    merge(gated, "side", "squash")
