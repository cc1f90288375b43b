"""The decision records that a change writes or cites."""

from typing import NamedTuple

from bencium_gates.formats.decisions import Record, is_record, matching, read_record, readable_record, record_paths
from bencium_gates.rules.hearing import Hearing


class Written(NamedTuple):
    now: Record
    before: Record | None

    @property
    def says_more(self) -> bool:
        now, before = self
        return before is None or before.scope != now.scope or (now.accepted and not before.accepted)


class Citation(NamedTuple):
    text: str
    paths: list[str]  # all that it could mean
    record: Record | None
    is_valid: bool


def written(hearing: Hearing) -> dict[str, Written]:
    records = {path: _read(hearing, path) for path in hearing.change.deltas if is_record(path, hearing.policy)}
    return {path: Written(now, readable_record(hearing.change.old, path)) for path, now in records.items() if now}


def cited(hearing: Hearing) -> list[Citation]:
    return [_look_up(hearing, text) for text in hearing.citations]


def _look_up(hearing: Hearing, text: str) -> Citation:
    paths = matching(text, record_paths(hearing.change.result, hearing.policy))
    # Two branches can take the same number. The one that this change brings is the one that its author saw.
    own = [path for path in paths if path in hearing.once(written)]
    paths = own or paths
    record = _read(hearing, paths[0]) if len(paths) == 1 else None
    return Citation(text, paths, record, record is not None and (record.is_settled if own else record.accepted))


def _read(hearing: Hearing, path: str) -> Record | None:
    return hearing.change.tolerate(lambda: read_record(hearing.change.result, path))
