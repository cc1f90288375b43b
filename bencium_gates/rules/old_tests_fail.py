"""The tests as they were must pass on the code as it is. A replay finds out; this says what it found."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from bencium_gates.core.finding import Finding, Occasion
from bencium_gates.core.fix import Fix, Help, ours
from bencium_gates.formats.changing_tests import HEADING, entry_line
from bencium_gates.formats.plans import plan_slug
from bencium_gates.rules.integrity import integrity_rule

_NAMED_AT_MOST = 5  # of one file; with more, the file is listed whole


class OldFailure(NamedTuple):
    path: str
    content: str  # what a yes to it is bound to
    tests: tuple[str, ...] = ()  # those that a plan must list, if it does not list the file
    detail: str = ""
    excerpt: str = ""


def _check(failures: Sequence[OldFailure]) -> Iterator[Finding]:
    for path, content, tests, detail, excerpt in failures:
        yield Finding(RULE, "the old tests fail on the new code", path, detail, content, tests=tests, excerpt=excerpt)


def way_out(refused: Sequence[Finding], plan: str | None) -> Help:
    """One help for them all, so that the lines to add stand together."""
    by_file: dict[str, list[str]] = {}
    for finding in refused:
        by_file.setdefault(finding.path, []).extend(finding.tests or [""])
    lines = [
        entry_line(path, test)
        for path, tests in by_file.items()
        for test in (dict.fromkeys(tests) if all(tests) and len(set(tests)) <= _NAMED_AT_MOST else [""])
    ]
    intended = "if the behaviour is meant to change,"
    if plan is None:
        steps: Help = (Fix(f"{intended} draft a plan", ours("next", "<title>")), f"with this under ## {HEADING}:")
    else:
        steps = (f"{intended} add this under ## {HEADING} in {plan}:",)
    approve = Fix("and ask for approval", ours("approve", *([plan_slug(plan)] if plan else [])))
    return ("fix the code, and put the tests back as they were", *steps, *lines, approve)


def _advise(finding: Finding, occasion: Occasion) -> Help:
    return (
        *finding.help,
        Fix("or have a person run this at a terminal, where it asks them", ours("verify", "--commit")),
    )


RULE = integrity_rule("integrity/old-tests-fail", _check)._replace(advise=_advise, plan_lifts="however approved")
