"""The checks, the reviewer and the environments' guards in config.yaml."""

from collections.abc import Iterator

from bencium_gates.core.finding import Finding
from bencium_gates.formats.config import Check, Config, read_config
from bencium_gates.formats.environments import Environment
from bencium_gates.formats.paths import CONFIG
from bencium_gates.readers.project.reports import without_report
from bencium_gates.rules.check_weakened import CHANGED, KEEP_IT, check_weakened
from bencium_gates.rules.hearing import Hearing


def _check(hearing: Hearing) -> Iterator[Finding]:
    before = hearing.config
    after = hearing.change.tolerate(lambda: read_config(hearing.change.new)) or Config()
    for check in before.checks:
        if not any(_keeps(check, other) for other in after.checks):
            yield Finding(RULE, CHANGED, CONFIG, *_fate(check, after), KEEP_IT)
    if before.reviewer not in (None, after.reviewer):
        fact = f"the reviewer is now `{after.reviewer}`" if after.reviewer else "the reviewer is gone"
        yield Finding(RULE, CHANGED, CONFIG, fact, fact, KEEP_IT)
    for name in sorted(before.environments.keys() & after.environments.keys()):
        for fact in _dropped_guards(before.environments[name], after.environments[name]):
            yield Finding(RULE, "an environment loses a guard", CONFIG, fact, fact, ("keep it as it was",))


def _dropped_guards(old: Environment, new: Environment) -> list[str]:
    facts = {
        f"{old.name} no longer comes after {old.after}": old.after not in (None, new.after),
        f"{old.name} has no health check": old.health and not new.health,
        f"{old.name} is now a preview": new.preview > old.preview,
    }
    return [fact for fact, is_dropped in facts.items() if is_dropped]


def _keeps(old: Check, new: Check) -> bool:
    is_same = new.cmd == old.cmd or (new.junit is not None and without_report(new.cmd) == old.cmd)
    is_replayed_alike = not old.is_replayed or (new.is_replayed and new.replay in (None, old.replay))
    return is_same and old.junit in (None, new.junit) and is_replayed_alike


def _fate(check: Check, after: Config) -> tuple[str, str]:
    """The detail and the subject. That is the new content alone, so a waiver still fits after a second change."""
    heir = next((other for other in after.checks if other.name == check.name), None)
    if heir is None:
        return f"`{check.cmd}` is gone", f"the checks are now {[kept.cmd for kept in after.checks]}"
    now = f"is now `{heir.cmd}`" + (f" with report {heir.junit}" if heir.junit else "")
    if heir.replay or not heir.is_replayed:
        now += f", replayed by `{heir.replay}`" if heir.replay else ", and not replayed"
    return f"`{check.cmd}` {now}", f"{heir.name} {now}"


RULE = check_weakened(_check)
