"""A change is judged against what it was made on."""

import random

import pytest
from support import NO_HOOKS, POLICY, STRICT, edited, requirements

APP, UNAPPROVED = "src/app.py", ["plan/unapproved"]
LINES = "".join(f"v{number} = 0\n" for number in range(120))
NEW_TEST = {"tests/test_new.py": "def test_new():\n    assert v3 == 1\n"}


@pytest.fixture
def main(strict):
    strict.stage({APP: LINES})
    strict.git(*NO_HOOKS, "commit", "--quiet", "--amend", "--no-edit")
    return strict


def switch(project, branch, start=None):
    project.git("switch", "--quiet", *(("--create", branch, start) if start else (branch,)))


def task(project, name, files):
    project.approve(name, list(files))
    project.commit(files, name)
    project.must("done", name, "--commit")


def land(project, branch, how):
    """As a forge does it, on the branch that is checked out. False if there is a conflict."""
    commands = {
        "merge": ("merge", "--no-ff", "--no-edit", branch),
        "fast-forward": ("merge", "--ff-only", branch),
        "squash": ("merge", "--squash", branch),
        "rebase": ("cherry-pick", "--no-merges", "--topo-order", f"HEAD..{branch}"),
    }
    before, messages = project.head, project.git("log", "--format=* %B", f"HEAD..{branch}")
    if not project.try_git(*NO_HOOKS, *commands[how]).ok:
        project.try_git("cherry-pick", "--abort")
        project.git("reset", "--quiet", "--hard", before)
        return False
    if how == "squash":
        project.sneak({}, f"Land {branch}\n\n{messages}")
    return True


def land_both(main):
    switch(main, "main")
    assert main.gates("audit", "main...a").rules == main.gates("audit", "main...b").rules == []
    assert land(main, "a", "merge") and land(main, "b", "merge")
    return main.gates("audit").rules


def test_two_pull_requests_under_one_plan(main):
    main.approve("big", [APP])
    main.commit()
    switch(main, "a", "main")
    main.commit(edited(main, 3))
    main.must("done", "--commit")
    switch(main, "b", "main")
    main.commit(edited(main, 30))
    assert land_both(main) == []
    main.stage(edited(main, 60))
    main.git(*NO_HOOKS, "commit", "--amend", "--no-edit")
    assert main.gates("audit").rules == UNAPPROVED


def test_a_record_is_superseded_while_a_pull_request_cites_it(main):
    main.must("decide", "Use redis", "--why", "Speed")
    main.approve("cache", ["requirements.txt"])
    main.commit()
    switch(main, "b", "main")
    main.commit(requirements("flask==3.0", "redis"), "Cache\n\nDecision: 0001")
    switch(main, "a", "main")
    main.must("decide", "Use memcached", "--why", "Simpler", "--supersedes", "0001")
    main.commit()
    assert land_both(main) == []


def test_a_branch_from_before_the_policy_was_tightened_meets_the_policy_where_it_lands(gated):
    switch(gated, "old", "main")
    gated.commit({APP: "x = 2\n"})
    switch(gated, "main")
    gated.commit({POLICY: STRICT})
    assert land(gated, "old", "merge") and gated.gates("audit").rules == UNAPPROVED


def test_main_is_merged_into_a_branch_and_then_fast_forwarded(main):
    switch(main, "work", "main")
    task(main, "work", edited(main, 3))
    switch(main, "main")
    main.stage({POLICY: STRICT.replace("true\n", "true\n  free: [site/]\n", 1)})
    main.waive()
    main.commit()
    main.commit({"site/index.html": "x"})
    switch(main, "work")
    main.git("merge", "--no-edit", "main")
    switch(main, "main")
    assert land(main, "work", "fast-forward") and main.gates("audit").rules == []


def test_a_clean_revert_passes_though_the_file_was_edited_since(main):
    switch(main, "a", "main")
    task(main, "one", edited(main, 3) | NEW_TEST)
    switch(main, "main")
    land(main, "a", "squash")
    feature = main.head
    task(main, "two", edited(main, 30))
    main.git("revert", "--no-commit", feature)
    message = f"Undo\n\nThis reverts commit {feature}."
    assert main.try_commit(None, message).rules == main.gates("audit").rules == []
    main.stage(edited(main, 60))
    main.git(*NO_HOOKS, "commit", "--amend", "--no-edit")
    assert main.gates("audit").rules == ["integrity/record-rewritten", "integrity/test-removed", *UNAPPROVED]


def test_a_revert_is_known_after_a_rebase_has_changed_the_id_that_it_names(main):
    switch(main, "a", "main")
    main.approve("one", [APP, "tests/"])
    main.commit()
    main.git("revert", "--no-commit", main.commit(NEW_TEST, "Try a test"))
    main.stage(edited(main, 3))
    main.git("commit", "--no-edit")
    switch(main, "main")
    main.commit({"notes.md": "x"})
    assert land(main, "a", "rebase") and main.gates("audit").rules == []


def test_a_release_branch_is_judged_on_its_own_history(main):
    main.git("branch", "release")
    switch(main, "fix", "main")
    task(main, "hotfix", edited(main, 3))
    switch(main, "main")
    land(main, "fix", "squash")
    switch(main, "release")
    main.git("cherry-pick", "-x", "main")
    assert main.must("audit").warnings == UNAPPROVED
    main.sneak({"src/other.py": "y = 1\n"})
    assert main.gates("audit").rules == UNAPPROVED


def test_a_stacked_branch_is_told_to_catch_up(main):
    switch(main, "a", "main")
    task(main, "one", edited(main, 3))
    switch(main, "b", "a")
    task(main, "two", {"src/other.py": "y = 1\n"})
    switch(main, "main")
    land(main, "a", "squash")
    refused = main.gates("audit", "main...b")
    assert refused.rules == UNAPPROVED and "first merge the default branch into it" in refused.out
    switch(main, "b")
    main.git("merge", "--no-edit", "main")
    assert main.gates("audit", "main...b").rules == []


def test_a_branch_from_before_the_adoption_can_be_pushed_but_passes_no_audit(project):
    project.git("branch", "old")
    project.commit({POLICY: "version: 1\nplan: {required: true}\n"})
    project.add_remote()
    switch(project, "old")
    project.commit({APP: "x = 2\n"})
    assert project.try_git("push", "origin", "old").rules == []
    assert project.gates("audit").rules == UNAPPROVED


class Team:
    """Branches that are made, checked and landed in any order. Each edits its own line of one file."""

    def __init__(self, project, seed):
        self.project, self.random, self.serial = project, random.Random(seed), 0
        self.branches, self.rogue, self.green, self.landed = [], set(), {}, []
        project.approve("shared", [APP])
        project.commit()

    def edit(self):
        self.serial += 1
        return edited(self.project, self.serial * 2)

    def start(self):
        name = f"b{self.serial}"
        base = self.random.choice(["main", "main", *self.branches[-1:]])
        switch(self.project, name, base)
        self.branches.append(name)
        self.rogue |= {name} if base in self.rogue else set()
        self.random.choice([self.planned, self.shared, self.small, self.waived, self.revert, self.unasked])(name)

    def planned(self, name):
        task(self.project, name, self.edit() | {f"tests/test_{name}.py": f"def test_{name}():\n    assert {name}()\n"})

    def shared(self, name):
        if not (self.project.path / ".harness/plans/shared.md").exists():
            return self.planned(name)
        self.project.commit(self.edit())
        return self.random.random() < 0.6 and self.project.must("done", "shared", "--commit")

    def small(self, name, command=("approve", "--staged", "Typo")):
        self.project.stage(self.edit() | {f"lib/{name}.py": "x = 1\n"})
        self.project.must(*command, "--by", "Reviewer")
        self.project.commit()

    def waived(self, name):
        self.small(name, ("waive", "Agreed"))

    def revert(self, name):
        self.serial += 1
        landed = [
            commit for commit in self.landed if self.project.try_git("merge-base", "--is-ancestor", commit, name).ok
        ]
        if not landed or not self.project.try_git("revert", "--no-edit", "-m1", self.random.choice(landed)).ok:
            self.project.try_git("revert", "--abort")
            self.small(name)

    def unasked(self, name):
        """On top of a yes to something else in the same file."""
        self.small(name)
        self.project.sneak({f"lib/{name}.py": "x = 1\nunasked = 1\n"})
        self.rogue.add(name)

    def backport(self):
        """A release branch from further back takes a landed change, is pushed, and is merged forward again."""
        project, name = self.project, f"release-{self.serial}"
        if not self.landed or project.try_git("rev-parse", "--verify", name).ok:
            return
        landed = self.random.choice(self.landed)
        switch(project, name, f"{landed}^")
        assert project.try_git(*NO_HOOKS, "cherry-pick", "--allow-empty", "-m1", landed).ok
        self.small(name)
        assert project.gates("audit").ok, "it is judged on its own history"
        self.branches.append(name)

    def catch_up(self):
        switch(self.project, self.random.choice(self.branches))
        land(self.project, "main", "merge")

    def check(self, branch=None):
        branch = branch or self.random.choice(self.branches)
        verdict = self.project.gates("audit", f"main...{branch}")
        assert not (verdict.ok and branch in self.rogue), verdict
        self.green[branch] = verdict.ok and self.project.git("rev-parse", branch)
        return verdict

    def land(self):
        """A merge keeps the base that a pull request was green on. A squash or a rebase needs a fresh check."""
        project, branch = self.project, self.random.choice(self.branches)
        how = self.random.choice(["merge", "merge", "squash", "rebase", "fast-forward"])
        is_green = self.green.get(branch) == project.git("rev-parse", branch) and how == "merge"
        is_green = is_green or ((verdict := self.check(branch)).ok and not (how == "rebase" and verdict.warnings))
        switch(project, "main")
        before = project.head
        if not (is_green or branch in self.rogue) or not land(project, branch, how):
            return
        verdict = project.gates("audit")
        assert verdict.ok == is_green, (branch, how, verdict)
        if not is_green:
            project.git("reset", "--quiet", "--hard", before)
        self.branches.remove(branch)
        self.landed += [project.head] if is_green and how in ("merge", "squash") else []


@pytest.mark.parametrize("seed", range(4))
def test_green_pull_requests_leave_main_green_and_no_others_do(main, seed):
    team = Team(main, seed)
    for _ in range(30):
        moves = [team.start, team.start, team.check, team.check, team.catch_up, team.backport, *[team.land] * 3]
        team.random.choice(moves if team.branches else moves[:1])()
    assert team.serial > 3
