"""A runner's settings that moved between package.json and a file of their own. Replay needs them in one place."""

import json
from collections.abc import Iterable, Iterator

from bencium_gates.core.change import Change
from bencium_gates.readers.manifests.json_syntax import parse_json
from bencium_gates.readers.manifests.tables import Table
from bencium_gates.readers.paths.settings import runner_configured_by
from bencium_gates.readers.text import decode, folder_of


def packages_as_they_were(change: Change, going_back: Iterable[str]) -> Iterator[tuple[str, bytes]]:
    """Each package.json as it is now, but with its old section for a runner whose own file comes or goes."""
    sections: dict[str, set[str]] = {}
    for path in going_back:
        if None in change.deltas[path] and (runner := runner_configured_by(path)) in ("jest", "mocha"):
            sections.setdefault(f"{folder_of(path)}/package.json".lstrip("/"), set()).add(str(runner))
    for path in sections.keys() & change.deltas.keys():
        old, new = (parse_json(decode(side)) or {} for side in change.sides(path))
        if old and new and (mixed := _with_sections(new, old, sections[path])) != new:
            yield path, f"{json.dumps(mixed, indent=2)}\n".encode()


def _with_sections(new: Table, old: Table, names: set[str]) -> Table:
    return {key: new[key] for key in new if key not in names} | {key: old[key] for key in old if key in names}
