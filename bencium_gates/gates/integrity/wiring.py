"""integrity/check-weakened, for a hook or a workflow that drops or downgrades us."""

from __future__ import annotations

import re
from collections.abc import Iterator

from bencium_gates.gates.integrity import lowered
from bencium_gates.harness.paths import may_call_us
from bencium_gates.harness.pipelines import Wiring, read_wiring
from bencium_gates.model import Change, Finding


def findings(change: Change) -> list[Finding]:
    files = {path: change.sides(path) for path in change.deltas if may_call_us(path)}

    def read(path: str, data: bytes | None) -> Wiring:
        if data is None or not (b"bencium" in data.lower() or b"/ci@" in data):
            return Wiring()
        return change.tolerate(lambda: read_wiring(path, data)) or Wiring()

    old = {path: read(path, sides[0]) for path, sides in files.items()}
    if not any(wiring.guards for wiring in old.values()):
        return []
    new = {path: read(path, sides[1]) for path, sides in files.items()}
    headline, repair = "a hook or workflow drops or downgrades the gates", "keep the gates as they were"
    found = []
    for path, before in old.items():
        # A file that is renamed or split keeps its guards in the files that the change adds.
        heirs = [new[path], *(new[other] for other in files if other != path and not old[other].guards)]
        found += [lowered("check-weakened", headline, path, fact, fact, repair) for fact in _losses(before, heirs)]
    return found


def _losses(before: Wiring, heirs: list[Wiring]) -> Iterator[str]:
    if not before.guards:
        return
    for guard in sorted(before.guards.difference(*(heir.guards for heir in heirs))):
        yield f"no longer runs {guard}"
    for hole in sorted(set().union(*(heir.holes for heir in heirs)) - before.holes):
        yield f"gains `{hole}`"
    for heir in heirs:
        for source, revision in heir.pins.items():
            if before.pins and source not in before.pins:
                yield f"now takes the gates from {source}"
            elif (
                _version(revision)
                and _version(revision) < _version(before.pins.get(source, ""))[: len(_version(revision))]
            ):
                yield f"goes back to {revision}"
    waits = {job: gates for heir in reversed(heirs) if heir.guards for job, gates in heir.waits.items()}
    newcomers = [job for job in waits if job not in before.waits]
    for job, gates in before.waits.items():
        successors = [job] if job in waits else newcomers
        if successors and not any(gates <= waits[name] for name in successors):
            yield f"job {job} no longer waits for {' and '.join(sorted(gates - waits[successors[0]]))}"


def _version(revision: str) -> list[int]:
    """Empty for a commit id or a branch, whose age the file does not tell."""
    version = re.match(r"v\d{1,6}(\.\d{1,6})*(?![\da-f])|\d{1,6}(\.\d{1,6})+", revision)
    return list(map(int, re.findall(r"\d+", version[0]))) if version else []
