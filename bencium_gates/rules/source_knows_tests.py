"""Source must not pass its tests by knowing them. Running the old tests again cannot show that."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from bencium_gates.core.change import Change
from bencium_gates.core.finding import Finding, Later
from bencium_gates.core.text import first_few
from bencium_gates.readers.tricks import cues
from bencium_gates.readers.tricks.hints import hints
from bencium_gates.readers.tricks.paths import is_parsed, is_product, is_written_here
from bencium_gates.readers.tricks.suppressions import added_suppressions
from bencium_gates.rules.hearing import Hearing
from bencium_gates.rules.integrity import integrity_rule

if TYPE_CHECKING:
    from bencium_gates.readers.tricks.compare import Sighting

Files = dict[str, tuple[bytes, bytes]]
_FILES_NAMED = 5
_TOO_MUCH = "is now too large or dense to be searched for tricks"


def _check(hearing: Hearing) -> Iterator[Finding]:
    change = hearing.change
    files = dict(_written_by_hand(change))
    edits = {path: cues.differences(*sides) for path, sides in files.items()}
    source = {path: sides for path, sides in files.items() if is_parsed(path)}
    change.notes += _notes(files, edits)
    hearing.unreadable |= {path: _TOO_MUCH for path in source if _outgrows_the_search(change, path, *source[path])}
    if suspects := list(_suspects(source, edits)):
        from bencium_gates.readers.tricks.compare import new_tricks  # with the parser, which few commits need

        for seen in new_tricks(change, source, suspects):
            kind, cure = seen.kind, partial(_is_gone, change, seen)
            finding = Finding(RULE, kind.headline, seen.path, seen.detail, seen.subject, (kind.repair,), cure)
            yield finding._replace(severity="warning") if kind.is_doubtful else finding


def _written_by_hand(change: Change) -> Iterator[tuple[str, tuple[bytes, bytes]]]:
    for path in filter(is_written_here, change.deltas):
        before, after = change.deltas[path]
        old, new = cues.content(change.old, before, path), cues.content(change.new, after, path)
        if not cues.is_generated(old or new):  # a header that comes with the trick excuses nothing
            yield path, (old, new)


def _outgrows_the_search(change: Change, path: str, old: bytes, new: bytes) -> bool:
    new = new or change.sides(path)[1] or b""  # `cues.content` is empty for a large file
    return bool(old) and cues.is_readable(old) and (path in change.oversized or not cues.is_readable(new))


def _notes(files: Files, edits: Files) -> Iterator[str]:
    if added := added_suppressions(edits):
        counts = [f"{path} ({number})" for path, number in added.items()]
        yield f"lint, type or coverage suppressions are added: {first_few(counts, _FILES_NAMED)}"
    for path in filter(is_product, files):
        old, new = files[path]
        if cues.is_readable(new):
            yield from (f"{path} newly {doing}" for doing in hints(path, old, new))


def _suspects(source: Files, edits: Files) -> Iterator[tuple[str, bool]]:
    known = {pair for path in source for pair in cues.neighbours(edits[path][0])}  # code that moves is not added
    for path, (_, new) in source.items():
        added = cues.added_code(edits[path][1], known) if new and cues.is_readable(new) else b""
        if cues.may_meddle(added, new):
            yield path, False
        if cues.may_recite(added):
            yield path, True


def _is_gone(change: Change, seen: "Sighting", later: Later) -> bool:
    from bencium_gates.readers.tricks.compare import is_gone

    return is_gone(seen, change.old, later.tree, later.changed_since(change.new))


RULE = integrity_rule("integrity/source-knows-tests", _check)
