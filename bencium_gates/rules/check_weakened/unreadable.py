"""A file of tests, settings or dependencies that cannot be read is never a silent pass."""

from collections.abc import Iterator

from bencium_gates.core.finding import Finding
from bencium_gates.readers.languages import may_hold_tests
from bencium_gates.rules.check_weakened import check_weakened
from bencium_gates.rules.hearing import Hearing

_REPAIR = ("split it into smaller files",)


def _check(hearing: Hearing) -> Iterator[Finding]:
    for path, cause in hearing.unreadable.items():
        new = hearing.change.deltas[path][1]
        if path not in hearing.change.altered and may_hold_tests(path):
            continue  # a new file of tests weakens none
        yield Finding(
            RULE, "what this file's change does cannot be checked", path, cause, new[1] if new else "deleted", _REPAIR
        )


RULE = check_weakened(_check)
