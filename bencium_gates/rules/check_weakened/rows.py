"""The commands of the acceptance rows. Hooks ask for them often, so they are kept on disk."""

from contextlib import suppress

from bencium_gates.core.errors import BadFile
from bencium_gates.readers.paths.scripts import may_hold_a_check
from bencium_gates.rules.hearing import Hearing


def row_commands(hearing: Hearing) -> list[str]:
    """The old side's; none if the change touches nothing that would be guarded for a row."""
    change, path = hearing.change, hearing.policy.acceptance_file
    if any(map(may_hold_a_check, change.deltas)):
        tree = change.old if path in change.deltas else change.new  # later steps inherit from the new one
        with suppress(BadFile):  # verify refuses such a list, so none of its rows can pass
            return tree.derived(_verify_commands, lambda: tree.parsed(path, _verify_commands, lasting=True), path) or []
    return []


def _verify_commands(data: bytes) -> list[str]:
    from bencium_gates.formats.acceptance import parse_checklist  # loads a Markdown parser

    return list(dict.fromkeys(command for row in parse_checklist(data).rows for command in row.verify))
