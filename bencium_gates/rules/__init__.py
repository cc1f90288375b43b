"""The rules: pure functions from a change and a policy to findings, one module to a rule.

A rule's line below says which changes concern it. Its module is loaded only for those, which keeps hooks quick.
"""

from collections.abc import Callable, Mapping
from functools import cache
from itertools import chain

from bencium_gates.core.finding import Finding, Rule
from bencium_gates.core.registry import Registry
from bencium_gates.formats.paths import CONFIG, POLICY, RECEIPTS, SIGNERS, is_receipt_file
from bencium_gates.hosts import host_reading
from bencium_gates.readers.languages import may_hold_tests
from bencium_gates.readers.paths.scripts import may_be_executed
from bencium_gates.readers.paths.settings import settings_reader
from bencium_gates.readers.tricks.paths import is_written_here
from bencium_gates.rules.check_weakened.plugins import changed_plugins
from bencium_gates.rules.check_weakened.rows import row_commands
from bencium_gates.rules.hearing import Hearing
from bencium_gates.rules.triggers import triggers

Concerns = Mapping[str, Callable[[Hearing], object]]


def _touches(test: Callable[[str], object]) -> Callable[[Hearing], bool]:
    test = cache(test)  # a history changes the same paths again and again
    return lambda hearing: any(map(test, hearing.change.deltas))


def _alters(test: Callable[[str], object]) -> Callable[[Hearing], bool]:
    """Adding a file lowers no bar."""
    test = cache(test)
    return lambda hearing: any(map(test, hearing.change.altered))


_touches_settings = _touches(settings_reader)


def _alters_the_checklist(hearing: Hearing) -> bool:
    return hearing.policy.acceptance_file in hearing.change.altered


def _alters_what_a_check_runs(hearing: Hearing) -> bool:
    """An added file counts too: a tool may read it in place of the old one."""
    commands = [*(check.cmd for check in hearing.config.checks), *hearing.once(row_commands)]
    return any(may_be_executed(path, command) for path in hearing.change.deltas for command in commands)


def _alters_a_record(hearing: Hearing) -> bool:
    return any(is_receipt_file(path) or hearing.is_among_decisions(path) for path in hearing.change.altered)


def _cites_or_writes_a_decision(hearing: Hearing) -> bool:
    return bool(hearing.citations) or any(map(hearing.is_among_decisions, hearing.change.deltas))


OF_THE_PHASE: Concerns = {
    "plan_phase": lambda hearing: hearing.is_planning,
}
OF_THE_CONTENT: Concerns = {
    "plan_unapproved": lambda hearing: hearing.policy.plan_required,
    "test_removed": _alters(may_hold_tests),
    "test_skipped": _alters(may_hold_tests),
    "assertion_weakened": _alters(may_hold_tests),
    "check_weakened.settings": lambda hearing: _touches_settings(hearing) or hearing.once(changed_plugins),
    "source_knows_tests": _touches(is_written_here),
    "check_weakened.config": _alters(CONFIG.__eq__),
    "check_weakened.scripts": _alters_what_a_check_runs,
    "check_weakened.proofs": _alters_the_checklist,
    "check_weakened.wiring": _alters(host_reading),
    "row_removed": _alters_the_checklist,
    "policy_changed": _touches((POLICY, SIGNERS).__contains__),
    "record_rewritten": _alters_a_record,
    "requested": lambda hearing: hearing.change.added(f"{RECEIPTS}/request/"),
    "acceptance_unproved": lambda hearing: hearing.policy.acceptance_file in hearing.change.deltas,
}
OF_THE_MESSAGE: Concerns = {
    "decision_invalid": _cites_or_writes_a_decision,
    "decision_missing": lambda hearing: hearing.once(triggers),
}
OF_A_COMMIT: Concerns = {**OF_THE_CONTENT, **OF_THE_MESSAGE}
OF_A_TASK: Concerns = {  # judged by `verify` and `replay`, from the last proved commit
    "changed_after_red": lambda hearing: hearing.change.added(f"{RECEIPTS}/red/"),
}
OF_A_REPLAY = ["old_tests_fail"]
OF_A_RELEASE = [
    f"deploy.{name}" for name in ("no_receipt", "stale", "failed", "incomplete", "unsigned", "rerun_failed")
]
CLEARED_BY_RESUME = ["deploy.rolled_back", "deploy.outdated", "deploy.busy"]
OF_A_DESTINATION = [*CLEARED_BY_RESUME, "deploy.not_promoted"]

_UNREADABLE = "check_weakened.unreadable"

RULES = Registry[Rule](
    __name__,
    "RULE",
    chain(OF_THE_PHASE, OF_A_COMMIT, OF_A_TASK, OF_A_REPLAY, OF_A_RELEASE, OF_A_DESTINATION, [_UNREADABLE]),
)


def concerned(hearing: Hearing, concerns: Concerns) -> list[Rule]:
    return [RULES[name] for name, is_concerned in concerns.items() if is_concerned(hearing)]


def check(hearing: Hearing, concerns: Concerns) -> list[Finding]:
    found = [finding for rule in concerned(hearing, concerns) for finding in rule.check(hearing)]
    return [*found, *RULES[_UNREADABLE].check(hearing)] if hearing.unreadable else found
