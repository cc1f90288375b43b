"""Sets the checklist's ticks to match a receipt, and leaves a person's own marks alone."""

from collections.abc import Collection, Mapping

from bencium_gates.actions.proof.attesting import RECEIPTS_SEARCHED
from bencium_gates.actions.proof.results import Results
from bencium_gates.actions.work.project import Project
from bencium_gates.formats.acceptance import read_rows, with_ticks
from bencium_gates.receipts.verify import Verify

Key = tuple[str, bool]


def never_proved(results: Results, project: Project, kind: type[Verify]) -> set[Key]:
    """The rows that only lack evidence, and that no receipt has passed. A tick on one was made by hand."""
    failed = {result.row.key for result in results.rows if result.method != "none" and result.status != "pass"}
    keys = {result.row.key for result in results.unproved} - failed
    passed = _once_passed(project, kind) if keys else set()
    return {key for key in keys if key[0] not in passed}


def _once_passed(project: Project, kind: type[Verify]) -> set[str]:
    receipts = kind.intact_at(project.disk, kind.paths(project.disk)[:RECEIPTS_SEARCHED])
    return {entry["text"] for receipt in receipts for entry in receipt.facts["rows"] if entry["status"] == "pass"}


def set_ticks(project: Project, ticks: Mapping[Key, bool], keep: Collection[Key] = ()) -> None:
    path = project.policy.acceptance_file
    if not project.disk.has(path):
        return
    project.edit(path, lambda data: with_ticks(data, {key: tick for key, tick in ticks.items() if key not in keep}))
    changed = _uncommitted(project, path)
    if not changed.isdisjoint(keep):  # the gates could refuse that tick, and the receipt with it
        project.written[:] = [other for other in project.written if other != path]
    elif path not in project.written and not changed.isdisjoint(ticks):
        project.written.append(path)


def _uncommitted(project: Project, path: str) -> set[Key]:
    """An earlier run, or a person, may have set ticks without committing them."""
    now, committed = (
        {(row.key, row.ticked) for row in read_rows(tree, path)} for tree in (project.disk, project.committed)
    )
    return {key for key, _ in now ^ committed}
