"""Judges the index, for the commit hooks."""

from __future__ import annotations

from bencium_gates.evidence.trust import Trust, signers_of
from bencium_gates.harness.paths import CONFIG, PLANS, POLICY, RECEIPTS, is_receipt_file
from bencium_gates.harness.policy import read_policy
from bencium_gates.harness.receipts import is_receipt, read_receipt
from bencium_gates.harness.state import CLOSED_PHASES, read_state
from bencium_gates.judge.change import content_findings, decision_findings, settle
from bencium_gates.model import BadFile, Change, Finding, Policy, Tree
from bencium_gates.repo.disk import DiskTree
from bencium_gates.repo.repository import Repository

_REVERTED_AT_ONCE = 50


class Staged:
    def __init__(self, repo: Repository) -> None:
        self.repo, self.head = repo, repo.head()
        self.change = repo.staged(self.head, meanwhile=_warm_up)
        policy = self._policy()
        self.trust = Trust(policy, signers_of(self.change.old) if policy.signed else b"")

    def _policy(self) -> Policy:
        try:
            return read_policy(self.change.old)
        except BadFile as fault:
            if not self._is_repair():
                fault.help = f"repair it in a commit that touches nothing else: git commit {POLICY}"
                raise
        from bencium_gates.judge.past import last_valid_policy

        return last_valid_policy(self.repo, self.head)

    def _is_repair(self) -> bool:
        """The policy alone, with any waiver that it needs."""
        others = self.change.deltas.keys() - {POLICY}
        return POLICY in self.change.deltas and others == set(self.change.added(f"{RECEIPTS}/waiver/"))

    def state(self) -> dict[str, str]:
        return read_state(DiskTree(), self.change.new)

    def pre_commit(self) -> list[Finding]:
        """Everything that needs no message. A root commit meets only the phase gate."""
        self._check_our_files()
        state, change = self.state(), self.change
        phase, found = state.get("phase"), []
        if phase in CLOSED_PHASES:
            from bencium_gates.gates import phase as phase_gate

            plan = f"{PLANS}/{state.get('task')}.md"
            found = phase_gate.findings(change, self.trust.policy, phase, plan if DiskTree().entry(plan) else None)
        if self.head:
            found += content_findings(change, self.trust, guard_deployed=phase != "smoke")
        found = self._settle(found, change, self.head)
        # One approval clears both plan rules, so a path is named once.
        closed = {finding.path for finding in found if finding.rule == "plan/phase"}
        found = [finding for finding in found if finding.rule != "plan/unapproved" or finding.path not in closed]
        return self._unless_undecidable(self._on_the_branch(found, phase))

    def commit_msg(self, message: str) -> list[Finding]:
        if not self.head:
            return []
        change = self.change
        change.messages = [message]
        found = self._settle(decision_findings(change, self.trust.policy), change, self.head)
        if self.repo.find("REVERT_HEAD"):
            # pre-commit took git's word that this is a revert. The audit will have only the message.
            content = self._on_the_branch(self._settle(content_findings(change, self.trust), change, self.head), None)
            found += [finding for finding in content if finding.blocks]
            if any(finding.blocks for finding in found):
                change.notes.append('a revert needs a line "This reverts commit <id>" for each commit that it undoes')
        return self._unless_undecidable(found)

    def _check_our_files(self) -> None:
        """Stop a broken file here, where it is easy to mend, not in the next person's commit."""
        for path, (_, new) in self.change.deltas.items():
            if new and path == POLICY:
                read_policy(self.change.new)
            elif new and path == CONFIG:
                from bencium_gates.harness.config import read_config

                read_config(self.change.new)
            elif new and is_receipt(path):
                read_receipt(self.change.new, path)

    def _unless_undecidable(self, found: list[Finding]) -> list[Finding]:
        """A refusal that comes from an unreadable file is that file's error. Its repair or removal may pass."""
        refused = any(finding.blocks for finding in found)
        for fault in self.change.faults:
            is_staged = fault.path in self.change.deltas
            if (is_staged or refused) and fault.tree is not self.change.old:
                raise fault
            self.change.notes.append(str(fault))
        return found

    def _settle(self, found: list[Finding], change: Change, base: str | None) -> list[Finding]:
        def without_reverted(standing: list[Finding]) -> list[Finding]:
            from bencium_gates.judge.past import Past
            from bencium_gates.repo.history import recent

            # REVERT_HEAD names only the last of several commits, and the message is not written yet.
            last = None if self.change.messages else self.repo.find("REVERT_HEAD")
            reverting = [last, *(commit.id for commit in recent(base, _REVERTED_AT_ONCE))] if last else []
            return Past(self.repo, base).without_reverted(standing, change, self.trust, reverting)

        return settle(found, change, self.trust, without_reverted)

    def _on_the_branch(self, found: list[Finding], phase: str | None) -> list[Finding]:
        """Judge the branch so far as its pull request will be judged: a review fix after `done` is honest work."""
        if not any(finding.blocks and not _is_final(finding) for finding in found):
            return found
        from bencium_gates.repo import branches, history

        default = branches.default_branch(self.repo)
        if not self.head or default is None or branches.current_branch() == default:
            return found
        target = branches.landing(self.repo, default, self.head)
        base = target and history.merge_base(target, self.head)
        if not target or not base or base == self.head:
            return found
        branch = self.repo.staged(base)
        self.repo.land(branch, target)
        earlier = history.commits(f"{base}..{self.head}").values()
        branch.messages = [*(commit.message for commit in earlier), *self.change.messages]
        standing = self._settle(content_findings(branch, self.trust, guard_deployed=phase != "smoke"), branch, base)
        marks = {(f.rule, mark) for f in standing if f.blocks for mark in (f.path, f.subject) if mark}
        return [f for f in found if not f.blocks or _is_final(f) or marks & {(f.rule, f.path), (f.rule, f.subject)}]


def _warm_up(old: Tree) -> None:
    """Load the gates and find our files while git compares the index."""
    from bencium_gates.gates import integrity, plan  # noqa: F401

    old.children(PLANS)


def _is_final(finding: Finding) -> bool:
    """What the rest of a branch cannot excuse."""
    return finding.rule == "plan/phase" or is_receipt_file(finding.path)
