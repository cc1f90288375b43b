"""The content digest. docs/receipts.md defines it; stored receipts depend on every byte of that definition."""

import os
from collections.abc import Mapping

from bencium_gates.core.tree import Entry, Tree
from bencium_gates.formats.paths import is_bookkeeping
from bencium_gates.formats.text import sha256, without_boxes


def content_entries(tree: Tree, acceptance_file: str) -> dict[str, Entry]:
    entries = {path: entry for path, entry in tree.files().items() if not is_bookkeeping(path)}
    entry, checklist = tree.entry(acceptance_file), tree.read(acceptance_file)
    if entry and checklist is not None:
        entries[acceptance_file] = (entry[0], sha256(without_boxes(checklist)))
    return entries


def digest_of(entries: Mapping[str, Entry]) -> str:
    records = sorted(entries.items(), key=lambda item: item[0].encode(errors="surrogateescape"))
    return sha256(os.fsencode("".join([f"{mode} {object_id}\t{path}\0" for path, (mode, object_id) in records])))


def content_digest(tree: Tree, acceptance_file: str) -> str:
    return tree.derived(("digest", acceptance_file), lambda: digest_of(content_entries(tree, acceptance_file)))


def descriptors(tree: Tree, *paths: str) -> list[dict[str, object]]:
    """in-toto's way to name files, for those of these that the tree has."""
    files = {path: data for path in paths if (data := tree.read(path)) is not None}
    return [{"name": path, "digest": {"sha256": sha256(data)}} for path, data in files.items()]
