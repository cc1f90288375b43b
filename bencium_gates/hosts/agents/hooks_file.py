"""The JSON file in which an agent lists its hooks: {"hooks": {event: [entry]}}, where an entry may hold hooks too."""

import re
from collections.abc import Callable, Mapping
from typing import Any

from bencium_gates.core.errors import BadFile
from bencium_gates.formats.json_file import load_json

_COMMENT_OR_STRING = rb'("(?:\\.|[^"\\])*+")|//[^\n]*|(?s:/\*.*?(?:\*/|\Z))'


def with_entries(
    data: bytes, is_ours: Callable[[str], bool], entries: Mapping[str, Any], frame: Mapping[str, Any]
) -> bytes:
    """The file with these entries in place of any of ours, and all else as it was."""
    document = load_json(data) if data.strip() else dict(frame)
    hooks = _hooks_in(document)
    if entries and all(entry in hooks.get(event, ()) for event, entry in entries.items()):
        return data
    theirs = _others(hooks, is_ours)
    document["hooks"] = theirs | {event: [*theirs.get(event, ()), entry] for event, entry in entries.items()}
    if not document["hooks"]:
        del document["hooks"]
    return b"" if document == frame else _in_the_style_of(data, document)


def _hooks_in(document: object) -> dict[str, Any]:
    hooks = document.get("hooks", {}) if isinstance(document, dict) else None
    if not isinstance(hooks, dict) or not all(isinstance(entries, list) for entries in hooks.values()):
        raise BadFile("`hooks` is not a mapping of events to lists")
    return hooks


def _others(hooks: dict[str, Any], is_ours: Callable[[str], bool]) -> dict[str, Any]:
    kept = {event: _without(entries, is_ours) for event, entries in hooks.items()}
    return {event: entries for event, entries in kept.items() if entries or not hooks[event]}


def _without(entries: Any, is_ours: Callable[[str], bool]) -> Any:
    if not isinstance(entries, list):
        return entries
    kept = []
    for entry in entries:
        if not isinstance(entry, dict):
            kept.append(entry)
        elif entry.get("hooks"):
            kept += [entry | {"hooks": rest}] if (rest := _without(entry["hooks"], is_ours)) else []
        elif not is_ours(str(entry.get("command") or entry.get("bash"))):
            kept.append(entry)
    return kept


def _in_the_style_of(data: bytes, document: object) -> bytes:
    import json

    indent = re.search(rb"\n([ \t]+)\S", data)
    text = json.dumps(document, indent=indent[1].decode() if indent else 2, ensure_ascii=False) + "\n"
    return (text.replace("\n", "\r\n") if b"\r\n" in data else text).encode(errors="backslashreplace")


def leniently(data: bytes) -> dict[str, Any]:
    """For looking, not for rewriting: some agents allow comments."""
    try:
        document = load_json(re.sub(_COMMENT_OR_STRING, rb"\1", data))
    except BadFile:
        return {}
    return document if isinstance(document, dict) else {}


def events_calling(document: dict[str, Any], call: str) -> set[str]:
    hooks = document.get("hooks")
    return {event for event, entries in hooks.items() if call in str(entries)} if isinstance(hooks, dict) else set()
