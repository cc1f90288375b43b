"""A hook or a workflow that drops or downgrades us."""

import re
from collections.abc import Iterator

from bencium_gates.core.finding import Finding
from bencium_gates.hosts import host_reading, read_wiring
from bencium_gates.hosts.wiring import Wiring
from bencium_gates.rules.check_weakened import check_weakened
from bencium_gates.rules.hearing import Hearing

_HEADLINE, _REPAIR = "a hook or workflow drops or downgrades the gates", ("keep the gates as they were",)


def _check(hearing: Hearing) -> Iterator[Finding]:
    files = hearing.files(host_reading)
    old = {path: _read(hearing, path, data) for path, (data, _) in files.items()}
    for path, before in old.items():
        if before.guards:
            # A file that is renamed or split keeps its guards in the files that the change adds.
            homes = [path, *(other for other in files if not old[other].guards)]
            heirs = [_read(hearing, home, files[home][1]) for home in homes]
            facts = [*_lost_guards(before, heirs), *_moved_pins(before, heirs), *_lost_waits(before, heirs)]
            yield from (Finding(RULE, _HEADLINE, path, fact, fact, _REPAIR) for fact in facts)


def _read(hearing: Hearing, path: str, data: bytes | None) -> Wiring:
    if data is None or not (b"bencium" in data.lower() or b"/ci@" in data):
        return Wiring()
    return hearing.change.tolerate(lambda: read_wiring(path, data)) or Wiring()


def _lost_guards(before: Wiring, heirs: list[Wiring]) -> Iterator[str]:
    for guard in sorted(before.guards.difference(*(heir.guards for heir in heirs))):
        yield f"no longer runs {guard}"
    for hole in sorted(set().union(*(heir.holes for heir in heirs)) - before.holes):
        yield f"gains `{hole}`"


def _moved_pins(before: Wiring, heirs: list[Wiring]) -> Iterator[str]:
    for source, revision in (pin for heir in heirs for pin in heir.pins.items()):
        version = _version(revision)
        if before.pins and source not in before.pins:
            yield f"now takes the gates from {source}"
        elif version < _version(before.pins.get(source, ""))[: len(version)]:
            yield f"goes back to {revision}"


def _lost_waits(before: Wiring, heirs: list[Wiring]) -> Iterator[str]:
    waits = {job: gates for heir in reversed(heirs) if heir.guards for job, gates in heir.waits.items()}
    newcomers = [gates for job, gates in waits.items() if job not in before.waits]
    for job, gates in before.waits.items():
        successors = [waits[job]] if job in waits else newcomers
        if successors and not any(map(gates.issubset, successors)):
            yield f"job {job} no longer waits for {' and '.join(sorted(gates - successors[0]))}"


def _version(revision: str) -> list[int]:
    """Empty for a commit id or a branch, whose age the file does not tell."""
    version = re.match(r"v\d{1,6}(\.\d{1,6})*(?![\da-f])|\d{1,6}(\.\d{1,6})+", revision)
    return list(map(int, re.findall(r"\d+", version[0]))) if version else []


RULE = check_weakened(_check)
