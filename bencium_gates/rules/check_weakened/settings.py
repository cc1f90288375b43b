"""A test runner's settings."""

from collections.abc import Iterator

from bencium_gates.core.finding import Finding
from bencium_gates.readers.languages import may_hold_tests
from bencium_gates.readers.paths import is_test_settings
from bencium_gates.readers.settings.compare import newly_deselected
from bencium_gates.rules.check_weakened import check_weakened
from bencium_gates.rules.hearing import Hearing


def _check(hearing: Hearing) -> Iterator[Finding]:
    files = hearing.files(is_test_settings)
    for path, (old, new) in files.items():
        others = [(other, was) for other, (was, _) in files.items() if other != path and was]
        for how in newly_deselected(path, old, new, others, lambda: hearing.once(_homes_of_old_tests)):
            yield Finding(RULE, "test settings deselect more", path, how, how, ("let those tests run",))


def _homes_of_old_tests(hearing: Hearing) -> set[str]:
    """The old tree's paths and, if a test file was edited, wherever the change may have moved a test."""
    change = hearing.change
    return {*change.old.files(), *(change.deltas if any(map(may_hold_tests, change.altered)) else ())}


RULE = check_weakened(_check)
