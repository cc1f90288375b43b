"""Judges the index, for the commit hooks."""

from functools import cached_property, partial

from bencium_gates import rules
from bencium_gates.core.change import Change
from bencium_gates.core.errors import BadFile, parse_file
from bencium_gates.core.finding import Finding, refuses
from bencium_gates.core.fix import Fix
from bencium_gates.core.policy import Policy
from bencium_gates.engine.excuses import BRANCH, REVERT, Grounds, judge, requested
from bencium_gates.engine.past import Past, last_valid_policy
from bencium_gates.formats.config import read_config
from bencium_gates.formats.paths import CONFIG, PLANS, POLICY, RECEIPTS, STATE, is_receipt_file
from bencium_gates.formats.state import parse_state, read_state
from bencium_gates.git import branches, history
from bencium_gates.git.disk import read_file
from bencium_gates.git.repository import Repository
from bencium_gates.receipts import kind_at
from bencium_gates.receipts.trust import Trust, signers_of
from bencium_gates.rules.hearing import Hearing, LocalState
from bencium_gates.rules.policy import read_policy

_REVERTED_AT_ONCE = 50


class Index:
    def __init__(self, repo: Repository, head: str | None, staged: Change) -> None:
        self.repo, self.head, self.change = repo, head, staged
        policy = self._policy()
        self.trust = Trust(policy, signers_of(self.change.old) if policy.signed else b"")

    def _policy(self) -> Policy:
        try:
            return read_policy(self.change.old)
        except BadFile as fault:
            if self.change.deltas.keys() == {POLICY, *self.change.added(f"{RECEIPTS}/waiver/")}:
                return last_valid_policy(self.repo, self.head)  # a repair, with any waiver that it needs
            fault.help = (Fix("repair it in a commit that touches nothing else", ("git", "commit", POLICY)),)
            raise

    @cached_property
    def local(self) -> LocalState:
        disk = self.repo.disk
        state = parse_file(STATE, read_file(STATE), parse_state) if disk.has(STATE) else read_state(self.change.new)
        plan = f"{PLANS}/{state.get('task')}.md"
        return LocalState(state.get("phase"), plan if disk.has(plan) else None)

    def judge_content(self) -> list[Finding]:
        """Everything that needs no message. A root commit meets only the phase gate."""
        self._check_our_files()
        concerns = {**rules.OF_THE_PHASE, **(rules.OF_THE_CONTENT if self.head else {})}
        return self._unless_undecidable(self._judge_on_branch(Hearing(self.change, self.trust, self.local), concerns))

    def judge_message(self, message: str) -> list[Finding]:
        if not self.head:
            return []
        self.change.messages = [message]
        hearing = Hearing(self.change, self.trust)
        found = judge(hearing, rules.OF_THE_MESSAGE, self._grounds(hearing))
        if self.repo.find("REVERT_HEAD"):
            # pre-commit took git's word that this is a revert. The audit will have only the message.
            found += [finding for finding in self._judge_on_branch(hearing, rules.OF_THE_CONTENT) if finding.blocks]
            if refuses(found):
                self.change.notes.append(
                    'a revert needs a line "This reverts commit <id>" for each commit that it undoes'
                )
        return self._unless_undecidable(found)

    def foreseen(self) -> list[Finding]:
        """What a message that cites nothing would be refused for, as warnings."""
        hearing = Hearing(Change(self.change.old, self.change.new, self.change.deltas), self.trust)
        found = judge(hearing, rules.OF_THE_MESSAGE, self._grounds(hearing)) if self.head else []
        return [finding._replace(severity="warning") for finding in found if finding.blocks]

    def needs_no_message(self) -> bool:
        """Whether `judge_message` would have nothing to say about any message that cites no decision."""
        change = Change(self.change.old, self.change.new, self.change.deltas)
        is_concerned = rules.concerned(Hearing(change, self.trust), rules.OF_THE_MESSAGE)
        return not (is_concerned or change.notes or change.oversized or self.repo.find("REVERT_HEAD"))

    def _check_our_files(self) -> None:
        """Stop a broken file here, where it is easy to mend, not in the next person's commit."""
        for path in (path for path, (_, new) in self.change.deltas.items() if new):
            if path == POLICY:
                read_policy(self.change.new)
            elif path == CONFIG:
                read_config(self.change.new)
            elif kind := kind_at(path):
                kind.read(self.change.new, path)

    def _unless_undecidable(self, found: list[Finding]) -> list[Finding]:
        """A refusal that comes from an unreadable file is that file's error. Its repair or removal may pass."""
        for fault in self.change.faults:
            if (fault.path in self.change.deltas or refuses(found)) and fault.tree is not self.change.old:
                raise fault
            self.change.notes.append(str(fault))
        return found

    def _judge_on_branch(self, hearing: Hearing, concerns: rules.Concerns) -> list[Finding]:
        as_a_whole = partial(self._absent_from_branch, hearing.local)
        return judge(hearing, concerns, {**self._grounds(hearing), BRANCH: as_a_whole})

    def _grounds(self, hearing: Hearing) -> Grounds:
        return {**self._reverts(hearing, self.head), **requested(self.repo, self.change.new)}

    def _reverts(self, hearing: Hearing, base: str | None) -> Grounds:
        def exempt(shown: list[Finding]) -> list[Finding]:
            # REVERT_HEAD names only the last of several commits, and the message is not written yet.
            last = None if self.change.messages else self.repo.find("REVERT_HEAD")
            reverting = [last, *(commit.id for commit in history.recent(base, _REVERTED_AT_ONCE))] if last else []
            return Past(self.repo, base).exempt(hearing, shown, reverting)

        return {REVERT: exempt}

    def _absent_from_branch(self, local: LocalState | None, shown: list[Finding]) -> list[Finding]:
        """Judge the branch so far as its pull request will be judged: a review fix after `done` is honest work."""
        open_to_it = [f for f in shown if f.blocks and not f.rule.is_local and not is_receipt_file(f.path)]
        refused = self._refused_on_branch(local) if open_to_it else None
        if refused is None:
            return []
        return [f for f in open_to_it if refused.isdisjoint({(f.rule.id, f.path), (f.rule.id, f.subject)})]

    def _refused_on_branch(self, local: LocalState | None) -> set[tuple[str, str]] | None:
        """Each rule that refuses the branch, with each path and subject. None if this is no branch with work on it."""
        target, base = self._fork()
        if target is None or base is None:
            return None
        branch = self.repo.staged(base)
        self.repo.land(branch, target)
        earlier = history.commits(f"{base}..{self.head}").values()
        branch.messages = [*(commit.message for commit in earlier), *self.change.messages]
        hearing = Hearing(branch, self.trust, local)
        found = judge(hearing, rules.OF_THE_CONTENT, self._reverts(hearing, base))
        return {(f.rule.id, mark) for f in found if f.blocks for mark in (f.path, f.subject) if mark}

    def _fork(self) -> tuple[str | None, str | None]:
        """Where this branch will land, and where it left that line."""
        default = branches.default_branch(self.repo)
        if not self.head or default is None or branches.current_branch() == default:
            return None, None
        target = branches.landing(self.repo, default, self.head)
        base = target and history.merge_base(target, self.head)
        return target, None if base == self.head else base
